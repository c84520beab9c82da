<!--
  Sends the robot to a pose, and stops it if the battery falls to 20%. It is for `bt_navigator run`,
  with the entry target_pose set to stamp_ns;frame;x;y;z;qx;qy;qz;qw, such as 0;map;2;1;0;0;0;0;1.

  The ReactiveSequence checks the battery at every tick, and halting NavigateToPose cancels its goal.
  A battery that has not been heard from is not low.
-->
<root BTCPP_format="4" main_tree_to_execute="NavigateWithBatteryGuard">
  <BehaviorTree ID="NavigateWithBatteryGuard">
    <ReactiveSequence name="WhileCharged">
      <Inverter name="BatteryIsFine">
        <IsBatteryLow battery_topic="battery_status" min_battery="0.2"/>
      </Inverter>
      <NavigateToPose goal="{target_pose}" server_name="navigate_to_pose" server_timeout="10.0"
                      distance_remaining="{distance_remaining}"/>
    </ReactiveSequence>
  </BehaviorTree>
</root>

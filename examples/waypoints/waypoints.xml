<root BTCPP_format="4">
  <BehaviorTree ID="FollowWaypoints">
    <Repeat num_cycles="{laps}">
      <ForEachPose poses="{waypoints}" pose="{waypoint}" index="{index}">
        <NavigateToPose goal="{waypoint}" error_code_id="{navigation_error}"/>
      </ForEachPose>
    </Repeat>
  </BehaviorTree>
</root>

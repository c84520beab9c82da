<!--
  Visits three places in turn. Whenever the battery runs low, even on the way, the robot
  docks, charges, and goes on to the place it was heading for. The nodes are in nodes.yaml.
-->
<root BTCPP_format="4" main_tree_to_execute="Patrol">
  <BehaviorTree ID="Patrol">
    <Sequence name="Patrol">
      <SubTree ID="Visit" name="Window" x="5.0" y="3.2"/>
      <SubTree ID="Visit" name="Storage" x="4.7" y="1.0"/>
      <SubTree ID="Visit" name="Entrance" x="1.0" y="1.0"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Visit">
    <!-- The battery is checked at every tick. Once Recharge runs, GoTo is halted and its goal canceled. -->
    <ReactiveSequence name="WhileCharged">
      <!-- A plain Fallback stays with Recharge until that ends, although the battery is soon OK again. -->
      <Fallback name="StayCharged">
        <IsBatteryOK/>
        <SubTree ID="Recharge"/>
      </Fallback>
      <GoTo x="{x}" y="{y}"/>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="Recharge">
    <Sequence name="DockAndCharge">
      <GoTo name="GoToDock" x="0.7" y="3.0"/>
      <SetCharger name="ChargerOn" enabled="true"/>
      <RetryUntilSuccessful name="ForAnHourAtMost" num_attempts="3600">
        <Delay name="EverySecond" delay_msec="1000">
          <IsCharged/>
        </Delay>
      </RetryUntilSuccessful>
      <SetCharger name="ChargerOff" enabled="false"/>
    </Sequence>
  </BehaviorTree>
</root>

<!--
  Works off a number of cleaning jobs. Whenever the battery runs low, the robot docks, charges,
  and goes on with the stop that it had not finished. The nodes are in nodes.yaml.
-->
<root BTCPP_format="4" main_tree_to_execute="Shift">
  <BehaviorTree ID="Shift">
    <Sequence name="Shift">
      <Script code="jobs_done := 0; jobs_failed := 0"/>
      <Repeat num_cycles="{jobs}">
        <ReactiveSequence name="WhileCharged">
          <Fallback name="StayCharged">
            <IsBatteryOK/>
            <SubTree ID="Recharge"/>
          </Fallback>
          <!-- Waits for a job. If it is halted, the job stays at the front of the queue. -->
          <NextJob job="{job}" stops="{stops}">
            <Fallback name="CleanOrGiveUp">
              <SubTree ID="Clean" stops="{stops}" index="{stop}" _onSuccess="jobs_done += 1"/>
              <Log level="warn" message="Gave up the job {job}" _onSuccess="jobs_failed += 1"/>
            </Fallback>
          </NextJob>
        </ReactiveSequence>
      </Repeat>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Clean">
    <Sequence name="Clean">
      <SubTree ID="OpenDoor"/>
      <ForEachPose poses="{stops}" pose="{stop}" index="{index}">
        <Sequence name="Visit">
          <NavigateToPose goal="{stop}"/>
          <!-- However the spin ends, Brush is halted, and so switches the brush off. -->
          <Parallel name="Scrub" success_count="1">
            <Brush/>
            <Spin spin_dist="3.1" is_recovery="false"/>
          </Parallel>
        </Sequence>
      </ForEachPose>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="OpenDoor">
    <Sequence name="OpenDoor">
      <SetDoor open="true"/>
      <WaitUntil name="DoorOpens" msec="30000">
        <IsDoorOpen/>
      </WaitUntil>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Recharge">
    <Sequence name="Recharge">
      <Log message="The battery is low"/>
      <SubTree ID="OpenDoor"/>
      <DockRobot use_dock_id="true" dock_id="home"/>
      <WaitUntil name="Charges" msec="7200000">
        <IsCharged/>
      </WaitUntil>
      <UndockRobot/>
    </Sequence>
  </BehaviorTree>
</root>

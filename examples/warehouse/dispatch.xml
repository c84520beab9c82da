<root BTCPP_format="4">
  <BehaviorTree ID="Dispatch">
    <Sequence>
      <ShutDoor/>
      <SendJob job="storage" stops="5.0;3.2;0; 4.7;1.0;0"/>
      <SendJob job="entrance" stops="1.0;1.0;0"/>
      <RunShift jobs="2" jobs_done="{done}"/>
      <Log message="The shift has done {done} jobs"/>
    </Sequence>
  </BehaviorTree>
</root>

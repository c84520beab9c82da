<root BTCPP_format="4" main_tree_to_execute="Jobs">
  <BehaviorTree ID="Jobs">
    <KeepRunningUntilFailure>
      <ReactiveSequence>
        <WaitUntil><ScriptCondition code="allowed"/></WaitUntil>
        <NextStops site="{site}" dropped="{dropped}" if_empty="FAILURE">
          <ForEachPose poses="1;0;0; 2;0;0; 3;0;1.57" pose="{stop}">
            <NavigateToPose goal="{stop}" behavior_tree="{site}"/>
          </ForEachPose>
        </NextStops>
      </ReactiveSequence>
    </KeepRunningUntilFailure>
  </BehaviorTree>
  <BehaviorTree ID="GivesUp">
    <Repeat num_cycles="2">
      <NextStops>
        <ForceSuccess>
          <Timeout msec="3000">
            <ForEachPose poses="1;0;0; 9;0;0" pose="{stop}"><NavigateToPose goal="{stop}"/></ForEachPose>
          </Timeout>
        </ForceSuccess>
      </NextStops>
    </Repeat>
  </BehaviorTree>
  <BehaviorTree ID="Creeps"><Creep speed="0.1"/></BehaviorTree>
  <BehaviorTree ID="Sweeps">
    <ReactiveFallback>
      <Sequence><ScriptCondition code="urgent"/><Brush/></Sequence>
      <Parallel success_count="1"><Brush/><Sleep msec="10000"/></Parallel>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="Existing">
    <InOrder>
      <IsAtFloor data="3" floor_topic="lift/floor" max_wait="{never_written}"/>
      <Turn angle="2"/>
      <Face/>
      <FacesLeft yaw="{yaw}"/>
      <Corners corners='json:[{"x": 1, "y": 2, "theta": 3}]'/>
      <Mark/>
      <Mark at="4;5;0"/>
    </InOrder>
  </BehaviorTree>
</root>

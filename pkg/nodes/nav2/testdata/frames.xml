<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <GetCurrentPose current_pose="{start}"/>
      <DistanceController>
        <ComputePathToPose goal="{goal}" path="{path}"/>
      </DistanceController>
      <TruncatePathLocal input_path="{path}" output_path="{near}"/>
      <FollowPath path="{near}"/>
      <GoalReached goal="{goal}"/>
    </Sequence>
  </BehaviorTree>
</root>

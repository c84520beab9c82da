<root BTCPP_format="4">
  <BehaviorTree ID="Pausable">
    <PauseResumeController pause_service_name="pause" resume_service_name="resume">
      <Sequence>
        <GoalUpdater input_goal="{goal}" output_goal="{target}">
          <ComputePathToPose goal="{target}" path="{path}"/>
        </GoalUpdater>
        <FollowPath path="{path}"/>
      </Sequence>
    </PauseResumeController>
  </BehaviorTree>
</root>

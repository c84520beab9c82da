<!--
  The default tree of navigate_to_pose on Humble: it drives to {goal}, replanning on the way.
  A planner or controller that fails gets its costmap cleared and one more try. If that is not enough,
  the robot tries a remedy and starts again, up to six times.
-->
<root main_tree_to_execute="NavigateToPoseWReplanningAndRecovery">
  <BehaviorTree ID="NavigateToPoseWReplanningAndRecovery">
    <RecoveryNode name="Navigate" number_of_retries="6">
      <PipelineSequence name="Drive">
        <!-- Plan at the start, then again every second while driving. -->
        <RateController name="Replan" hz="1">
          <RecoveryNode name="Plan" number_of_retries="1">
            <ComputePathToPose planner_id="GridBased" goal="{goal}" path="{path}"/>
            <ClearEntireCostmap name="ClearGlobalCostmap" service_name="global_costmap/clear_entirely_global_costmap"/>
          </RecoveryNode>
        </RateController>
        <RecoveryNode name="Follow" number_of_retries="1">
          <FollowPath path="{path}" controller_id="FollowPath"/>
          <ClearEntireCostmap name="ClearLocalCostmap" service_name="local_costmap/clear_entirely_local_costmap"/>
        </RecoveryNode>
      </PipelineSequence>
      <!-- One remedy for each failure, mildest first. A new goal cuts it short. -->
      <ReactiveFallback name="Recover">
        <GoalUpdated/>
        <RoundRobin name="NextRemedy">
          <Sequence name="ClearCostmaps">
            <ClearEntireCostmap name="ClearLocalCostmap" service_name="local_costmap/clear_entirely_local_costmap"/>
            <ClearEntireCostmap name="ClearGlobalCostmap" service_name="global_costmap/clear_entirely_global_costmap"/>
          </Sequence>
          <Spin spin_dist="1.57"/>
          <Wait wait_duration="5"/>
          <BackUp backup_dist="0.3" backup_speed="0.05"/>
        </RoundRobin>
      </ReactiveFallback>
    </RecoveryNode>
  </BehaviorTree>
</root>

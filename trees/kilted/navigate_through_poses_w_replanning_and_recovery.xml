<!--
  The default tree of navigate_through_poses on Kilted: it drives through {goals}, replanning on the way.
  A planner or controller that fails gets its costmap cleared and one more try. If that is not enough,
  the robot tries a remedy and starts again, up to six times.
-->
<root BTCPP_format="4" main_tree_to_execute="NavigateThroughPosesWReplanningAndRecovery">
  <BehaviorTree ID="NavigateThroughPosesWReplanningAndRecovery">
    <RecoveryNode name="Navigate" number_of_retries="6">
      <PipelineSequence name="Drive">
        <PlannerSelector default_planner="GridBased" selected_planner="{selected_planner}"/>
        <ControllerSelector default_controller="FollowPath" selected_controller="{selected_controller}"/>
        <GoalCheckerSelector default_goal_checker="general_goal_checker"
                             selected_goal_checker="{selected_goal_checker}"/>
        <ProgressCheckerSelector default_progress_checker="progress_checker"
                                 selected_progress_checker="{selected_progress_checker}"/>
        <!-- Plan at the start, then again every three seconds while driving. -->
        <RateController name="Replan" hz="0.333">
          <RecoveryNode name="Plan" number_of_retries="1">
            <ReactiveSequence name="PlanWhatIsLeft">
              <RemovePassedGoals radius="0.7" input_goals="{goals}" output_goals="{goals}"
                                 input_waypoint_statuses="{waypoint_statuses}"
                                 output_waypoint_statuses="{waypoint_statuses}"/>
              <ComputePathThroughPoses planner_id="{selected_planner}" goals="{goals}" path="{path}"
                                       error_code_id="{compute_path_error_code}" error_msg="{compute_path_error_msg}"/>
            </ReactiveSequence>
            <Sequence name="HelpPlanner">
              <WouldAPlannerRecoveryHelp error_code="{compute_path_error_code}"/>
              <ClearEntireCostmap name="ClearGlobalCostmap"
                                  service_name="global_costmap/clear_entirely_global_costmap"/>
            </Sequence>
          </RecoveryNode>
        </RateController>
        <RecoveryNode name="Follow" number_of_retries="1">
          <FollowPath path="{path}" controller_id="{selected_controller}" goal_checker_id="{selected_goal_checker}"
                      progress_checker_id="{selected_progress_checker}" error_code_id="{follow_path_error_code}"
                      error_msg="{follow_path_error_msg}"/>
          <Sequence name="HelpController">
            <WouldAControllerRecoveryHelp error_code="{follow_path_error_code}"/>
            <ClearEntireCostmap name="ClearLocalCostmap" service_name="local_costmap/clear_entirely_local_costmap"/>
          </Sequence>
        </RecoveryNode>
      </PipelineSequence>
      <Sequence name="RecoverIfCurable">
        <Fallback name="IsCurable">
          <WouldAControllerRecoveryHelp error_code="{follow_path_error_code}"/>
          <WouldAPlannerRecoveryHelp error_code="{compute_path_error_code}"/>
        </Fallback>
        <!-- One remedy for each failure, mildest first. A new goal cuts it short. -->
        <ReactiveFallback name="Recover">
          <GoalUpdated/>
          <RoundRobin name="NextRemedy">
            <Sequence name="ClearCostmaps">
              <ClearEntireCostmap name="ClearLocalCostmap" service_name="local_costmap/clear_entirely_local_costmap"/>
              <ClearEntireCostmap name="ClearGlobalCostmap"
                                  service_name="global_costmap/clear_entirely_global_costmap"/>
            </Sequence>
            <Spin spin_dist="1.57" error_code_id="{spin_error_code}" error_msg="{spin_error_msg}"/>
            <Wait wait_duration="5" error_code_id="{wait_error_code}" error_msg="{wait_error_msg}"/>
            <BackUp backup_dist="0.3" backup_speed="0.15" error_code_id="{backup_error_code}"
                    error_msg="{backup_error_msg}"/>
          </RoundRobin>
        </ReactiveFallback>
      </Sequence>
    </RecoveryNode>
  </BehaviorTree>
</root>

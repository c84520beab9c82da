package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func TestBadInputsSendNothing(t *testing.T) {
	const nan = "0;map;nan;0;0;0;0;0;1"
	for xml, reason := range map[string]string{
		`<ComputePathToPose goal="{missing}"/>`:                   "missing",
		`<ComputePathToPose goal="` + nan + `"/>`:                 "NaN",
		`<ComputePathThroughPoses/>`:                              "goals",
		`<ComputePathThroughPoses goals="` + nan + `"/>`:          "NaN",
		`<NavigateToPose goal="{missing}"/>`:                      "missing",
		`<NavigateToPose goal="` + nan + `"/>`:                    "NaN",
		`<NavigateThroughPoses goals="{missing}"/>`:               "missing",
		`<NavigateThroughPoses goals="` + nan + `"/>`:             "NaN",
		`<FollowPath path="{missing}"/>`:                          "missing",
		`<SmoothPath/>`:                                           "unsmoothed_path",
		`<Spin spin_dist="nan"/>`:                                 "spin_dist",
		`<Spin spin_dist="1e300"/>`:                               "spin_dist",
		`<Spin time_allowance="nan"/>`:                            "time_allowance",
		`<BackUp backup_speed="inf"/>`:                            "backup_speed",
		`<DriveOnHeading dist_to_travel="{missing}"/>`:            "missing",
		`<DockRobot/>`:                                            "dock_id",
		`<DockRobot use_dock_id="false"/>`:                        "dock_pose",
		`<ComputeRoute start_id="1" goal_id="65536"/>`:            "at most 65535",
		`<ComputeAndTrackRoute use_poses="true"/>`:                "goal",
		`<ValidatePath path="0;map;` + nan + `" max_cost="256"/>`: "at most 255",
	} {
		t.Run(xml, func(t *testing.T) {
			r := newRobot(t, distro.Lyrical, xml)
			r.expect("F")
			var failure *rosaction.Error
			require.ErrorAs(t, r.tree.Root().Reason(), &failure)
			assert.Equal(t, rosaction.BadGoal, failure.Cause)
			assert.ErrorContains(t, failure, reason)
			assert.NotContains(t, bttest.Contents(r.Blackboard), nav2.KeyRecoveries)
		})
	}
}

func TestAMalformedInputOfAConditionIsAFaultNotAnAnswer(t *testing.T) {
	r := newRobot(t, distro.Humble, `<Inverter><IsBatteryLow min_battery="0,2"/></Inverter>`)
	r.faults("min_battery")
}

func TestSteadyTicksDoNotAllocate(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<PipelineSequence>
		<PlannerSelector default_planner="A" selected_planner="{planner}"/>
		<Inverter><Fallback>
			<GoalUpdated/><IsBatteryLow/><IsBatteryCharging/><IsStuck/><TimeExpired/><InitialPoseReceived/>
			<PathExpiringTimer path="{path}"/><GoalReached goal="{goal}"/><DistanceTraveled/><IsGoalNearby path="{path}"/>
			<WouldAPlannerRecoveryHelp error_code="{code}"/><AreErrorCodesPresent error_codes_to_check="1;2"/>
		</Fallback></Inverter>
		<IsWithinPathTrackingBounds/>
		<RemovePassedGoals input_goals="{goals}" output_goals="{goals}"/>
		<TruncatePathLocal input_path="{path}" output_path="{local}"/>
		<PathLongerOnApproach path="{path}"><AlwaysFailure/></PathLongerOnApproach>
		<RateController hz="1"><AlwaysSuccess/></RateController>
		<RecoveryNode><FollowPath path="{path}" controller_id="{planner}"/><AlwaysFailure/></RecoveryNode>
	</PipelineSequence>`)
	r.controller()
	r.moveTo(0)
	set(r, nav2.KeyGoal, poseAt(5))
	set(r, nav2.KeyGoals, goalsAt(4, 5))
	set(r, nav2.KeyPath, pathAlong(0, 5))
	r.tree.StartGoal(nav2.KeyGoal, nav2.KeyGoals)
	r.runs(moment)
	var status bt.Status
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		status, _ = r.tree.Tick()
	}))
	assert.Equal(t, bt.Running, status)
}

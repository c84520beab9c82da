package navigator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func TestGoalMotionAndResultWaitForNoTick(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d)
		goal := r.navigate(10, "")
		assert.Equal(t, 10.0, r.Destination().X)
		r.loop.RunFor(33 * ms)
		assert.Equal(t, running, goal.status)
		r.arrive()
		assert.Equal(t, succeeded, goal.status)
		assert.Zero(t, goal.result)
		assert.Equal(t, 1, r.logged(`Navigating to (10.00, 0.00) in "map" with built-in`))
	})
}

func TestCancelStopsAtOnceButTheResultAwaitsTheStop(t *testing.T) {
	r := active(t, distro.Humble)
	r.BrakeTime = 400 * ms
	goal := r.navigate(10, "")
	goal.cancel()
	assert.Equal(t, 1, r.Cancels)
	r.loop.RunFor(399 * ms)
	assert.Equal(t, running, goal.status)
	r.loop.RunFor(ms)
	assert.Equal(t, canceled, goal.status)
}

func TestCancelInterruptsAWaitInsideATick(t *testing.T) {
	r := active(t, distro.Jazzy)
	r.delayReplies("/is_path_valid", time.Minute)
	goal := r.navigate(10, r.tree("tree.xml", "<Sequence>"+plan+"<Parallel>"+follow+
		`<Delay delay_msec="20"><IsPathValid path="{path}" server_timeout="5000"/></Delay></Parallel></Sequence>`))
	began := r.loop.Now()
	r.loop.After(100*ms, goal.cancel)
	r.loop.Await(time.Minute, func() bool { return goal.status != running })
	assert.Equal(t, canceled, goal.status)
	assert.Equal(t, 100*ms, r.loop.Now().Sub(began))
}

func TestCancelWorksWhileSimulatedTimeIsPaused(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d, "use_sim_time:=true")
		r.pauseClock()
		goal := r.navigate(10, "")
		r.loop.RunFor(5 * time.Second)
		assert.Equal(t, 1, r.Plans, "replanning follows the paused clock")
		assert.Zero(t, goal.latest().NavigationTime)
		goal.cancel()
		assert.Equal(t, canceled, goal.status)
		assert.False(t, r.Driving())
	})
}

func TestOverrunNamesTheSlowNodeWhileSimulatedTimeIsPaused(t *testing.T) {
	r := active(t, distro.Jazzy, "use_sim_time:=true")
	r.pauseClock()
	r.delayReplies("/is_path_valid", 30*ms)
	r.navigate(10, r.tree("tree.xml", "<Sequence>"+plan+`<IsPathValid path="{path}"/></Sequence>`))
	r.loop.RunFor(time.Second)
	require.Len(t, r.warnings(), 1)
	assert.Regexp(t, `slowest node was IsPathValid .* with 30ms`, r.warnings()[0])
}

func TestPreemptionRedirectsTheRobotWithoutStoppingIt(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d)
		first := r.navigate(10, "")
		r.loop.RunFor(200 * ms)
		second := r.navigate(20, "")
		assert.Equal(t, aborted, first.status)
		assert.Zero(t, first.result.ErrorCode)
		r.loop.RunFor(20 * ms)
		assert.Equal(t, 20.0, r.Destination().X)
		assert.Zero(t, r.Cancels)
		r.arrive()
		assert.Equal(t, succeeded, second.status)
	})
}

func TestPreemptingGoalNeverSucceedsOnTheOldPath(t *testing.T) {
	for name, body := range map[string]string{"replanning": "", "planning once": planOnce} {
		t.Run(name, func(t *testing.T) {
			r, tree := active(t, distro.Jazzy), ""
			if body != "" {
				tree = r.tree("tree.xml", body)
			}
			r.navigate(10, tree)
			r.loop.RunFor(200 * ms)
			r.PlanDelay = 300 * ms
			second := r.navigate(20, tree)
			r.arrive()
			r.loop.RunFor(500 * ms)
			require.Equal(t, running, second.status)
			assert.Equal(t, 20.0, r.Destination().X)
			r.arrive()
			assert.Equal(t, succeeded, second.status)
		})
	}
}

func TestPreemptingGoalNeverSucceedsWhereANodeSentTheOldOne(t *testing.T) {
	type dock = rosaction.ServerGoal[nav2_msgs.DockRobotGoal, nav2_msgs.DockRobotFeedback, nav2_msgs.DockRobotResult]
	const dockAtGoal = `<DockRobot use_dock_id="false" dock_pose="{goal}"/>`
	for _, body := range []string{
		dockAtGoal,
		`<PipelineSequence><RateController hz="5">` + plan + `</RateController>` + dockAtGoal + `</PipelineSequence>`,
		`<GoalUpdater input_goal="{goal}" output_goal="{updated}"><DockRobot use_dock_id="false" dock_pose="{updated}"/></GoalUpdater>`,
	} {
		r := active(t, distro.Jazzy)
		var reached []float64
		fakenav2.Serve(r.Nav2, nav2_msgs.DockRobotAction(), "dock_robot", func(g *dock) {
			r.loop.After(time.Second, func() {
				reached = append(reached, g.Request.DockPose.Pose.Position.X)
				g.Succeed(&nav2_msgs.DockRobotResult{Success: true})
			})
		}, nil)
		tree := r.tree("tree.xml", body)
		r.navigate(10, tree)
		r.loop.RunFor(200 * ms)

		second := r.navigate(20, tree)
		r.loop.RunFor(5 * time.Second)

		assert.Equal(t, succeeded, second.status, body)
		assert.Equal(t, []float64{10, 20}, reached, body)
	}
}

func TestAnEarlyPlanForTheOldGoalRestartsNothing(t *testing.T) {
	r := active(t, distro.Jazzy)
	tree := r.tree("tree.xml", `<Sequence>`+plan+`<PipelineSequence><RateController hz="1">
		<GoalUpdater input_goal="{goal}" output_goal="{updated}"><ComputePathToPose goal="{updated}" path="{path}"/></GoalUpdater>
		</RateController>`+follow+`</PipelineSequence></Sequence>`)
	r.navigate(10, tree)
	r.loop.RunFor(500 * ms)
	second := r.navigate(20, tree)
	r.loop.RunFor(500 * ms)

	r.arrive()

	assert.Equal(t, succeeded, second.status)
}

func TestGoalsFasterThanThePlannerStillMoveTheRobot(t *testing.T) {
	r := active(t, distro.Humble)
	r.PlanDelay = 100 * ms
	var last *poseGoal
	for x := range 40 {
		last = r.navigate(float64(10+x), "")
		r.loop.RunFor(30 * ms)
	}
	assert.True(t, r.Driving())
	r.loop.RunFor(time.Second)
	assert.Equal(t, 49.0, r.Destination().X)
	r.arrive()
	for _, goal := range r.toPose.sent {
		assert.Equal(t, map[bool]int8{true: succeeded, false: aborted}[goal == last], goal.status)
	}
}

func TestGoalThatArrivesDuringTheLastTickStillRuns(t *testing.T) {
	r := active(t, distro.Humble)
	tree := r.tree("tree.xml", "<Sequence>"+planOnce+`<CancelSpin/></Sequence>`)
	first := r.navigate(10, tree)
	r.loop.RunFor(50 * ms)
	var second *poseGoal
	r.delayReplies("/spin/_action/cancel_goal", 5*ms)
	r.loop.After(2*ms, func() {
		second = r.toPose.post(nav2_msgs.NavigateToPoseGoal{Pose: pose("map", 20), BehaviorTree: tree})
	})
	r.arrive()
	r.loop.RunFor(50 * ms)
	assert.Equal(t, succeeded, first.status)
	assert.Equal(t, running, second.status)
	assert.Equal(t, 20.0, r.Destination().X)
}

func TestAnotherTreePreemptsOnlyIfAllowed(t *testing.T) {
	r := active(t, distro.Jazzy)
	first := r.navigate(10, "")
	second := r.navigate(20, r.tree("once.xml", planOnce))
	assert.Equal(t, []int8{running, aborted}, []int8{first.status, second.status})
	assert.Contains(t, second.result.ErrorMsg, "allow_tree_preemption")

	r = active(t, distro.Jazzy, "allow_tree_preemption:=true")
	r.BrakeTime = 100 * ms
	first = r.navigate(10, "")
	second = r.navigate(20, r.tree("once.xml", planOnce))
	r.loop.RunFor(99 * ms)
	assert.Equal(t, 10.0, r.Destination().X, "the old tree's goal is still braking")
	r.loop.RunFor(50 * ms)
	assert.Equal(t, aborted, first.status)
	assert.Equal(t, 20.0, r.Destination().X)
	r.arrive()
	assert.Equal(t, succeeded, second.status)
}

func TestOneNavigatorRunsAtATime(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d)
		first := r.navigate(10, "")
		second := r.navigateThrough("", 5, 20)
		assert.Equal(t, map[bool]int8{true: rejected, false: aborted}[d == distro.Lyrical], second.status)
		assert.Zero(t, second.result.ErrorCode)
		r.arrive()
		assert.Equal(t, succeeded, first.status)
	})
}

func TestLyricalLetsOneNavigatorPreemptTheOther(t *testing.T) {
	r := active(t, distro.Lyrical, "allow_navigator_preemption:=true")
	first := r.navigate(10, "")
	second := r.navigateThrough("", 5, 20)
	r.loop.RunFor(50 * ms)
	assert.Equal(t, aborted, first.status)
	assert.Equal(t, 20.0, r.Destination().X)
	r.arrive()
	assert.Equal(t, succeeded, second.status)
}

func TestCancelingAWaitingGoalLeavesTheRunningOne(t *testing.T) {
	r := active(t, distro.Jazzy)
	first := r.navigate(10, "")
	second := r.navigateTo(pose("nowhere", 1), "")
	second.cancel()
	assert.Equal(t, []int8{running, canceled}, []int8{first.status, second.status})
	assert.True(t, r.Driving())
}

func TestCancelingTheRunningGoalLeavesAWaitingOne(t *testing.T) {
	r := active(t, distro.Jazzy)
	first := r.navigate(10, "")
	second := r.navigateTo(r.stamped(pose("odom", -80), 50*ms), "")
	first.cancel()
	assert.Equal(t, canceled, first.status)
	r.loop.RunFor(100 * ms)
	assert.Equal(t, running, second.status)
	assert.Equal(t, 20.0, r.Destination().X)
}

func TestGoalPoseBecomesAGoalEvenUnderARemappedAction(t *testing.T) {
	r := active(t, distro.Jazzy, "-r navigate_to_pose:=go", "-r goal_pose:=clicked")
	clicked := pose("map", 7)
	require.NoError(t, must(ros.NewPublisher(r.peer, geometry_msgs.PoseStampedType(), "clicked", ros.QoS{Depth: 1})).Publish(&clicked))
	r.settle()
	assert.Equal(t, 7.0, r.Destination().X)
}

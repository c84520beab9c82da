package navigator_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	patrolEntry = `
Patrol:
  serve: patrol
  type: shift_msgs/action/Patrol
  tree: patrol.xml
  tree_field: behavior_tree
  goal: {goal: "stops[0]", laps: laps}
  feedback: {done: laps_done}
  result: {done: laps_done}
`
	asMission   = "  role: mission\n"
	asNavigator = "  role: navigator\n"
	callsOut    = `<NavigateToPose goal="{goal}" behavior_tree="once.xml" error_code_id="{why}"/>`
	laps        = `<Sequence><Script code="done := 0"/><Repeat num_cycles="{laps}"><Sequence>` + callsOut + `<Script code="done += 1"/></Sequence></Repeat></Sequence>`
)

type patrolGoal = sentGoal[dynamic.Value, dynamic.Value]

// A patrolRig is a rig whose navigator serves patrol.
type patrolRig struct {
	*rig
	empty  func() dynamic.Value
	patrol *caller[dynamic.Value, dynamic.Value, dynamic.Value]
}

// newPatrolRig ends the serve entry with settings. It does not yet make the navigator.
func newPatrolRig(t *testing.T, d distro.Distro, settings, tree string, args ...string) *patrolRig {
	t.Helper()
	messages := must(filepath.Abs("testdata/shift_msgs"))
	action := must(must(dynamic.NewLibrary(dynamic.Config{Distro: d, Folders: []string{messages}})).Action("shift_msgs/action/Patrol"))
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("nodes.yaml", fmt.Appendf(nil, "interfaces: [%q]%s%s", messages, patrolEntry, settings), 0o600))
	r := &patrolRig{rig: newRig(t, d, args...), empty: action.Goal.New}
	r.config.NodeFiles = []string{"nodes.yaml"}
	r.tree("patrol.xml", tree)
	r.tree("once.xml", planOnce)
	r.patrol = newCaller(r.world, action, "patrol")
	return r
}

func patrolling(t *testing.T, d distro.Distro, settings, tree string, args ...string) *patrolRig {
	t.Helper()
	r := newPatrolRig(t, d, settings, tree, args...)
	require.NoError(t, r.start())
	return r
}

func (r *patrolRig) send(laps uint8, tree string, xs ...float64) *patrolGoal {
	var stops []geometry_msgs.PoseStamped
	for _, x := range xs {
		stops = append(stops, pose("map", x))
	}
	goal := r.empty()
	for name, value := range map[string]any{"stops": stops, "laps": laps, "behavior_tree": tree} {
		require.NoError(r.t, must(goal.Field(name)).Set(value))
	}
	defer r.loop.RunFor(100 * ms)
	return r.patrol.send(goal)
}

func (r *rig) arriveAndGoOn() {
	r.arrive()
	r.loop.RunFor(100 * ms)
}

func field(message dynamic.Value, name string) any { return must(message.Field(name)).Interface() }

func TestAMissionDrivesThroughTheNavigatorBesideIt(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := patrolling(t, d, asMission, laps)
		goal := r.send(2, "", 7)
		assert.Equal(t, 7.0, r.Destination().X)
		r.arriveAndGoOn()
		assert.Equal(t, running, goal.status)
		assert.Equal(t, uint8(1), field(goal.latest(), "laps_done"))
		r.arriveAndGoOn()
		require.Equal(t, succeeded, goal.status)
		assert.Equal(t, uint8(2), field(goal.result, "laps_done"))
		assert.Equal(t, true, field(goal.result, "success"))
		assert.Equal(t, uint16(0), field(goal.result, "error_code"))
	})
}

func TestACanceledMissionAnswersOnceTheRobotHasStopped(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asMission, laps)
	r.BrakeTime = time.Second
	goal := r.send(2, "", 7)
	goal.cancel()
	r.loop.RunFor(900 * ms)
	assert.Equal(t, running, goal.status)
	r.loop.RunFor(200 * ms)
	assert.Equal(t, canceled, goal.status)
	assert.False(t, r.Driving())
	assert.Empty(t, field(goal.result, "error_msg"))
}

func TestDeactivationEndsAMissionAndTheNextConfigureServesItAgain(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asMission, laps)
	r.BrakeTime = time.Second
	goal := r.send(1, "", 7)
	require.NoError(t, r.trigger(lifecycle.Deactivate))
	r.settle()
	assert.False(t, r.Driving())
	require.Equal(t, aborted, goal.status)
	assert.Equal(t, "the navigator was deactivated", field(goal.result, "error_msg"))
	assert.Equal(t, rejected, r.send(1, "", 7).status)

	require.NoError(t, r.trigger(lifecycle.Cleanup))
	require.NoError(t, r.await(r.nav.Start))
	goal = r.send(1, "", 9)
	r.arriveAndGoOn()
	assert.Equal(t, succeeded, goal.status)
}

func TestAMissionReportsTheNodeThatFailed(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asMission, laps)
	goal := r.send(1, "", 7)
	r.getStuck()
	r.loop.RunFor(100 * ms)
	require.Equal(t, aborted, goal.status)
	assert.Equal(t, nav2_msgs.FollowPathResultFailedToMakeProgress, field(goal.result, "error_code"))
	assert.Contains(t, field(goal.result, "error_msg"), "NavigateToPose (patrol.xml:3:")
	assert.Equal(t, false, field(goal.result, "success"))
}

func TestANewGoalPreemptsAServedOne(t *testing.T) {
	for role, tree := range map[string]string{asMission: callsOut, asNavigator: planOnce} {
		t.Run(role, func(t *testing.T) {
			r := patrolling(t, distro.Jazzy, role, tree)
			first, second := r.send(1, "", 7), r.send(1, "", 3)
			assert.Equal(t, aborted, first.status)
			assert.Equal(t, 3.0, r.Destination().X)
			r.arriveAndGoOn()
			assert.Equal(t, succeeded, second.status)
		})
	}
}

func TestQueuedGoalsRunInOrder(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asMission+"  when_busy: queue\n", callsOut)
	first, withdrawn, last := r.send(1, "", 7), r.send(1, "", 5), r.send(1, r.tree("other.xml", callsOut), 3)
	withdrawn.cancel()
	assert.Equal(t, 7.0, r.Destination().X)
	r.arriveAndGoOn()
	assert.Equal(t, 3.0, r.Destination().X)
	r.arriveAndGoOn()
	assert.Equal(t, []int8{succeeded, canceled, succeeded}, []int8{first.status, withdrawn.status, last.status})
}

func TestAGoalThatCannotRunLeavesTheServedOneAlone(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asMission, callsOut, "allow_tree_preemption:=true")
	goal, noStops, noTree := r.send(1, "", 7), r.send(1, ""), r.send(1, "missing.xml", 3)
	assert.Equal(t, "the goal gives no {goal}: there is no stops[0]: the list has 0 elements", field(noStops.result, "error_msg"))
	assert.Equal(t, uint16(800), field(noStops.result, "error_code"))
	assert.Equal(t, "{goal}: the goal pose has a NaN or infinite coordinate", field(r.send(1, "", math.NaN()).result, "error_msg"))
	assert.Equal(t, uint16(801), field(noTree.result, "error_code"))
	assert.Equal(t, running, goal.status)
	assert.Zero(t, r.Cancels)
}

func TestAResultHoldsNothingOfAnEarlierGoal(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asMission, `<Script code="done := laps * 100" _skipIf="laps == 0" _successIf="laps == 1"/>`)
	assert.Equal(t, uint8(200), field(r.send(2, "", 0).result, "laps_done"))
	assert.Equal(t, uint8(0), field(r.send(1, "", 0).result, "laps_done"))
	tooMany := r.send(3, "", 0)
	assert.Equal(t, aborted, tooMany.status)
	assert.Equal(t, "the result cannot be filled: laps_done: 300 does not fit a uint8", field(tooMany.result, "error_msg"))
}

func TestAServedNavigatorTakesTurnsWithNav2s(t *testing.T) {
	r := patrolling(t, distro.Jazzy, asNavigator, planOnce)
	r.X = 2
	goal := r.send(1, "", 7)
	assert.Equal(t, float32(5), field(goal.latest(), "distance_remaining"))
	assert.InDelta(t, 2, field(goal.latest(), "current_pose.pose.position.x"), 1e-9)
	assert.Equal(t, "a patrol goal is running; cancel it first", r.navigate(3, "").result.ErrorMsg)
	r.arriveAndGoOn()
	assert.Equal(t, succeeded, goal.status)
	r.navigate(3, "")
	assert.Equal(t, "a navigate_to_pose goal is running; cancel it first", field(r.send(1, "", 7).result, "error_msg"))
}

func TestAServedActionStandsInForAnEntryOfNavigators(t *testing.T) {
	args := []string{"navigators:=[Patrol]", "Patrol.plugin:=shift::Navigator", "plugin_lib_names:=[shift_bt_nodes]", "patrol.default_bt_xml:=once.xml"}
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := patrolling(t, d, asNavigator+"replaces_plugins: [shift_bt_nodes]", "<AlwaysFailure/>", args...)
		r.send(1, "", 7)
		assert.True(t, r.Driving())
		assert.False(t, r.toPose.goals.Ready())
		assert.Zero(t, r.logged("is unknown"))
	})
	assert.ErrorContains(t, newRig(t, distro.Jazzy, args[:2]...).start(), `not "shift::Navigator": other C++ navigators cannot be loaded`)
}

func TestAMissionMayStartWithoutItsOptionalServers(t *testing.T) {
	const tree = `<Fallback><Spin server_name="brush"/><AlwaysSuccess/></Fallback>`
	t.Run("required", func(t *testing.T) {
		assert.ErrorContains(t, newPatrolRig(t, distro.Jazzy, asMission, tree).start(), "/brush (needed by Spin)")
	})
	t.Run("optional", func(t *testing.T) {
		r := patrolling(t, distro.Jazzy, asMission+"  optional_servers: [brush]\n", tree)
		goal := r.send(1, "", 0)
		r.loop.RunFor(2 * time.Second)
		assert.Equal(t, succeeded, goal.status)
	})
}

func TestGoServesAnActionWithItsOwnTypes(t *testing.T) {
	type (
		goal   = nav2_msgs.SpinGoal
		result = nav2_msgs.SpinResult
	)
	r := newRig(t, distro.Jazzy)
	r.config.NodeSets = append(r.config.NodeSets, func(_ *bt.Registry, env *rosaction.Env) error {
		return rosaction.Serve(env, rosaction.ServeSpec[goal, nav2_msgs.SpinFeedback, result]{
			Name: "turn", Type: nav2_msgs.SpinAction(), Role: rosaction.Mission,
			Tree:     r.tree("turn.xml", `<ScriptCondition code="angle > 0"/>`),
			Goal:     []rosaction.GoalKey[goal]{rosaction.KeyFrom("angle", func(g *goal) float64 { return float64(g.TargetYaw) })},
			OnEnding: func(ending rosaction.Ending, r *result) { r.ErrorMsg = ending.Status.String() },
		})
	})
	require.NoError(t, r.start())
	turn := newCaller(r.world, nav2_msgs.SpinAction(), "turn")
	left, right := turn.send(goal{TargetYaw: 1}), turn.send(goal{TargetYaw: -1})
	assert.Equal(t, []int8{succeeded, aborted}, []int8{left.status, right.status})
	assert.Equal(t, "FAILURE", right.result.ErrorMsg)
}

package declared_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

// arm is a rig with a Pick server, and a goal on the blackboard.
type arm struct {
	*actiontest.Rig
	t      *testing.T
	pick   rosidl.Action[dynamic.Value, dynamic.Value, dynamic.Value]
	server *actiontest.Server[dynamic.Value, dynamic.Value, dynamic.Value]
}

func newArm(t *testing.T) *arm {
	types, err := dynamic.NewLibrary(dynamic.Config{Distro: distro.Jazzy, Folders: []string{"testdata/arm_msgs"}})
	require.NoError(t, err)
	a := &arm{Rig: newRig(t), t: t}
	a.pick, err = types.Action("arm_msgs/Pick")
	require.NoError(t, err)
	a.server = actiontest.Serve(a.Rig, a.pick, "pick", nil)
	require.NoError(t, bt.Set(a.Blackboard, "goal", poseAt(1)))
	return a
}

func poseAt(x float64) (pose geometry_msgs.PoseStamped) {
	pose.Pose.Position.X = x
	return pose
}

func (a *arm) start(xml string) *bt.Tree {
	tree := a.Load(xml)
	require.Equal(a.t, bt.Running, a.TickFor(tree, 100*time.Millisecond))
	return tree
}

func (a *arm) value(typ rosidl.Message[dynamic.Value], text string) *dynamic.Value {
	var node yaml.Node
	require.NoError(a.t, yaml.Unmarshal([]byte(text), &node))
	v := typ.New()
	require.Empty(a.t, v.SetYAML("", &node))
	return &v
}

func (a *arm) assertGoal(want map[string]any) {
	for path, value := range want {
		field, err := a.server.Last().Request.Field(path)
		require.NoError(a.t, err)
		assert.Equal(a.t, value, field.Interface(), path)
	}
}

func TestDefaultsAndFixedValuesFillTheGoal(t *testing.T) {
	a := newArm(t)
	a.start(`<Pick speed="" via="{unset}"/>`)
	a.assertGoal(map[string]any{
		"target": poseAt(1), "grip": uint8(2), "speed": float32(0.5), "label": "fixed", "item.name": "cup", "item.weight": 1.0,
		"patience": builtin_interfaces.Duration{Nanosec: 25e7},
	})
}

func TestPortsFillTheGoal(t *testing.T) {
	a := newArm(t)
	via := []geometry_msgs.PoseStamped{poseAt(2), poseAt(3)}
	require.NoError(t, bt.Set(a.Blackboard, "goals", nav_msgs.Goals{Goals: via}))
	require.NoError(t, a.Blackboard.SetText("speed", "0.1"))
	a.start(`<Pick via="{goals}" speed="{speed}" grip="1" seconds="2.3"/>`)
	a.assertGoal(map[string]any{
		"via": via, "grip": uint8(1), "speed": float32(0.1), "patience": builtin_interfaces.Duration{Sec: 2, Nanosec: 3e8},
	})
}

func TestAPartWinsOverAWholeThatIsListedAfterIt(t *testing.T) {
	a := newArm(t)
	a.start(`<Pick height="0.8"/>`)
	a.assertGoal(map[string]any{"target.pose.position.x": 1.0, "target.pose.position.z": 0.8})
}

func TestAnUnusableInputSendsNothing(t *testing.T) {
	for xml, want := range map[string]string{
		`<Pick target="{nowhere}"/>`: "port target: {nowhere} is not set",
		`<Pick speed="1e39"/>`:       "port speed: 1e+39 does not fit a float32",
		`<Pick seconds="inf"/>`:      "port seconds: +Inf seconds do not fit a Duration",
	} {
		a := newArm(t)
		tree := a.Load(xml)
		require.Equal(t, bt.Failure, a.Run(tree))
		assert.EqualError(t, tree.Decider().Reason(), want)
		assert.Empty(t, a.server.Goals)
	}
}

func TestFeedbackAndResultsReachPortsAndOtherNodes(t *testing.T) {
	a := newArm(t)
	tree := a.start(`<Sequence><Pick progress="{done}" first_seen="{seen}" picked="{held}"/><Pick item="{held}"/></Sequence>`)
	a.server.Last().Feedback(a.value(a.pick.Feedback, "progress: 0.7"))
	require.Equal(t, bt.Running, a.Tick(tree))
	assert.Equal(t, 0.7, get[float64](t, a.Rig, "done"))

	a.server.Last().Feedback(a.value(a.pick.Feedback, "seen: [{name: pen}]"))
	a.Tick(tree)
	assert.Equal(t, "pen", get[string](t, a.Rig, "seen"))

	a.server.Last().Succeed(a.value(a.pick.Result, "item: {name: mug}"))
	a.TickFor(tree, time.Second)
	a.assertGoal(map[string]any{"item.name": "mug"})
	a.server.Last().Succeed(nil)
	assert.Equal(t, bt.Success, a.Run(tree))
}

func TestFailuresFillTheErrorPorts(t *testing.T) {
	a := newArm(t)
	tree := a.start(`<Pick error_code_id="{code}" error_msg="{why}"/>`)
	a.server.Last().Abort(a.value(a.pick.Result, "{error_code: 7, error_msg: slipped}"))
	require.Equal(t, bt.Failure, a.Run(tree))
	assert.EqualError(t, tree.Decider().Reason(), "/pick aborted the goal with error code 7: slipped")
	assert.Equal(t, uint16(7), get[uint16](t, a.Rig, "code"))

	a.server.Reject = true
	require.Equal(t, bt.Failure, a.Run(tree))
	assert.Equal(t, uint16(900), get[uint16](t, a.Rig, "code"))
	assert.Equal(t, "/pick rejected the goal", get[string](t, a.Rig, "why"))
}

func TestResendFollowsAChangedInputOnly(t *testing.T) {
	a := newArm(t)
	tree := a.start(`<Pick/>`)
	for _, x := range []float64{1, 5, 5} {
		require.NoError(t, bt.Set(a.Blackboard, "goal", poseAt(x)))
		require.Equal(t, bt.Running, a.TickFor(tree, time.Second))
	}
	assert.Len(t, a.server.Goals, 2)
	a.assertGoal(map[string]any{"target": poseAt(5)})
}

func TestALowBatteryCancelsTheGoalOnACompiledServer(t *testing.T) {
	rig := newRig(t)
	server := actiontest.Serve(rig, nav2_msgs.SpinAction(), "spin", nil)
	publish := battery(t, rig)
	tree := rig.Load(`<ReactiveSequence><IsBatteryOK/><Turn target_yaw="1.5"/></ReactiveSequence>`)
	publish(sensor_msgs.BatteryState{Percentage: 0.9})
	require.Equal(t, bt.Running, rig.TickFor(tree, time.Second))
	assert.Equal(t, float32(1.5), server.Last().Request.TargetYaw)

	publish(sensor_msgs.BatteryState{Percentage: 0.2})
	assert.Equal(t, bt.Failure, rig.Tick(tree))
	assert.EqualError(t, tree.Decider().Reason(), "percentage > 0.2 is false")
	assert.Empty(t, server.Live())
}

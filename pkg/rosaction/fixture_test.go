package rosaction_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

type (
	spinSpec   = rosaction.ActionSpec[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]
	spinGoal   = rosaction.ServerGoal[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]
	spinServer = actiontest.Server[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]
)

// turn follows its angle port while it runs, and reports its progress.
type turn struct {
	Angle  bt.In[float32]  `port:"angle" default:"1"`
	Turned bt.Out[float32] `port:"turned"`
}

func (t *turn) OnTick(goal *nav2_msgs.SpinGoal) (err error) {
	goal.TargetYaw, err = t.Angle.Get()
	return err
}

func (t *turn) OnWaitForResult(feedback *nav2_msgs.SpinFeedback, goal *nav2_msgs.SpinGoal) (bool, error) {
	if feedback != nil {
		t.Turned.Set(feedback.AngularDistanceTraveled)
	}
	before := goal.TargetYaw
	err := t.OnTick(goal)
	return goal.TargetYaw != before, err
}

// fixture has the nodes Turn, which moves, Think, which does not, and Retrace, a Repeatable Turn.
type fixture struct {
	*actiontest.Rig
	t *testing.T
}

func newFixture(t *testing.T, sets ...rosaction.NodeSet) fixture {
	return fixture{actiontest.New(t, distro.Jazzy, append(sets, func(r *bt.Registry, env *rosaction.Env) error {
		return errors.Join(
			rosaction.RegisterAction(r, env, rosaction.Action("Turn", "", nav2_msgs.SpinAction(), "spin"), bt.Zero[turn]),
			rosaction.RegisterAction(r, env, spinSpec{ID: "Think", Type: nav2_msgs.SpinAction(), Stationary: true}, bt.Zero[turn]),
			rosaction.RegisterAction(r, env, spinSpec{ID: "Retrace", Type: nav2_msgs.SpinAction(), Server: "spin", Repeatable: true}, bt.Zero[turn]),
			rosaction.RegisterCancel(r, env, spinSpec{ID: "CancelTurn", Type: nav2_msgs.SpinAction(), Server: "spin"}),
		)
	})...), t}
}

func (f fixture) serve(name string) *spinServer {
	return actiontest.Serve(f.Rig, nav2_msgs.SpinAction(), name, nil)
}

// start loads a tree and ticks it once, which sends its goal.
func (f fixture) start(xml string) *bt.Tree {
	tree := f.Load(xml)
	require.Equal(f.t, bt.Running, f.Tick(tree))
	return tree
}

func (f fixture) halt(tree *bt.Tree) { require.NoError(f.t, tree.Halt()) }

func set[T any](f fixture, key string, value T) {
	require.NoError(f.t, bt.Set(f.Blackboard, key, value))
}

// delay makes packets of one kind on one endpoint late. With no delays, it loses them.
func (f fixture) delay(kind inproc.Kind, endpoint string, delays ...time.Duration) {
	f.Graph.Intercept = func(p inproc.Packet) []time.Duration {
		if p.Kind == kind && strings.HasSuffix(p.Name, endpoint) {
			return delays
		}
		return []time.Duration{0}
	}
}

// fails runs the tree to FAILURE, and returns the cause and how long that took.
func (f fixture) fails(tree *bt.Tree) (rosaction.Cause, time.Duration) {
	f.t.Helper()
	began := f.Loop.Now()
	require.Equal(f.t, bt.Failure, f.Run(tree))
	var err *rosaction.Error
	require.ErrorAs(f.t, tree.Decider().Reason(), &err)
	return err.Cause, f.Loop.Now().Sub(began).Truncate(100 * time.Millisecond)
}

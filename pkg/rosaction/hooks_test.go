package rosaction_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type (
	oneL         struct{}
	withFeedback struct{}
	withHalt     struct{}
	subscriber   struct{}
	closing      struct{ closed *bool }
	coded        struct{ rosaction.ErrorPorts }
)

func (*oneL) OnCanceled(*nav2_msgs.SpinResult) bt.Status { return bt.Failure }
func (*withFeedback) OnFeedback(*nav2_msgs.SpinFeedback) {}
func (*withHalt) OnHalt()                                {}
func (*subscriber) OnMessage(*std_msgs.String)           {}

func (c *closing) Close() error {
	*c.closed = true
	return nil
}

func spinning[H any](construct func(*bt.Node) (*H, error)) rosaction.NodeSet {
	return func(r *bt.Registry, env *rosaction.Env) error {
		return rosaction.RegisterAction(r, env, rosaction.Action("Mine", "", nav2_msgs.SpinAction(), "spin"), construct)
	}
}

func TestAMethodThatOnlyResemblesAHookIsRefused(t *testing.T) {
	env := newFixture(t).Env
	assert.ErrorContains(t, spinning(bt.Zero[oneL])(bt.NewRegistry(), env), "OnCanceled is not a hook: did you mean OnCancelled?")
	assert.ErrorContains(t, spinning(bt.Zero[withFeedback])(bt.NewRegistry(), env), "OnWaitForResult")
	assert.ErrorContains(t, spinning(bt.Zero[withHalt])(bt.NewRegistry(), env), "OnHalted")
	assert.NoError(t, spinning(bt.Zero[subscriber])(bt.NewRegistry(), env))
}

func TestNav2sNodesHaveNoMisspeltHook(t *testing.T) {
	_, _, err := rosaction.FromStruct[rosaction.ServiceHooks[std_msgs.String, std_msgs.String]](bt.Zero[withHalt])
	require.ErrorContains(t, err, "OnHalt is not a hook", "the check is on")
	for _, d := range distro.All() {
		assert.NoError(t, nav2.Register(bt.NewRegistry(), rosaction.NewHost(rosaction.HostConfig{Distro: d}).Env))
	}
}

func TestACloseThatReturnsAnErrorIsCalled(t *testing.T) {
	closed := false
	newFixture(t, spinning(func(*bt.Node) (*closing, error) { return &closing{&closed}, nil })).Load(`<Mine/>`).Close()
	assert.True(t, closed)
}

func TestErrorPortsTellHowAGoalEnded(t *testing.T) {
	f := newFixture(t, spinning(bt.Zero[coded]))
	ends := func(tree *bt.Tree, status bt.Status, code uint16, message string) {
		t.Helper()
		require.Equal(t, status, f.Run(tree))
		gotCode, _ := bt.Get[uint16](f.Blackboard, "code")
		gotMessage, _ := bt.Get[string](f.Blackboard, "message")
		assert.Equal(t, code, gotCode)
		assert.Contains(t, gotMessage, message)
	}
	const xml = `<Mine error_code_id="{code}" error_msg="{message}"/>`
	ends(f.Load(xml), bt.Failure, nav2_msgs.SpinResultUnknown, "not available")

	server := f.serve("spin")
	tree := f.start(xml)
	server.Last().Abort(&nav2_msgs.SpinResult{ErrorCode: nav2_msgs.SpinResultCollisionAhead})
	ends(tree, bt.Failure, nav2_msgs.SpinResultCollisionAhead, "collision ahead")

	tree = f.start(xml)
	server.Last().Succeed(nil)
	ends(tree, bt.Success, 0, "")
}

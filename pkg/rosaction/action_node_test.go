package rosaction_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func TestResultDecidesTheStatus(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*spinGoal, *nav2_msgs.SpinResult)
		want bt.Status
	}{
		"succeeded": {(*spinGoal).Succeed, bt.Success},
		"aborted":   {(*spinGoal).Abort, bt.Failure},
		"canceled":  {(*spinGoal).Canceled, bt.Success},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			server := f.serve("spin")
			tree := f.start(`<Turn angle="2.5"/>`)
			assert.InDelta(t, 2.5, server.Last().Request.TargetYaw, 0)

			c.end(server.Last(), nil)

			assert.Equal(t, c.want, f.Tick(tree))
			assert.Zero(t, server.Cancels)
			assert.Zero(t, f.Graph.PendingCalls())
		})
	}
}

func TestAbortGivesTheServersErrorAsItsReason(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.start(`<Turn/>`)

	server.Last().Abort(&nav2_msgs.SpinResult{ErrorCode: 703, ErrorMsg: "collision ahead"})

	require.Equal(t, bt.Failure, f.Tick(tree))
	assert.EqualError(t, tree.Decider().Reason(), "/spin aborted the goal with error code 703: collision ahead")
}

func TestFeedbackReachesAnOutputPortWhileRunning(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.start(`<Turn turned="{turned}"/>`)

	server.Last().Feedback(&nav2_msgs.SpinFeedback{AngularDistanceTraveled: 0.25})
	server.Last().Feedback(&nav2_msgs.SpinFeedback{AngularDistanceTraveled: 0.5})

	require.Equal(t, bt.Running, f.Tick(tree))
	turned, err := bt.Get[float32](f.Blackboard, "turned")
	require.NoError(t, err)
	assert.InDelta(t, 0.5, turned, 0)
}

func TestAConditionThatTurnsFalseCancelsTheRunningGoal(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	set(f, "safe", true)
	tree := f.start(`<ReactiveSequence><ScriptCondition code="safe"/><Turn/></ReactiveSequence>`)
	require.Len(t, server.Live(), 1)

	set(f, "safe", false)

	assert.Equal(t, bt.Failure, f.Tick(tree))
	assert.True(t, server.Last().CancelRequested())
	assert.Empty(t, server.Live())
}

func TestAnUnreadableInputSendsNothing(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")

	for _, xml := range []string{`<Turn angle="{nowhere}"/>`, `<Turn server_name="{nobody}"/>`} {
		cause, _ := f.fails(f.Load(xml))
		assert.Equal(t, rosaction.BadGoal, cause)
	}
	assert.Empty(t, server.Goals)
}

func TestPortsThatGrootLeftEmptyAreAbsent(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")

	f.start(`<Turn angle="" server_name="" server_timeout="" turned=""/>`)

	assert.InDelta(t, 1, server.Last().Request.TargetYaw, 0)
}

func TestServerNameAndTimeoutMayComeFromTheBlackboard(t *testing.T) {
	f := newFixture(t)
	set(f, "patience", 300)
	tree := f.Load(`<Turn server_name="{where}" server_timeout="{patience}"/>`)
	set(f, "where", "turret")

	cause, took := f.fails(tree)

	assert.Equal(t, rosaction.ServerAbsent, cause)
	assert.Equal(t, 300*time.Millisecond, took)
	assert.ErrorContains(t, tree.Decider().Reason(), "/turret")
}

func TestRejection(t *testing.T) {
	f := newFixture(t)
	f.serve("spin").Reject = true

	cause, _ := f.fails(f.Load(`<Turn/>`))

	assert.Equal(t, rosaction.Rejected, cause)
}

func TestADecimalTimeoutWaitsThatManySecondsWithoutBlockingATick(t *testing.T) {
	f := newFixture(t)
	f.serve("spin")
	f.delay(inproc.Request, "send_goal")
	tree := f.Load(`<Turn server_timeout="10.0"/>`)
	began, ticks := f.Loop.Now(), 0

	for f.Tick(tree) == bt.Running {
		ticks++
	}

	assert.Equal(t, 1000, ticks)
	assert.Equal(t, 10010*time.Millisecond, f.Loop.Now().Sub(began))
	assert.EqualError(t, tree.Decider().Reason(), "/spin did not answer within 10s")
}

func TestLoadRefusesWhatCouldNeverWork(t *testing.T) {
	f := newFixture(t)
	for xml, want := range map[string]string{
		`<Turn server_timeout="100.0"/>`:  `write "100ms" for milliseconds or "100s" for seconds`,
		`<Think/>`:                        "server_name must name a server",
		`<Turn server_name="two words"/>`: "two words",
	} {
		_, err := f.TryLoad(xml)
		assert.ErrorContains(t, err, want)
	}
}

func TestANodeWhoseActionTheDistributionLacksIsRefusedAtLoad(t *testing.T) {
	rig := actiontest.New(t, distro.Humble, func(r *bt.Registry, env *rosaction.Env) error {
		spec := rosaction.Action("Dock", "", nav2_msgs.DockRobotAction(), "dock")
		return rosaction.RegisterAction(r, env, spec, bt.Zero[struct{}])
	})

	_, err := rig.TryLoad(`<Dock/>`)

	assert.ErrorContains(t, err, "humble has no nav2_msgs/action/DockRobot")
}

type misspelt struct{}

func (*misspelt) OnSuccess(nav2_msgs.SpinResult) bt.Status { return bt.Success }

func TestAHookWithTheWrongSignatureIsAnError(t *testing.T) {
	f := newFixture(t)

	err := rosaction.RegisterAction(f.Registry, f.Env, spinSpec{ID: "Bad", Type: nav2_msgs.SpinAction()},
		func(*bt.Node) (*misspelt, error) { return new(misspelt), nil })

	assert.ErrorContains(t, err, "must be a func(*nav2_msgs.SpinResult) bt.Status")
}

// hesitant is not ready on its first tick, and starts over after an abort.
type hesitant struct{ ticks int }

func (h *hesitant) OnTick(*nav2_msgs.SpinGoal) error {
	if h.ticks++; h.ticks == 1 {
		return rosaction.ErrNotYet
	}
	return nil
}

func (*hesitant) OnAborted(*nav2_msgs.SpinResult) bt.Status { return bt.Running }

func TestHooksCanPutOffAGoalAndStartOver(t *testing.T) {
	f := newFixture(t, func(r *bt.Registry, env *rosaction.Env) error {
		return rosaction.RegisterAction(r, env, spinSpec{ID: "Hesitate", Type: nav2_msgs.SpinAction(), Server: "spin"},
			func(*bt.Node) (*hesitant, error) { return new(hesitant), nil })
	})
	server := f.serve("spin")
	tree := f.start(`<Hesitate/>`)
	require.Empty(t, server.Goals)
	f.Tick(tree)

	server.Last().Abort(nil)

	assert.Equal(t, bt.Running, f.TickFor(tree, time.Second))
	assert.Len(t, server.Goals, 2)
}

func TestMissingServersNamesEachOnceWithItsNodes(t *testing.T) {
	f := newFixture(t)
	f.serve("spin")
	tree := f.Load(`<Sequence><Turn/><Think name="a" server_name="brain"/><Think name="b" server_name="/brain"/></Sequence>`)

	missing := f.Host.MissingServers(tree)

	require.Len(t, missing, 1)
	assert.Equal(t, "/brain", missing[0].Name)
	assert.Equal(t, tree.Root().Children()[1:], missing[0].Nodes)
}

func TestTheWaitForAnAbsentServerOutlastsHalts(t *testing.T) {
	f := newFixture(t)
	tree := f.Load(`<Turn server_timeout="1s"/>`)

	for range 3 {
		require.Equal(t, bt.Running, f.TickFor(tree, 300*time.Millisecond))
		require.NoError(t, tree.Halt())
		f.Loop.RunFor(time.Second) // as while the tree plans
	}

	require.Equal(t, bt.Failure, f.TickFor(tree, 300*time.Millisecond))
	assert.ErrorContains(t, tree.Decider().Reason(), "1s")
	assert.Equal(t, bt.Running, f.TickFor(tree, 900*time.Millisecond), "after a failure, the wait starts afresh")
}

package rosaction_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func TestAGoalHaltedBeforeItArrivesIsCancelledWhenItDoes(t *testing.T) {
	for _, late := range []time.Duration{300 * time.Millisecond, time.Minute} {
		f := newFixture(t)
		server := f.serve("spin")
		f.delay(inproc.Request, "send_goal", late)
		f.halt(f.start(`<Turn/>`))

		f.Loop.RunFor(late)

		assert.Len(t, server.Goals, 1)
		assert.Empty(t, server.Live())
		assert.Zero(t, f.Graph.PendingCalls())
	}
}

func TestAGoalAcknowledgedTooLateIsCancelled(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	f.delay(inproc.Request, "send_goal", 400*time.Millisecond)

	cause, _ := f.fails(f.Load(`<Turn server_timeout="100"/>`))
	f.Loop.RunFor(400 * time.Millisecond)

	assert.Equal(t, rosaction.NotAcknowledged, cause)
	assert.True(t, server.Last().CancelRequested())
}

func TestALostCancelIsSentAgain(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.start(`<Turn/>`)
	f.delay(inproc.Request, "cancel_goal")
	f.halt(tree)
	f.Loop.RunFor(time.Minute)
	require.Len(t, server.Live(), 1)

	f.Graph.Intercept = nil
	f.Loop.RunFor(2 * time.Second)

	assert.Empty(t, server.Live())
}

func TestALostAcknowledgementOrResultIsMadeUpForByTheStatus(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.Load(`<Turn/>`)
	f.delay(inproc.Reply, "")
	require.Equal(t, bt.Running, f.TickFor(tree, 5*time.Second))

	server.Last().Succeed(nil)
	f.Graph.Intercept = nil

	assert.Equal(t, bt.Success, f.TickFor(tree, time.Second))
}

func TestNoGoalIsSentUntilTheServerHearsUs(t *testing.T) {
	f := newFixture(t)
	f.Graph.Discovery = func(observer, _ inproc.Endpoint) time.Duration {
		if observer.Node == "/peer" {
			return 500 * time.Millisecond
		}
		return 0
	}
	server := f.serve("spin")

	assert.Equal(t, bt.Running, f.TickFor(f.Load(`<Turn/>`), 5*time.Second))
	assert.Len(t, server.Live(), 1)
}

func TestAKilledServerFailsTheNode(t *testing.T) {
	f := newFixture(t)
	f.serve("spin")
	tree := f.start(`<Turn/>`)

	f.Graph.Kill("/peer")

	cause, took := f.fails(tree)
	assert.Equal(t, rosaction.ServerLost, cause)
	assert.Equal(t, f.Graph.Lease, took)
	assert.False(t, f.Host.Busy())
}

func TestASuccessorThatDoesNotKnowTheGoalFailsTheNode(t *testing.T) {
	f := newFixture(t)
	f.serve("spin")
	tree := f.start(`<Turn/>`)

	f.Graph.Kill("/peer")
	f.Peer = f.NewNode("peer")
	successor := f.serve("spin")

	cause, took := f.fails(tree)
	assert.Equal(t, rosaction.ServerLost, cause)
	assert.Less(t, took, time.Second)
	f.Tick(tree)
	assert.Len(t, successor.Live(), 1)
}

func TestAnUpdateReplacesTheGoalWithNoCancel(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	set(f, "angle", float32(1))
	tree := f.start(`<Turn angle="{angle}"/>`)

	set(f, "angle", float32(2))

	assert.Equal(t, bt.Running, f.TickFor(tree, 5*time.Second), "the old goal's abort is ignored")
	assert.Len(t, server.Goals, 2)
	assert.InDelta(t, 2, server.Last().Request.TargetYaw, 0)
	assert.Zero(t, server.Cancels)
}

func TestOneUpdateIsInFlightAtATime(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	set(f, "angle", float32(0))
	tree := f.start(`<Turn angle="{angle}"/>`)
	f.delay(inproc.Request, "send_goal", 500*time.Millisecond)

	for angle := float32(1); angle <= 5; angle++ {
		set(f, "angle", angle)
		f.Tick(tree)
	}
	f.TickFor(tree, 2*time.Second)

	var angles []float32
	for _, g := range server.Goals {
		angles = append(angles, g.Request.TargetYaw)
	}
	assert.Equal(t, []float32{0, 1, 5}, angles)
}

func TestAHaltCancelsBothAGoalAndItsUpdate(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	set(f, "angle", float32(1))
	tree := f.start(`<Turn angle="{angle}"/>`)
	f.delay(inproc.Request, "send_goal", 500*time.Millisecond)
	set(f, "angle", float32(2))
	f.Tick(tree)

	f.halt(tree)
	f.Loop.RunFor(time.Second)

	assert.Equal(t, 2, server.Cancels)
	assert.Empty(t, server.Live())
}

func TestAnUpdateStrandedByTheEndOfItsPredecessorIsSentOnceMore(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	set(f, "angle", float32(1))
	tree := f.start(`<Turn angle="{angle}"/>`)
	f.delay(inproc.Request, "send_goal", 20*time.Millisecond)
	set(f, "angle", float32(2))
	f.Tick(tree)

	server.Last().Succeed(nil)
	f.TickFor(tree, time.Minute)

	assert.Len(t, server.Goals, 3)
}

func TestGoalsToOneServerArePaced(t *testing.T) {
	f := newFixture(t)
	var arrivals []time.Time
	actiontest.Serve(f.Rig, nav2_msgs.SpinAction(), "spin", func(g *spinGoal) {
		arrivals = append(arrivals, f.Loop.Now())
		f.Loop.After(3*time.Millisecond, func() { g.Abort(nil) })
	})
	tree := f.Load(`<RetryUntilSuccessful num_attempts="-1"><Turn/></RetryUntilSuccessful>`)

	for len(arrivals) < 2 {
		_, err := tree.Tick()
		require.NoError(t, err)
		f.Loop.RunFor(time.Millisecond)
	}

	assert.Equal(t, 13*time.Millisecond, arrivals[1].Sub(arrivals[0]))
}

func TestGoalsThatAreNeverAcknowledgedDoNotPileUp(t *testing.T) {
	f := newFixture(t)
	f.serve("brain")
	f.delay(inproc.Request, "send_goal")
	tree := f.Load(`<Think server_name="brain" server_timeout="1"/>`)

	for range 1000 {
		f.Run(tree)
	}

	assert.Equal(t, 256, f.Graph.PendingCalls())
}

func TestWatchersSeeEachStageOfAGoal(t *testing.T) {
	f := newFixture(t)
	f.serve("spin")
	var stages []rosaction.GoalStage
	stop := f.Env.WatchGoals(func(e rosaction.GoalEvent) { stages = append(stages, e.Stage) })
	tree := f.start(`<Turn/>`)
	f.halt(tree)
	f.Loop.RunFor(time.Second)
	stop()
	f.Tick(tree)

	assert.Equal(t, []rosaction.GoalStage{"sent", "accepted", "cancelling", "canceled"}, stages)
}

func TestClosingTheEnvCancelsGoalsAndLeavesNoEndpoint(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	before := f.Graph.Endpoints()
	f.start(`<Turn/>`)

	require.NoError(t, f.Host.Close())
	f.Loop.RunFor(time.Second)

	assert.Empty(t, server.Live())
	assert.Equal(t, before, f.Graph.Endpoints())
}

func TestALostQuestionToASuccessorIsAskedAgain(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.start(`<Turn/>`)
	id, lost := server.Last().ID, 0
	f.Graph.Intercept = func(p inproc.Packet) []time.Duration {
		if bytes.Contains(p.Payload, id[:]) && lost < 2 {
			lost++
			return nil
		}
		return []time.Duration{0}
	}

	f.Graph.Kill("/peer")
	f.Peer = f.NewNode("peer")
	f.serve("spin")

	cause, took := f.fails(tree)
	assert.Equal(t, rosaction.ServerLost, cause)
	assert.Equal(t, 300*time.Millisecond, took)
}

func TestResetKeepsOnlyTheClientsThatOwnAGoal(t *testing.T) {
	f := newFixture(t)
	spin, brain := f.serve("spin"), f.serve("brain")
	bare := len(f.Graph.Endpoints())
	f.halt(f.start(`<Think server_name="brain"/>`))
	f.Loop.RunFor(time.Second)
	require.Empty(t, brain.Live())
	tree := f.start(`<Turn/>`)
	f.delay(inproc.Request, "cancel_goal")
	f.halt(tree)

	require.NoError(t, f.Host.Reset())

	assert.Len(t, f.Graph.Endpoints(), bare+5)
	assert.True(t, f.Host.Busy())
	f.Graph.Intercept = nil
	f.Loop.RunFor(time.Second)
	assert.Empty(t, spin.Live())
	require.NoError(t, f.Host.Reset())
	assert.Len(t, f.Graph.Endpoints(), bare)
}

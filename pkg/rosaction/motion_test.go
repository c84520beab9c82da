package rosaction_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// braking returns a server whose goal was just given up, and takes stopTime to end.
func (f fixture) braking(stopTime time.Duration) *spinServer {
	server := f.serve("wheels")
	server.StopTime = stopTime
	f.halt(f.start(`<Turn server_name="wheels"/>`))
	return server
}

func TestAReactiveSwitchWaitsForTheOldMoverToStop(t *testing.T) {
	f := newFixture(t)
	wheels, spin := f.serve("wheels"), f.serve("spin")
	wheels.StopTime = time.Second
	set(f, "clear", true)
	tree := f.start(`<ReactiveSequence><Turn _successIf="clear"/><Turn server_name="wheels"/></ReactiveSequence>`)

	set(f, "clear", false)

	f.TickFor(tree, 990*time.Millisecond)
	assert.Empty(t, spin.Goals)
	f.Tick(tree)
	assert.Empty(t, wheels.Live())
	assert.Len(t, spin.Live(), 1)
}

func TestAStationaryGoalDoesNotWait(t *testing.T) {
	f := newFixture(t)
	brain := f.serve("brain")
	f.braking(time.Hour)

	f.start(`<Think server_name="brain"/>`)

	assert.Len(t, brain.Live(), 1)
}

func TestAMoverFailsUnsentForAsLongAsAnotherWillNotStop(t *testing.T) {
	f := newFixture(t)
	spin := f.serve("spin")
	f.braking(time.Hour)
	tree := f.Load(`<Turn/>`)

	for range 2 {
		cause, took := f.fails(tree)
		assert.Equal(t, rosaction.StillMoving, cause)
		assert.Equal(t, 3*time.Second, took)
	}
	assert.EqualError(t, tree.Decider().Reason(), "a cancelled goal on /wheels has not stopped after 3s")
	assert.Empty(t, spin.Goals)
}

func TestAGoalThatIgnoresItsCancelIsReplacedOnItsOwnServer(t *testing.T) {
	f := newFixture(t)
	wheels := f.braking(time.Hour)
	tree := f.Load(`<Turn server_name="wheels"/>`)
	f.fails(tree)

	f.Tick(tree)

	assert.Len(t, wheels.Goals, 2)
	assert.False(t, f.Host.Busy())
}

func TestAnUnacknowledgedGoalDelaysOthersOnlyOnce(t *testing.T) {
	f := newFixture(t)
	spin := f.serve("spin")
	f.delay(inproc.Request, "wheels/_action/send_goal")
	f.braking(0)
	tree := f.Load(`<Turn/>`)

	cause, _ := f.fails(tree)
	f.Tick(tree)

	assert.Equal(t, rosaction.StillMoving, cause)
	assert.Len(t, spin.Live(), 1)
}

func TestAGoalThatItsServerHasLongDeniedDelaysNoOne(t *testing.T) {
	f := newFixture(t)
	spin := f.serve("spin")
	f.delay(inproc.Request, "wheels/_action/send_goal")
	f.braking(0)
	f.Loop.RunFor(4 * time.Second)

	f.start(`<Turn/>`)

	assert.Len(t, spin.Live(), 1)
}

func TestAGoalGivenUpDuringAWaitIsStillWaitedFor(t *testing.T) {
	f := newFixture(t)
	f.serve("spin")
	wheels := f.serve("wheels")
	wheels.StopTime = 3100 * time.Millisecond
	driving := f.start(`<Turn server_name="wheels"/>`)
	f.delay(inproc.Request, "spin/_action/send_goal")
	unacknowledged := f.start(`<Turn server_timeout="10s"/>`)
	f.halt(driving)
	f.Host.WhenSettled(func(error) {})

	f.Loop.RunFor(2900 * time.Millisecond)
	f.halt(unacknowledged)
	f.Loop.RunFor(time.Second)

	assert.Empty(t, wheels.Live())
	assert.True(t, f.Host.Busy())
}

func TestAGoalOnAHalfDiscoveredSuccessorStillHoldsUpOthers(t *testing.T) {
	f := newFixture(t)
	f.serve("wheels")
	tree := f.Load(`<Turn server_name="wheels"/>`)
	f.Graph.Lease = 100 * time.Millisecond
	f.Graph.Kill("/peer")
	f.Graph.Discovery = func(_, found inproc.Endpoint) time.Duration {
		if found.Name == "/wheels/_action/cancel_goal" {
			return time.Second
		}
		return 0
	}
	f.Peer = f.NewNode("peer")
	successor := f.serve("wheels")

	cause, _ := f.fails(tree)

	assert.Equal(t, rosaction.ServerLost, cause)
	require.Len(t, successor.Live(), 1)
	assert.True(t, f.Host.Busy())
	f.Loop.RunFor(time.Second)
	assert.Empty(t, successor.Live())
}

func TestWhenSettledWaitsForTheStopButNotForEver(t *testing.T) {
	for stopTime, want := range map[time.Duration]time.Duration{time.Second: time.Second, time.Hour: 3 * time.Second} {
		f := newFixture(t)
		f.braking(stopTime)
		began := f.Loop.Now()
		var reports []error
		var took time.Duration
		require.True(t, f.Host.Busy())

		f.Host.WhenSettled(func(err error) { reports, took = append(reports, err), f.Loop.Now().Sub(began) })
		f.Loop.RunFor(time.Minute)

		require.Len(t, reports, 1)
		assert.Equal(t, want, took)
		assert.Equal(t, stopTime == time.Hour, reports[0] != nil)
	}
}

func TestDrainWaitsForStationaryGoalsToo(t *testing.T) {
	f := newFixture(t)
	brain := f.serve("brain")
	brain.StopTime = time.Second
	tree := f.start(`<Think server_name="brain"/>`)
	f.halt(tree)
	drained := false

	f.Host.Drain(func() { drained = true })

	assert.False(t, f.Host.Busy())
	require.True(t, f.Loop.Await(time.Minute, func() bool { return drained }))
	assert.Empty(t, brain.Live())
	assert.Equal(t, bt.Idle, tree.Root().Status())
}

func TestCancelTimeoutOnlyRaisesTheStopTimeout(t *testing.T) {
	assert.Equal(t, 3*time.Second, rosaction.Settings{CancelTimeout: 50 * time.Millisecond}.StopTimeout())
	assert.Equal(t, 5*time.Second, rosaction.Settings{CancelTimeout: 5 * time.Second}.StopTimeout())
}

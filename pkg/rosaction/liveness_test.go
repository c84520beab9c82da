package rosaction_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func TestAServerThatFallsSilentIsLostAndItsGoalCancelled(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.Load(`<Turn/>`)
	require.Equal(t, bt.Running, f.TickFor(tree, time.Minute+time.Second/2))

	f.delay(inproc.Request, "")
	cause, took := f.fails(tree)
	next, _ := f.fails(f.Load(`<Turn/>`))
	f.Graph.Intercept = nil
	f.Loop.RunFor(2 * time.Second)

	assert.Equal(t, rosaction.ServerLost, cause)
	assert.Equal(t, rosaction.ServerAbsent, next)
	assert.InDelta(t, 4, took.Seconds(), 1)
	assert.Empty(t, server.Live())
	assert.Zero(t, f.Graph.PendingCalls())
}

func TestAServerThatNeverAnswersWhileBusyIsAskedOnceAndNotJudged(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.Load(`<Turn/>`)
	require.Equal(t, bt.Running, f.TickFor(tree, time.Second/2))
	pending := f.Graph.PendingCalls()

	f.delay(inproc.Request, "", time.Minute)
	require.Equal(t, bt.Running, f.TickFor(tree, time.Minute))
	assert.Equal(t, pending+1, f.Graph.PendingCalls())

	server.Last().Succeed(nil)
	assert.Equal(t, bt.Success, f.Run(tree))
}

func TestFeedbackIsASignOfLife(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	tree := f.Load(`<Turn/>`)
	require.Equal(t, bt.Running, f.TickFor(tree, 5*time.Second))

	f.delay(inproc.Request, "")
	for range 30 {
		server.Last().Feedback(&nav2_msgs.SpinFeedback{})
		require.Equal(t, bt.Running, f.TickFor(tree, 2*time.Second))
	}
}

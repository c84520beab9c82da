package rosaction_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type (
	spinHandle  = rosaction.Handle[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]
	spinOutcome = rosaction.Outcome[nav2_msgs.SpinResult]
)

// send gives the spin server a goal with no tree, and lets it run for a while.
func (f fixture) send() *spinHandle {
	client, err := rosaction.ClientOf(f.Env, nav2_msgs.SpinAction(), "spin")
	require.NoError(f.t, err)
	handle := client.Send(new(nav2_msgs.SpinGoal), rosaction.GoalOptions{Timeout: time.Second})
	f.Loop.RunFor(100 * time.Millisecond)
	return handle
}

func (f fixture) outcome(handle *spinHandle) spinOutcome {
	f.Loop.RunFor(2 * time.Second)
	outcome, ended := handle.Outcome()
	require.True(f.t, ended)
	return outcome
}

func (f fixture) operatorCancels(g *spinGoal) {
	client, err := ros.NewClient(f.NewNode("operator"), action_msgs.CancelGoalService(), "spin/_action/cancel_goal", nil)
	require.NoError(f.t, err)
	f.Loop.RunFor(0)
	var request action_msgs.CancelGoalRequest
	request.GoalInfo.GoalID.UUID = g.ID
	_, err = client.Call(&request, func(*action_msgs.CancelGoalResponse, error) {})
	require.NoError(f.t, err)
	f.Loop.RunFor(0)
}

func TestAnotherClientsCancelEndsTheHandleHoweverTheGoalEnds(t *testing.T) {
	for _, end := range []func(*spinGoal, *nav2_msgs.SpinResult){(*spinGoal).Canceled, (*spinGoal).Abort, (*spinGoal).Succeed} {
		f := newFixture(t)
		server := f.serve("spin")
		server.StopTime = time.Hour
		handle := f.send()

		f.operatorCancels(server.Last())
		handle.Update()
		f.Loop.RunFor(time.Second)
		end(server.Last(), &nav2_msgs.SpinResult{ErrorCode: 7})

		want := spinOutcome{Stage: rosaction.GoalCanceled, Result: &nav2_msgs.SpinResult{ErrorCode: 7}, ByOtherClient: true}
		assert.Equal(t, want, f.outcome(handle))
		assert.Len(t, server.Goals, 1, "an update would undo the cancel")
	}
}

func TestAnotherClientsCancelOfAReplacedGoalStopsItsUpdate(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	handle := f.send()
	f.delay(inproc.Request, "send_goal", 200*time.Millisecond)
	handle.Update()
	f.Loop.RunFor(0)

	f.operatorCancels(server.Last())

	assert.True(t, f.outcome(handle).ByOtherClient)
	assert.Len(t, server.Goals, 2)
	assert.Empty(t, server.Live())
}

func TestACancelNodeIsNotAnotherClient(t *testing.T) {
	f := newFixture(t)
	f.serve("spin")
	handle := f.send()

	require.Equal(t, bt.Success, f.Run(f.Load(`<CancelTurn/>`)))

	outcome := f.outcome(handle)
	assert.Equal(t, rosaction.GoalCanceled, outcome.Stage)
	assert.False(t, outcome.ByOtherClient)
}

func TestAResultOutrunsAnUnsentUpdateButNotARedirect(t *testing.T) {
	for redirect, change := range map[bool]func(*spinHandle){false: (*spinHandle).Update, true: (*spinHandle).Redirect} {
		f := newFixture(t)
		server := f.serve("spin")
		handle := f.send()

		server.Last().Succeed(nil)
		change(handle)
		f.Loop.RunFor(time.Second)

		_, ended := handle.Outcome()
		assert.Equal(t, !redirect, ended)
		assert.Equal(t, redirect, len(server.Live()) == 1)
	}
}

func TestAnotherClientsCancelEndsTheRunWhileTheRobotStillBrakes(t *testing.T) {
	f := newFixture(t)
	server := f.serve("spin")
	server.StopTime = time.Hour
	var reason error
	f.Host.SetAbort(func(err error) { reason = err })
	f.start(`<Turn/>`)

	f.operatorCancels(server.Last())

	assert.ErrorContains(t, reason, "another client cancelled")
}

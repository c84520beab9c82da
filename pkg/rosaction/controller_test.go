package rosaction_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

// A drive is a path being followed by a controller in a process of its own.
type drive struct {
	fixture
	handle  *rosaction.Handle[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathFeedback, nav2_msgs.FollowPathResult]
	process *ros.Node
	server  *actiontest.Server[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathFeedback, nav2_msgs.FollowPathResult]
}

func newDrive(t *testing.T) *drive {
	d := &drive{fixture: newFixture(t)}
	d.startController()
	client, err := rosaction.ClientOf(d.Env, nav2_msgs.FollowPathAction(), "follow_path")
	require.NoError(t, err)
	d.handle = client.Send(new(nav2_msgs.FollowPathGoal), rosaction.GoalOptions{Timeout: time.Second})
	d.Loop.RunFor(100 * time.Millisecond)
	return d
}

func (d *drive) startController() {
	peer := d.Peer
	d.process = d.NewNode("controller")
	d.Peer = d.process
	d.server = actiontest.Serve(d.Rig, nav2_msgs.FollowPathAction(), "follow_path", nil)
	d.Peer = peer
}

func (d *drive) replanFor(length time.Duration) {
	for range length / (500 * time.Millisecond) {
		d.handle.Update()
		d.Loop.RunFor(500 * time.Millisecond)
	}
}

func waysToGo() map[string]func(*drive) {
	return map[string]func(*drive){
		"it exits":     func(d *drive) { require.NoError(d.t, d.process.Close()) },
		"it is killed": func(d *drive) { d.Graph.Kill("/controller") },
	}
}

func TestNothingElseMovesWhileTheControllerIsGone(t *testing.T) {
	for name, goAway := range waysToGo() {
		d := newDrive(t)
		spin, brain := d.serve("spin"), d.serve("brain")
		goAway(d)
		d.replanFor(5 * time.Second)
		outcome, _ := d.handle.Outcome()
		require.NotNil(t, outcome.Err, name)
		tree := d.Load(`<Turn/>`)

		for range 10 { // for longer than its lease
			d.fails(tree)
		}
		d.start(`<Think server_name="brain"/>`)

		assert.Empty(t, spin.Goals, name)
		assert.EqualError(t, tree.Decider().Reason(), "server /follow_path is not available after 3s", name)
		assert.Len(t, brain.Live(), 1, name)
		d.startController()
		assert.Equal(t, bt.Running, d.TickFor(tree, time.Second), name)
		assert.Len(t, spin.Live(), 1, name)
	}
}

func TestAControllerThatDiedBetweenGoalsHoldsUpOthersBeforeItsLeaseEnds(t *testing.T) {
	d := newDrive(t)
	spin := d.serve("spin")
	d.server.Last().Succeed(nil)
	d.Loop.RunFor(time.Second)
	d.Graph.Lease = time.Minute
	d.Graph.Kill("/controller")

	for range 5 {
		d.fails(d.Load(`<Turn/>`))
	}

	assert.Empty(t, spin.Goals)
}

func TestAReplannedPathOutlastsARestartWithinTheStopTimeout(t *testing.T) {
	for name, goAway := range waysToGo() {
		for _, away := range []time.Duration{0, time.Second, 2500 * time.Millisecond} {
			d := newDrive(t)
			for range 2 {
				goAway(d)
				d.replanFor(away)
				d.startController()
				d.replanFor(2 * time.Second)
			}

			require.Len(t, d.server.Live(), 1, "%s for %v", name, away)
			d.server.Last().Succeed(nil)
			d.Loop.RunFor(time.Second)
			outcome, _ := d.handle.Outcome()
			assert.Equal(t, rosaction.GoalSucceeded, outcome.Stage, "%s for %v", name, away)
		}
	}
}

func TestAPathThatWasPlannedOnceIsNotSentAgain(t *testing.T) {
	d := newDrive(t)

	d.Graph.Kill("/controller")
	d.startController()
	d.Loop.RunFor(4 * time.Second)

	outcome, _ := d.handle.Outcome()
	assert.EqualError(t, outcome.Err, "server /follow_path was lost before it finished")
	assert.Empty(t, d.server.Goals)
}

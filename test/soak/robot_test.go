//go:build cgo

package soak

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	soakDistro = distro.Humble
	pathLength = 50
	// patience bounds every wait. Only a failing test uses it up.
	patience = 3 * time.Minute
)

type (
	caller     = rosaction.Client[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]
	navigation = rosaction.Handle[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]
)

// A robot is the navigator's caller, planner, controller and localiser.
type robot struct {
	t      *testing.T
	node   *ros.Node
	env    *rosaction.Host
	caller *caller
	goals  int // sent so far
	*fakenav2.Nav2
}

func newRobot(t *testing.T, rosArgs []string) *robot {
	args, _, err := ros.ParseArgs(rosArgs)
	require.NoError(t, err)
	r := &robot{t: t}
	r.node, err = ros.NewNode(ros.Config{
		Name: "robot", Distro: soakDistro, Args: args, Driver: fastdds.Driver{}, Loop: loop.New(), Log: ros.NewConsoleLog(os.Stderr), Bare: true,
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.node.Close()) })

	settings := rosaction.DefaultSettings()
	settings.LoopDuration = 0 // no pacing
	r.env = rosaction.NewHost(rosaction.HostConfig{Distro: soakDistro, Settings: settings, Connect: func() (*ros.Node, error) { return r.node, nil }})
	r.caller, err = rosaction.ClientOf(r.env.Env, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose")
	require.NoError(t, err)
	r.Nav2 = fakenav2.New(r.node)
	r.Report = func(...any) { r.Drive.Feedback(new(nav2_msgs.FollowPathFeedback)) }
	r.ServePlanner()
	r.ServeController()
	r.Localise()
	return r
}

func (r *robot) await(what string, done func() bool) {
	require.True(r.t, r.node.Loop().Await(patience, done), "goal %d: waiting for %s", r.goals, what)
}

// navigate returns once the controller follows a path to the new goal, or the navigation has ended.
func (r *robot) navigate() *navigation {
	r.goals++
	goal := new(nav2_msgs.NavigateToPoseGoal)
	goal.Pose.Header.FrameID, goal.Pose.Pose.Orientation.W = "map", 1
	goal.Pose.Pose.Position = geometry_msgs.Point{X: pathLength, Y: float64(r.goals)}
	n := r.caller.Send(goal, rosaction.GoalOptions{Timeout: patience})
	r.await("the robot to drive", func() bool {
		_, ended := n.Outcome()
		return ended || r.Destination() == goal.Pose.Pose.Position
	})
	return n
}

func (r *robot) expect(n *navigation, stage rosaction.GoalStage) {
	var outcome rosaction.Outcome[nav2_msgs.NavigateToPoseResult]
	r.await("the result", func() (ended bool) {
		outcome, ended = n.Outcome()
		return ended
	})
	require.Equal(r.t, stage, outcome.Stage, "goal %d: %v", r.goals, outcome.Err)
}

// awaitActive tries goals until one is taken.
func (r *robot) awaitActive() {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); r.node.Loop().RunFor(100 * time.Millisecond) {
		if n := r.navigate(); r.Drive != nil {
			r.Drive.Succeed(nil)
			r.expect(n, rosaction.GoalSucceeded)
			return
		}
	}
	require.Fail(r.t, "the navigator takes no goal")
}

// tenGoals ends a goal in each way: it is cancelled, fails, is preempted, or succeeds.
func (r *robot) tenGoals() {
	r.navigate().Release()
	r.await("the cancel", func() bool { return !r.env.Busy() && !r.Drive.Active() })

	failing := r.navigate()
	r.Drive.Abort(nil)
	r.expect(failing, rosaction.GoalAborted)

	preempted := r.navigate()
	for range 7 {
		n := r.navigate()
		r.Drive.Succeed(nil)
		r.expect(n, rosaction.GoalSucceeded)
	}
	r.expect(preempted, rosaction.GoalAborted)
}

//go:build cgo

package soak

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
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
	planConfig  = rosaction.ServerConfig[nav2_msgs.ComputePathToPoseGoal, nav2_msgs.ComputePathToPoseFeedback, nav2_msgs.ComputePathToPoseResult]
	planGoal    = rosaction.ServerGoal[nav2_msgs.ComputePathToPoseGoal, nav2_msgs.ComputePathToPoseFeedback, nav2_msgs.ComputePathToPoseResult]
	driveConfig = rosaction.ServerConfig[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathFeedback, nav2_msgs.FollowPathResult]
	driveGoal   = rosaction.ServerGoal[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathFeedback, nav2_msgs.FollowPathResult]
	caller      = rosaction.Client[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]
	navigation  = rosaction.Handle[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]
)

// A robot is the navigator's caller, planner, controller and localiser.
type robot struct {
	t      *testing.T
	node   *ros.Node
	env    *rosaction.Host
	caller *caller
	goals  int        // sent so far
	drive  *driveGoal // the controller's latest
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
	_, err = rosaction.NewServer(r.node, nav2_msgs.ComputePathToPoseAction(), "compute_path_to_pose", planConfig{OnGoal: plan})
	require.NoError(t, err)
	_, err = rosaction.NewServer(r.node, nav2_msgs.FollowPathAction(), "follow_path",
		driveConfig{OnGoal: r.follow, OnCancel: func(g *driveGoal) { g.Canceled(nil) }})
	require.NoError(t, err)
	r.localise()
	return r
}

func plan(g *planGoal) {
	var result nav2_msgs.ComputePathToPoseResult
	result.Path.Header.FrameID = "map"
	for range pathLength {
		result.Path.Poses = append(result.Path.Poses, g.Request.Goal)
	}
	g.Succeed(&result)
}

func (r *robot) follow(g *driveGoal) {
	if r.drive != nil {
		r.drive.Abort(nil)
	}
	r.drive = g
	g.Feedback(new(nav2_msgs.FollowPathFeedback))
}

func (r *robot) localise() {
	publisher, err := ros.NewPublisher(r.node, tf2_msgs.TFMessageType(), "/tf", ros.QoS{Depth: 100})
	require.NoError(r.t, err)
	var timer *loop.Timer
	timer = r.node.Loop().After(0, func() {
		var t geometry_msgs.TransformStamped
		t.Header.Stamp, t.Header.FrameID = builtin_interfaces.TimeOf(time.Now()), "map"
		t.ChildFrameID, t.Transform.Rotation.W = "base_link", 1
		require.NoError(r.t, publisher.Publish(&tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{t}}))
		timer.Reset(20 * time.Millisecond)
	})
}

func (r *robot) await(what string, done func() bool) {
	require.True(r.t, r.node.Loop().Await(patience, done), "goal %d: waiting for %s", r.goals, what)
}

// navigate returns once the controller follows a path to the new goal, or the navigation has ended.
func (r *robot) navigate() *navigation {
	r.goals++
	goal := new(nav2_msgs.NavigateToPoseGoal)
	goal.Pose.Header.FrameID, goal.Pose.Pose.Position.X, goal.Pose.Pose.Orientation.W = "map", float64(r.goals), 1
	n := r.caller.Send(goal, rosaction.GoalOptions{Timeout: patience})
	r.await("the robot to drive", func() bool {
		_, ended := n.Outcome()
		return ended || r.drive != nil && r.drive.Request.Path.Poses[0].Pose.Position.X == float64(r.goals)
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
		if n := r.navigate(); r.drive != nil {
			r.drive.Succeed(nil)
			r.expect(n, rosaction.GoalSucceeded)
			return
		}
	}
	require.Fail(r.t, "the navigator takes no goal")
}

// tenGoals ends a goal in each way: it is cancelled, fails, is preempted, or succeeds.
func (r *robot) tenGoals() {
	r.navigate().Release()
	r.await("the cancel", func() bool { return !r.env.Busy() && !r.drive.Active() })

	failing := r.navigate()
	r.drive.Abort(nil)
	r.expect(failing, rosaction.GoalAborted)

	preempted := r.navigate()
	for range 7 {
		n := r.navigate()
		r.drive.Succeed(nil)
		r.expect(n, rosaction.GoalSucceeded)
	}
	r.expect(preempted, rosaction.GoalAborted)
}

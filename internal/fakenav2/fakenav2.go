// Package fakenav2 plays Nav2's servers around a navigator under test, on any transport.
// The robot is a point on the map's x axis, and drives until the test ends its goal. Errors panic.
package fakenav2

import (
	"io"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type (
	// A Drive is a goal of the controller.
	Drive       = rosaction.ServerGoal[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathFeedback, nav2_msgs.FollowPathResult]
	plan        = rosaction.ServerGoal[nav2_msgs.ComputePathToPoseGoal, nav2_msgs.ComputePathToPoseFeedback, nav2_msgs.ComputePathToPoseResult]
	planThrough = rosaction.ServerGoal[nav2_msgs.ComputePathThroughPosesGoal, nav2_msgs.ComputePathThroughPosesFeedback, nav2_msgs.ComputePathThroughPosesResult]
)

// Nav2 is the servers that a test has started. It keeps only the latest of anything, so that a soak does not grow.
type Nav2 struct {
	Servers map[string]io.Closer

	X, Speed  float64
	PlanDelay time.Duration
	PlanError uint16
	BrakeTime time.Duration
	// Report hears "driving X", "replaced", "canceled follow_path" and "cleared".
	Report func(words ...any)

	Plans, Cancels int
	PlannedTo      geometry_msgs.PoseStamped
	Drive          *Drive // nil before the first

	node *ros.Node
}

// New returns a Nav2 that serves nothing yet.
func New(node *ros.Node) *Nav2 {
	return &Nav2{node: node, Servers: map[string]io.Closer{}, Report: func(...any) {}}
}

// Must returns value, or panics.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Serve starts an action server. With no onGoal a goal succeeds at once, and with no onCancel it is cancelled at once.
func Serve[G, F, R any](n *Nav2, action rosidl.Action[G, F, R], name string, onGoal, onCancel func(*rosaction.ServerGoal[G, F, R])) {
	if onGoal == nil {
		onGoal = func(g *rosaction.ServerGoal[G, F, R]) { g.Succeed(nil) }
	}
	if onCancel == nil {
		onCancel = func(g *rosaction.ServerGoal[G, F, R]) { g.Canceled(nil) }
	}
	n.Servers[name] = Must(rosaction.NewServer(n.node, action, name, rosaction.ServerConfig[G, F, R]{OnGoal: onGoal, OnCancel: onCancel}))
}

// ServePlanner answers with a pose at every metre from the y axis to the goal.
func (n *Nav2) ServePlanner() {
	Serve(n, nav2_msgs.ComputePathToPoseAction(), "compute_path_to_pose", func(g *plan) {
		n.Plans, n.PlannedTo = n.Plans+1, g.Request.Goal
		n.node.Loop().After(n.PlanDelay, func() {
			if n.PlanError != 0 {
				g.Abort(&nav2_msgs.ComputePathToPoseResult{ErrorCode: n.PlanError, ErrorMsg: "the door is shut"})
			}
			g.Succeed(&nav2_msgs.ComputePathToPoseResult{Path: n.pathTo(g.Request.Goal)})
		})
	}, nil)
	Serve(n, nav2_msgs.ComputePathThroughPosesAction(), "compute_path_through_poses", func(g *planThrough) {
		goals := append(g.Request.GoalsList, g.Request.Goals.Goals...) //nolint:gocritic // one of the two is empty
		g.Succeed(&nav2_msgs.ComputePathThroughPosesResult{Path: n.pathTo(goals[len(goals)-1])})
	}, nil)
}

func (n *Nav2) pathTo(goal geometry_msgs.PoseStamped) (path nav_msgs.Path) {
	path.Header.FrameID, path.Header.Stamp = "map", builtin_interfaces.TimeOf(n.node.Loop().Now())
	for pose := goal; len(path.Poses) <= int(goal.Pose.Position.X); path.Poses = append(path.Poses, pose) {
		pose.Pose.Position.X = float64(len(path.Poses))
	}
	return path
}

// ServeController starts a controller on which, as in Nav2, a new goal aborts the one before.
func (n *Nav2) ServeController() {
	Serve(n, nav2_msgs.FollowPathAction(), "follow_path", func(g *Drive) {
		if n.Driving() {
			n.Drive.Abort(nil)
			n.Report("replaced")
		}
		n.Drive = g
		n.Report("driving", int(n.Destination().X))
	}, func(g *Drive) {
		n.Cancels++
		n.node.Loop().After(n.BrakeTime, func() {
			g.Canceled(nil)
			n.Report("canceled follow_path")
		})
	})
}

// Driving reports whether the controller has a goal.
func (n *Nav2) Driving() bool { return n.Drive != nil && n.Drive.Active() }

// Destination returns the end of the controller's latest path, or the origin.
func (n *Nav2) Destination() (end geometry_msgs.Point) {
	if n.Drive != nil && len(n.Drive.Request.Path.Poses) > 0 {
		poses := n.Drive.Request.Path.Poses
		end = poses[len(poses)-1].Pose.Position
	}
	return end
}

// ServeCostmap answers a ClearEntireCostmap service.
func (n *Nav2) ServeCostmap(name string) {
	Must(0, ros.Answer(n.node, nav2_msgs.ClearEntireCostmapService(), name,
		func(*nav2_msgs.ClearEntireCostmapRequest) nav2_msgs.ClearEntireCostmapResponse {
			n.Report("cleared")
			return nav2_msgs.ClearEntireCostmapResponse{Success: true}
		}))
}

// Link places a frame on the x axis of its parent, as of now.
func (n *Nav2) Link(parent, child string, x float64) (t geometry_msgs.TransformStamped) {
	t.Header.Stamp, t.Header.FrameID, t.ChildFrameID = builtin_interfaces.TimeOf(n.node.Loop().Now()), parent, child
	t.Transform.Translation.X, t.Transform.Rotation.W = x, 1
	return t
}

// Localise publishes X and Speed at 50 Hz until its timer is stopped. The odom frame is 100 m along the map's.
func (n *Nav2) Localise() (timer *loop.Timer) {
	tf := Must(ros.NewPublisher(n.node, tf2_msgs.TFMessageType(), "/tf", ros.QoS{Depth: 100}))
	odom := Must(ros.NewPublisher(n.node, nav_msgs.OdometryType(), "/odom", ros.QoS{Depth: 10}))
	timer = n.node.Loop().After(0, func() {
		links := []geometry_msgs.TransformStamped{n.Link("map", "odom", 100), n.Link("odom", "base_link", n.X-100)}
		Must(0, tf.Publish(&tf2_msgs.TFMessage{Transforms: links}))
		odometry := nav_msgs.Odometry{Header: links[1].Header}
		odometry.Twist.Twist.Linear.X = n.Speed
		Must(0, odom.Publish(&odometry))
		timer.Reset(20 * time.Millisecond)
	})
	return timer
}

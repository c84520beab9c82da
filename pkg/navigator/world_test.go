package navigator_test

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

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

type drive = rosaction.ServerGoal[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathFeedback, nav2_msgs.FollowPathResult]

// A world is Nav2's servers and a robot on the x axis, whose odom frame is 100 m along the map's.
type world struct {
	t       testing.TB
	loop    *loop.Loop
	peer    *ros.Node
	servers map[string]io.Closer
	sensors *loop.Timer

	x, speed  float64
	planDelay time.Duration
	planError uint16
	plans     []geometry_msgs.PoseStamped // the goals that the planner was given
	brakeTime time.Duration
	drives    []*drive
	cancels   int
}

func newWorld(t testing.TB, peer *ros.Node) *world {
	w := &world{t: t, loop: peer.Loop(), peer: peer, servers: map[string]io.Closer{}}
	w.servePlanners()
	w.serveController()
	serveInstantly(w, nav2_msgs.SpinAction(), "spin")
	serveInstantly(w, nav2_msgs.WaitAction(), "wait")
	serveInstantly(w, nav2_msgs.BackUpAction(), "backup")
	for _, scope := range []string{"local", "global"} {
		name := scope + "_costmap/clear_entirely_" + scope + "_costmap"
		require.NoError(t, ros.Answer(peer, nav2_msgs.ClearEntireCostmapService(), name,
			func(*nav2_msgs.ClearEntireCostmapRequest) nav2_msgs.ClearEntireCostmapResponse {
				return nav2_msgs.ClearEntireCostmapResponse{Success: true}
			}))
	}
	require.NoError(t, ros.Answer(peer, nav2_msgs.IsPathValidService(), "is_path_valid",
		func(*nav2_msgs.IsPathValidRequest) nav2_msgs.IsPathValidResponse {
			return nav2_msgs.IsPathValidResponse{Success: true, IsValid: true}
		}))
	w.publishSensors()
	return w
}

func serveInstantly[G, F, R any](w *world, action rosidl.Action[G, F, R], name string) {
	serveWith(w, action, name, func(g *rosaction.ServerGoal[G, F, R]) { g.Succeed(nil) }, nil)
}

func serveWith[G, F, R any](w *world, action rosidl.Action[G, F, R], name string, onGoal, onCancel func(*rosaction.ServerGoal[G, F, R])) {
	if onCancel == nil {
		onCancel = func(g *rosaction.ServerGoal[G, F, R]) { g.Canceled(nil) }
	}
	w.servers[name] = must(rosaction.NewServer(w.peer, action, name, rosaction.ServerConfig[G, F, R]{OnGoal: onGoal, OnCancel: onCancel}))
}

func (w *world) servePlanners() {
	serveWith(w, nav2_msgs.ComputePathToPoseAction(), "compute_path_to_pose",
		func(g *rosaction.ServerGoal[nav2_msgs.ComputePathToPoseGoal, nav2_msgs.ComputePathToPoseFeedback, nav2_msgs.ComputePathToPoseResult]) {
			w.plans = append(w.plans, g.Request.Goal)
			w.loop.After(w.planDelay, func() {
				if w.planError != 0 {
					g.Abort(&nav2_msgs.ComputePathToPoseResult{ErrorCode: w.planError, ErrorMsg: "the door is shut"})
				}
				g.Succeed(&nav2_msgs.ComputePathToPoseResult{Path: w.pathTo(g.Request.Goal)})
			})
		}, nil)
	serveWith(w, nav2_msgs.ComputePathThroughPosesAction(), "compute_path_through_poses",
		func(g *rosaction.ServerGoal[nav2_msgs.ComputePathThroughPosesGoal, nav2_msgs.ComputePathThroughPosesFeedback, nav2_msgs.ComputePathThroughPosesResult]) {
			goals := append(g.Request.GoalsList, g.Request.Goals.Goals...) //nolint:gocritic // one of the two is empty
			g.Succeed(&nav2_msgs.ComputePathThroughPosesResult{Path: w.pathTo(goals[len(goals)-1])})
		}, nil)
}

// pathTo has a pose at every metre from the origin.
func (w *world) pathTo(goal geometry_msgs.PoseStamped) (path nav_msgs.Path) {
	path.Header.FrameID, path.Header.Stamp = "map", builtin_interfaces.TimeOf(w.loop.Now())
	for x := 0.0; x <= goal.Pose.Position.X; x++ {
		path.Poses = append(path.Poses, pose("map", x))
	}
	return path
}

func (w *world) serveController() {
	serveWith(w, nav2_msgs.FollowPathAction(), "follow_path", func(g *drive) {
		if len(w.drives) > 0 {
			w.drive().Abort(nil)
		}
		w.drives = append(w.drives, g)
	}, func(g *drive) {
		w.cancels++
		w.loop.After(w.brakeTime, func() { g.Canceled(nil) })
	})
}

func (w *world) publishSensors() {
	tf := must(ros.NewPublisher(w.peer, tf2_msgs.TFMessageType(), "/tf", ros.QoS{Depth: 100}))
	odom := must(ros.NewPublisher(w.peer, nav_msgs.OdometryType(), "/odom", ros.QoS{Depth: 10}))
	w.sensors = w.loop.After(0, func() {
		now := builtin_interfaces.TimeOf(w.loop.Now())
		link := func(parent, child string, x float64) (t geometry_msgs.TransformStamped) {
			t.Header.Stamp, t.Header.FrameID, t.ChildFrameID = now, parent, child
			t.Transform.Translation.X, t.Transform.Rotation.W = x, 1
			return t
		}
		links := []geometry_msgs.TransformStamped{link("map", "odom", 100), link("odom", "base_link", w.x-100)}
		require.NoError(w.t, tf.Publish(&tf2_msgs.TFMessage{Transforms: links}))
		var odometry nav_msgs.Odometry
		odometry.Header.Stamp, odometry.Twist.Twist.Linear.X = now, w.speed
		require.NoError(w.t, odom.Publish(&odometry))
		w.sensors.Reset(20 * ms)
	})
}

// settle runs all that is due now, without letting time pass.
func (w *world) settle() { w.loop.RunFor(0) }

// drive returns the controller's latest goal.
func (w *world) drive() *drive {
	require.NotEmpty(w.t, w.drives, "the controller has had no goal")
	return w.drives[len(w.drives)-1]
}

func (w *world) driving() bool { return len(w.drives) > 0 && w.drive().Active() }

func (w *world) destination() float64 {
	poses := w.drive().Request.Path.Poses
	return poses[len(poses)-1].Pose.Position.X
}

func (w *world) arrive() {
	w.drive().Succeed(nil)
	w.settle()
}

func (w *world) getStuck() {
	w.drive().Abort(&nav2_msgs.FollowPathResult{ErrorCode: nav2_msgs.FollowPathResultFailedToMakeProgress, ErrorMsg: "stuck on a rug"})
	w.settle()
}

func pose(frame string, x float64) (p geometry_msgs.PoseStamped) {
	p.Header.FrameID, p.Pose.Position.X, p.Pose.Orientation.W = frame, x, 1
	return p
}

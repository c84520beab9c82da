package nav2_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

type (
	pose       = geometry_msgs.PoseStamped
	planGoal   = rosaction.ServerGoal[nav2_msgs.ComputePathToPoseGoal, nav2_msgs.ComputePathToPoseFeedback, nav2_msgs.ComputePathToPoseResult]
	planServer = actiontest.Server[nav2_msgs.ComputePathToPoseGoal, nav2_msgs.ComputePathToPoseFeedback, nav2_msgs.ComputePathToPoseResult]
	controller = actiontest.Server[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathFeedback, nav2_msgs.FollowPathResult]
)

// moment is long enough for a goal to be paced, sent and acknowledged.
const moment = 50 * time.Millisecond

func eachDistro(t *testing.T, test func(*testing.T, distro.Distro)) {
	for _, d := range distro.All() {
		t.Run(d.String(), func(t *testing.T) { test(t, d) })
	}
}

// robot is a rig with Nav2's nodes, the scripted leaves of bttest, and one tree.
type robot struct {
	served bool // a goal
	*actiontest.Rig
	t      *testing.T
	tree   *bt.Tree
	events bttest.Recorder
}

func newRobot(t *testing.T, d distro.Distro, xml string) *robot {
	t.Helper()
	r := &robot{Rig: actiontest.New(t, d, nav2.Register), t: t}
	require.NoError(t, bttest.RegisterLeaves(r.Registry, &r.events))
	r.tree = r.Load(xml)
	return r
}

// expect ticks once for each letter of want, which is the first letter of a status.
func (r *robot) expect(want string) {
	r.t.Helper()
	got := ""
	for range want {
		got += r.Tick(r.tree).String()[:1]
	}
	require.Equal(r.t, want, got)
}

// runs asserts that the tree keeps RUNNING for a while.
func (r *robot) runs(d time.Duration) {
	r.t.Helper()
	require.Equal(r.t, bt.Running, r.TickFor(r.tree, d))
}

func (r *robot) succeeds() {
	r.t.Helper()
	require.Equal(r.t, bt.Success, r.Run(r.tree))
}

func (r *robot) fails(reason string) {
	r.t.Helper()
	require.Equal(r.t, bt.Failure, r.Run(r.tree))
	require.ErrorContains(r.t, r.tree.Decider().Reason(), reason)
}

func (r *robot) faults(reason string) {
	r.t.Helper()
	_, err := r.TryTick(r.tree)
	require.ErrorContains(r.t, err, reason)
}

func (r *robot) saw(events ...string) {
	r.t.Helper()
	require.Equal(r.t, strings.Join(events, " "), strings.Join(r.events.Take(), " "))
}

// preempt does what the navigator does for a new goal, whether or not one is running.
func (r *robot) preempt(goal pose) {
	set(r, nav2.KeyGoal, goal)
	r.newGoal(nav2.KeyGoal)
}

func (r *robot) newGoal(key string) {
	if r.served && r.tree.Root().Status() == bt.Running {
		r.tree.Preempt(key)
	} else {
		r.tree.StartGoal(key)
	}
	r.served = true
}

func set[T any](r *robot, key string, value T) {
	r.t.Helper()
	require.NoError(r.t, bt.Set(r.Blackboard, key, value))
}

func get[T any](r *robot, key string) T {
	r.t.Helper()
	value, err := bt.Get[T](r.Blackboard, key)
	require.NoError(r.t, err)
	return value
}

// publisher returns a function that publishes a message and delivers it.
func publisher[T any](r *robot, typ rosidl.Message[T], topic string, qos ros.QoS) func(T) {
	r.t.Helper()
	p, err := ros.NewPublisher(r.Peer, typ, topic, qos)
	require.NoError(r.t, err)
	r.Loop.RunFor(0)
	return func(message T) {
		require.NoError(r.t, p.Publish(&message))
		r.Loop.RunFor(0)
	}
}

var sensorQoS = ros.QoS{Depth: 5, BestEffort: true}

// mockService answers every request with its response, and keeps the requests.
type mockService[Req, Resp any] struct {
	requests []Req
	response Resp
	delay    time.Duration
}

func serve[Req, Resp any](r *robot, typ rosidl.Service[Req, Resp], name string, response Resp) *mockService[Req, Resp] {
	r.t.Helper()
	s := &mockService[Req, Resp]{response: response}
	_, err := ros.Serve(r.Peer, typ, name, func(request *Req, reply func(*Resp)) {
		s.requests = append(s.requests, *request)
		r.Loop.After(s.delay, func() { reply(&s.response) })
	})
	require.NoError(r.t, err)
	return s
}

// answering starts an action server that succeeds at once with a result.
func answering[G, F, R any](r *robot, typ rosidl.Action[G, F, R], name string, result R) *actiontest.Server[G, F, R] {
	return actiontest.Serve(r.Rig, typ, name, func(g *rosaction.ServerGoal[G, F, R]) { g.Succeed(&result) })
}

// aborting starts an action server that aborts at once with a result.
func aborting[G, F, R any](r *robot, typ rosidl.Action[G, F, R], name string, result R) *actiontest.Server[G, F, R] {
	return actiontest.Serve(r.Rig, typ, name, func(g *rosaction.ServerGoal[G, F, R]) { g.Abort(&result) })
}

// planner starts a planner that takes some time to find a straight path from the origin.
func (r *robot) planner(takes time.Duration) *planServer {
	return actiontest.Serve(r.Rig, nav2_msgs.ComputePathToPoseAction(), "compute_path_to_pose", func(g *planGoal) {
		r.Loop.After(takes, func() {
			g.Succeed(&nav2_msgs.ComputePathToPoseResult{Path: pathAlong(0, g.Request.Goal.Pose.Position.X)})
		})
	})
}

func (r *robot) controller() *controller {
	return actiontest.Serve(r.Rig, nav2_msgs.FollowPathAction(), "follow_path", nil)
}

// loseGoals keeps every goal from reaching its server.
func (r *robot) loseGoals() {
	r.Graph.Intercept = func(packet inproc.Packet) []time.Duration {
		if strings.HasSuffix(packet.Name, "send_goal") {
			return nil
		}
		return []time.Duration{0}
	}
}

// placeFrame puts a frame on the map's x axis.
func (r *robot) placeFrame(frame string, x float64) {
	r.t.Helper()
	r.Loop.RunFor(time.Millisecond)
	publisher(r, tf2_msgs.TFMessageType(), "/tf", ros.QoS{Depth: 10})(tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{{
		Header: r.header(), ChildFrameID: frame,
		Transform: geometry_msgs.Transform{Translation: geometry_msgs.Vector3{X: x}, Rotation: geometry_msgs.Quaternion{W: 1}},
	}}})
}

func (r *robot) moveTo(x float64) { r.placeFrame("base_link", x) }

func (r *robot) header() std_msgs.Header {
	return std_msgs.Header{Stamp: builtin_interfaces.TimeOf(r.Loop.Now()), FrameID: "map"}
}

// odometry returns a function that reports a forward speed, as a best-effort sensor does.
func (r *robot) odometry() func(speed float64) {
	publish := publisher(r, nav_msgs.OdometryType(), r.Env.Settings().OdomTopic, sensorQoS)
	return func(speed float64) {
		message := nav_msgs.Odometry{Header: r.header()}
		message.Twist.Twist.Linear.X = speed
		publish(message)
	}
}

func poseAt(x float64) pose {
	return pose{Header: std_msgs.Header{FrameID: "map"}, Pose: geometry_msgs.Pose{
		Position: geometry_msgs.Point{X: x}, Orientation: geometry_msgs.Quaternion{W: 1},
	}}
}

func posesAt(xs ...float64) (poses []pose) {
	for _, x := range xs {
		poses = append(poses, poseAt(x))
	}
	return poses
}

func pathAlong(xs ...float64) nav_msgs.Path {
	return nav_msgs.Path{Header: std_msgs.Header{FrameID: "map"}, Poses: posesAt(xs...)}
}

func goalsAt(xs ...float64) nav_msgs.Goals {
	return nav_msgs.Goals{Header: std_msgs.Header{FrameID: "map"}, Goals: posesAt(xs...)}
}

func pendingAt(xs ...float64) (statuses []nav2_msgs.WaypointStatus) {
	for i, waypoint := range posesAt(xs...) {
		statuses = append(statuses, nav2_msgs.WaypointStatus{WaypointIndex: uint32(i), WaypointPose: waypoint})
	}
	return statuses
}

func statusesOn(r *robot, key string) (statuses []uint8) {
	for _, waypoint := range get[[]nav2_msgs.WaypointStatus](r, key) {
		statuses = append(statuses, waypoint.WaypointStatus)
	}
	return statuses
}

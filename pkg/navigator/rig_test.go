package navigator_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const ms = time.Millisecond

// How a goal stands, as its caller sees it.
const (
	rejected  int8 = -1
	running   int8 = 0
	succeeded      = action_msgs.GoalStatusStatusSucceeded
	canceled       = action_msgs.GoalStatusStatusCanceled
	aborted        = action_msgs.GoalStatusStatusAborted
)

const (
	plan        = `<ComputePathToPose goal="{goal}" path="{path}" error_code_id="{compute_path_error_code}" error_msg="{compute_path_error_msg}"/>`
	planThrough = `<ComputePathThroughPoses goals="{goals}" path="{path}"/>`
	follow      = `<FollowPath path="{path}" error_code_id="{follow_path_error_code}" error_msg="{follow_path_error_msg}"/>`
	planOnce    = "<Sequence>" + plan + follow + "</Sequence>"
)

type (
	poseGoal  = sentGoal[nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]
	posesGoal = sentGoal[nav2_msgs.NavigateThroughPosesFeedback, nav2_msgs.NavigateThroughPosesResult]
)

// A rig is a navigator and the robot around it, in virtual time.
type rig struct {
	*world
	graph  *inproc.Graph
	node   *ros.Node
	nav    *navigator.Navigator
	config navigator.Config
	files  fstest.MapFS
	logs   *observer.ObservedLogs

	toPose  *caller[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]
	through *caller[nav2_msgs.NavigateThroughPosesGoal, nav2_msgs.NavigateThroughPosesFeedback, nav2_msgs.NavigateThroughPosesResult]
}

// newRig takes parameters as name:=value, and other ROS arguments as they are. It does not yet make the navigator.
func newRig(t testing.TB, d distro.Distro, args ...string) *rig {
	t.Helper()
	l := loop.NewVirtual(time.Unix(1000, 0))
	core, logs := observer.New(zap.InfoLevel)
	r := &rig{graph: inproc.NewGraph(l), files: fstest.MapFS{}, logs: logs}
	words := []string{"--ros-args"}
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			arg = "-p " + arg
		}
		words = append(words, strings.SplitN(arg, " ", 2)...)
	}
	parsed, _, err := ros.ParseArgs(words)
	require.NoError(t, err)
	r.node, err = ros.NewNode(ros.Config{Name: "bt_navigator", Distro: d, Args: parsed, Driver: r.graph, Loop: l, Log: core})
	require.NoError(t, err)
	peer, err := ros.NewNode(ros.Config{Name: "robot", Distro: d, Driver: r.graph, Loop: l, Bare: true})
	require.NoError(t, err)
	r.world = newWorld(t, peer)
	r.config = navigator.Config{Node: r.node, NodeSets: []rosaction.NodeSet{nav2.Register}, Files: btxml.Options{FS: r.files}}
	t.Cleanup(func() {
		if t.Failed() {
			for _, entry := range logs.All() {
				t.Log(entry.Message, entry.ContextMap())
			}
		}
	})
	r.toPose = newCaller(r.world, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose")
	r.through = newCaller(r.world, nav2_msgs.NavigateThroughPosesAction(), "navigate_through_poses")
	return r
}

// active returns a rig whose navigator is ready for goals.
func active(t testing.TB, d distro.Distro, args ...string) *rig {
	t.Helper()
	r := newRig(t, d, args...)
	require.NoError(t, r.start())
	return r
}

func (r *rig) start() (err error) {
	if r.nav, err = navigator.New(r.config); err != nil {
		return err
	}
	err = r.await(r.nav.Start)
	r.loop.RunFor(100 * ms)
	return err
}

func (r *rig) trigger(transition lifecycle.Transition) error {
	return r.await(func(done func(error)) { r.nav.Lifecycle().Trigger(transition, done) })
}

func (r *rig) await(begin func(done func(error))) (err error) {
	finished := false
	begin(func(e error) { err, finished = e, true })
	require.True(r.t, r.loop.Await(time.Minute, func() bool { return finished }))
	return err
}

// tree writes a file with body on line 3 and the file's stem as its ID, and returns its name.
func (r *rig) tree(name, body string) string {
	r.files[name] = &fstest.MapFile{Data: fmt.Appendf(nil, "<root BTCPP_format=\"4\">\n<BehaviorTree ID=%q>\n%s\n</BehaviorTree></root>", strings.TrimSuffix(name, ".xml"), body)}
	return name
}

func (r *rig) navigate(x float64, tree string) *poseGoal { return r.navigateTo(pose("map", x), tree) }

func (r *rig) navigateTo(to geometry_msgs.PoseStamped, tree string) *poseGoal {
	return r.toPose.send(nav2_msgs.NavigateToPoseGoal{Pose: to, BehaviorTree: tree})
}

func (r *rig) navigateThrough(tree string, xs ...float64) *posesGoal {
	var poses []geometry_msgs.PoseStamped
	for _, x := range xs {
		poses = append(poses, pose("map", x))
	}
	return r.through.send(nav2_msgs.NavigateThroughPosesGoal{Poses: nav_msgs.Goals{Goals: poses}, PosesList: poses, BehaviorTree: tree})
}

// stamped returns the pose with a stamp that far ahead of now.
func (r *rig) stamped(p geometry_msgs.PoseStamped, ahead time.Duration) geometry_msgs.PoseStamped {
	p.Header.Stamp = builtin_interfaces.TimeOf(r.loop.Now().Add(ahead))
	return p
}

func (r *rig) delayReplies(service string, delay time.Duration) {
	r.graph.Intercept = func(p inproc.Packet) []time.Duration {
		if p.Kind == inproc.Reply && p.Name == service {
			return []time.Duration{delay}
		}
		return []time.Duration{0}
	}
}

// logged counts the log's messages that contain text.
func (r *rig) logged(text string) int { return r.logs.FilterMessageSnippet(text).Len() }

func eachDistro(t *testing.T, test func(t *testing.T, d distro.Distro)) {
	for _, d := range distro.All() {
		t.Run(d.String(), func(t *testing.T) { test(t, d) })
	}
}

// A caller is a client of one of the navigator's actions.
type caller[G, F, R any] struct {
	world    *world
	goals    *ros.Client[rosidl.SendGoalRequest[G], rosidl.SendGoalResponse]
	results  *ros.Client[rosidl.GetResultRequest, rosidl.GetResultResponse[R]]
	cancels  *ros.Client[action_msgs.CancelGoalRequest, action_msgs.CancelGoalResponse]
	feedback *ros.Subscription
	sent     map[rosidl.GoalID]*sentGoal[F, R]
}

type sentGoal[F, R any] struct {
	status   int8
	result   R
	feedback []F
	cancel   func()
}

func (g *sentGoal[F, R]) latest() F { return g.feedback[len(g.feedback)-1] }

func newCaller[G, F, R any](w *world, action rosidl.Action[G, F, R], name string) *caller[G, F, R] {
	c := &caller[G, F, R]{world: w, sent: map[rosidl.GoalID]*sentGoal[F, R]{}}
	c.goals = must(ros.NewClient(w.peer, action.SendGoal(), name+"/_action/send_goal", nil))
	c.results = must(ros.NewClient(w.peer, action.GetResult(), name+"/_action/get_result", nil))
	c.cancels = must(ros.NewClient(w.peer, action_msgs.CancelGoalService(), name+"/_action/cancel_goal", nil))
	c.feedback = must(ros.Subscribe(w.peer, action.FeedbackMessage(), name+"/_action/feedback", ros.QoS{Depth: 10}, func(m *rosidl.FeedbackMessage[F]) {
		if g := c.sent[m.GoalID]; g != nil {
			g.feedback = append(g.feedback, m.Feedback)
		}
	}))
	return c
}

// send returns once everything that takes no time has happened.
func (c *caller[G, F, R]) send(goal G) *sentGoal[F, R] {
	defer c.world.settle()
	return c.post(goal)
}

func (c *caller[G, F, R]) post(goal G) *sentGoal[F, R] {
	id := c.world.peer.NewUUID()
	g := &sentGoal[F, R]{cancel: func() {
		var request action_msgs.CancelGoalRequest
		request.GoalInfo.GoalID.UUID = id
		must(c.cancels.Call(&request, func(*action_msgs.CancelGoalResponse, error) {}))
		c.world.settle()
	}}
	c.sent[id] = g
	must(c.goals.Call(&rosidl.SendGoalRequest[G]{GoalID: id, Goal: goal}, func(response *rosidl.SendGoalResponse, err error) {
		if !must(response, err).Accepted {
			g.status = rejected
			return
		}
		must(c.results.Call(&rosidl.GetResultRequest{GoalID: id}, func(response *rosidl.GetResultResponse[R], err error) {
			g.status, g.result = must(response, err).Status, response.Result
		}))
	}))
	return g
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

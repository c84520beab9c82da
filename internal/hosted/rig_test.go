package hosted_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/internal/hosted"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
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

type (
	spin = rosaction.ServerGoal[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]
)

// A rig is the real navigator, a stand-in host and Nav2's servers, in virtual time.
type rig struct {
	t       *testing.T
	loop    *loop.Loop
	graph   *inproc.Graph
	robot   *fakenav2.Nav2
	peer    *ros.Node
	nav     *navigator.Navigator
	files   fstest.MapFS
	library map[string]pluginType

	host    *standIn // the latest
	hosts   int
	started *wire.Start
	faults  map[string]func(*plugin) // of Misbehave, by the moment
	events  []string
	spins   []*spin
	ledger  map[rosidl.GoalID]string
}

func manifests(library map[string]pluginType) (all []wire.Manifest) {
	for id, typ := range library {
		all = append(all, wire.Manifest{ID: id, Kind: typ.kind, Ports: typ.ports})
	}
	return all
}

func newRig(t *testing.T, args ...string) *rig {
	t.Helper()
	r := &rig{
		t: t, loop: loop.NewVirtual(time.Unix(1000, 0)), files: fstest.MapFS{}, library: library(),
		faults: map[string]func(*plugin){}, ledger: map[rosidl.GoalID]string{},
	}
	r.graph = inproc.NewGraph(r.loop)
	r.peer = r.newNode("robot")
	r.robot = fakenav2.New(r.peer)
	r.robot.Report = func(words ...any) { r.note(fmt.Sprint(words...)) }
	r.robot.ServePlanner()
	r.robot.ServeController()
	r.robot.Localise()
	r.serveSpin()

	parsed, _, err := ros.ParseArgs(append([]string{
		"--ros-args", "-p", "navigators:=[navigate_to_pose]", "-p", "default_nav_to_pose_bt_xml:=" + r.tree("<AlwaysSuccess/>"),
	}, args...))
	require.NoError(t, err)
	node := fakenav2.Must(ros.NewNode(ros.Config{Name: "bt_navigator", Distro: distro.Jazzy, Args: parsed, Driver: r.graph, Loop: r.loop}))
	plugins := hosted.Described(manifests(r.library)).On(r.startHost)
	r.nav = fakenav2.Must(navigator.New(navigator.Config{Node: node, NodeSets: []rosaction.NodeSet{nav2.Register, registerTakeScan, plugins}, Files: btxml.Options{FS: r.files}}))
	r.nav.Host().SetLedger(r)
	r.nav.Start(func(err error) { require.NoError(t, err) })
	r.loop.RunFor(time.Second)
	return r
}

// takeScan is a Go node that writes a type that the host does not know.
type takeScan struct{ board *bt.Blackboard }

func (t takeScan) Tick() (bt.Status, error) {
	return bt.Success, bt.Set(t.board, "scan", sensor_msgs.LaserScan{})
}

func registerTakeScan(r *bt.Registry, _ *rosaction.Env) error {
	return r.RegisterManifest(bt.Manifest{ID: "TakeScan", Kind: bt.KindAction},
		func(n *bt.Node) (bt.Behavior, error) { return bt.Sync(takeScan{n.Blackboard()}), nil })
}

func (r *rig) serveSpin() {
	fakenav2.Serve(r.robot, nav2_msgs.SpinAction(), "spin", func(g *spin) {
		r.spins = append(r.spins, g)
		r.note("spinning")
	}, nil)
}

func (r *rig) Add(goal rosaction.SentGoal) { r.ledger[goal.ID] = goal.CancelService }
func (r *rig) Remove(id rosidl.GoalID)     { delete(r.ledger, id) }

func (r *rig) note(event string) { r.events = append(r.events, event) }

func (r *rig) count(event string) (n int) {
	for _, e := range r.events {
		if e == event {
			n++
		}
	}
	return n
}

func (r *rig) misbehave(p *plugin, moment string) {
	if fault := r.faults[moment]; fault != nil {
		fault(p)
	}
}

func (r *rig) newNode(name string) *ros.Node {
	return fakenav2.Must(ros.NewNode(ros.Config{Name: name, Distro: distro.Jazzy, Driver: r.graph, Loop: r.loop, Bare: true}))
}

// tree writes a file with body on line 2, and returns its name. Any subtree is called Sub.
func (r *rig) tree(body string, subtree ...string) string {
	name := fmt.Sprintf("tree%d.xml", len(r.files))
	text := "<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\"><BehaviorTree ID=\"Main\">\n" + body + "</BehaviorTree>"
	for _, body := range subtree {
		text += `<BehaviorTree ID="Sub">` + body + "</BehaviorTree>"
	}
	r.files[name] = &fstest.MapFile{Data: []byte(text + "</root>")}
	return name
}

// A trip is a navigation goal, as its caller sees it.
type trip struct {
	id     rosidl.GoalID
	status int8 // 0 until it has ended
	reason string
}

func call[Req, Resp any](r *rig, service rosidl.Service[Req, Resp], name string, request Req, onReply func(*Resp)) {
	client := fakenav2.Must(ros.NewClient(r.peer, service, name, nil))
	fakenav2.Must(client.Call(&request, func(reply *Resp, _ error) { onReply(reply) }))
}

// navigate sends a goal, and lets 100 ms pass.
func (r *rig) navigate(x float64, tree string) *trip {
	trip := r.send(x, tree)
	r.loop.RunFor(100 * ms)
	return trip
}

func (r *rig) send(x float64, tree string) *trip {
	action, trip := nav2_msgs.NavigateToPoseAction(), &trip{id: r.peer.NewUUID()}
	request := rosidl.SendGoalRequest[nav2_msgs.NavigateToPoseGoal]{GoalID: trip.id, Goal: action.Goal.New()}
	request.Goal.BehaviorTree, request.Goal.Pose.Header.FrameID, request.Goal.Pose.Pose.Position.X = tree, "map", x
	call(r, action.SendGoal(), "navigate_to_pose/_action/send_goal", request, func(*rosidl.SendGoalResponse) {
		call(r, action.GetResult(), "navigate_to_pose/_action/get_result", rosidl.GetResultRequest{GoalID: trip.id},
			func(reply *rosidl.GetResultResponse[nav2_msgs.NavigateToPoseResult]) {
				trip.status, trip.reason = reply.Status, reply.Result.ErrorMsg
			})
	})
	return trip
}

// cancel cancels all goals of a server.
func (r *rig) cancel(server string) {
	call(r, action_msgs.CancelGoalService(), server+"/_action/cancel_goal", action_msgs.CancelGoalRequest{}, func(*action_msgs.CancelGoalResponse) {})
}

// at has f run in d. Unlike the end of RunFor, that can be in the middle of a tick that waits.
func (r *rig) at(d time.Duration, f func()) { r.loop.After(d, f) }

func (r *rig) delayRequests(service string, delay time.Duration) {
	r.graph.Intercept = func(p inproc.Packet) []time.Duration {
		if p.Kind == inproc.Request && p.Name == service {
			return []time.Duration{delay}
		}
		return []time.Duration{0}
	}
}

// dropAll silences a server, as its death does.
func dropAll(server string) func(inproc.Packet) []time.Duration {
	return func(p inproc.Packet) []time.Duration {
		if strings.HasPrefix(p.Name, server) {
			return nil
		}
		return []time.Duration{0}
	}
}

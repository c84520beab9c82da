package simulation

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing/fstest"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/declared"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const navigatorName = "bt_navigator"

// A world is one run: the navigator and everything around it.
type world struct {
	dice
	uuids  io.Reader
	loop   *loop.Loop
	began  time.Time
	graph  *inproc.Graph
	distro distro.Distro
	period time.Duration // bt_loop_duration

	node      *ros.Node
	navigator *navigator.Navigator
	exiting   bool
	exited    bool
	managing  bool // a series of lifecycle transitions is under way
	files     fstest.MapFS
	signals   [2]bool // what the Signal nodes read
	declared  bool    // the nodes of declaredNodes are loaded
	builtIn   bool    // the default trees are the navigator's own
	routes    map[treeChoice]bool
	trip      *trip // nil unless one is under way

	network  *network
	robot    *robot
	servers  []*server
	operator *operator
	judge    *judge

	tracing   bool
	trace     strings.Builder
	tally     Tally
	violation *Violation
}

func newWorld(seed uint64, tracing bool) *world {
	w := &world{began: time.Unix(1000, 0), files: fstest.MapFS{}, routes: map[treeChoice]bool{}, tracing: tracing, tally: Tally{}}
	w.dice, w.uuids = newDice(seed)
	w.loop = loop.NewVirtual(w.began)
	w.graph = inproc.NewGraph(w.loop)
	return w
}

func (w *world) build() {
	w.distro = pick(w.dice, distro.All()...)
	w.period = pick(w.dice, 10*ms, 20*ms, 50*ms, 50*ms, 100*ms, 100*ms)
	w.declared, w.builtIn = w.chance(0.3), w.chance(0.05)
	w.judge = newJudge(w)
	w.network = newNetwork(w)
	w.robot = newRobot(w)
	w.servers = nav2Servers(w)
	w.operator = newOperator(w)

	config := w.nodeConfig(navigatorName)
	config.Args.Overrides = w.parameters()
	if w.tracing {
		config.Log = ros.NewConsoleLog(logWriter{w})
	}
	nodeSets := []rosaction.NodeSet{nav2.Register, w.registerNodes}
	if w.declared {
		nodeSets = append(nodeSets, declared.LoadWith(nil, declaredNodes))
	}
	w.node = must(ros.NewNode(config))
	w.navigator = must(navigator.New(navigator.Config{
		Node:     w.node,
		NodeSets: nodeSets,
		Files:    btxml.Options{FS: w.files},
		Watchers: []navigator.WatcherFactory{w.judge.watch},
	}))
	w.activate()
}

func (w *world) parameters() (overrides []param.Override) {
	set := func(name string, value param.Value) {
		overrides = append(overrides, param.Override{Nodes: "/**", Name: name, Value: value})
	}
	set("bt_loop_duration", param.Of(w.period.Milliseconds()))
	set("use_sim_time", param.Of(w.robot.simulated))
	set("bond_heartbeat_period", param.Of(pick(w.dice, 0.0, 0, 0, 0.25)))
	set("allow_tree_preemption", param.Of(w.chance(0.7)))
	set("always_reload_bt_xml", param.Of(w.chance(0.1)))
	if w.distro >= distro.Lyrical {
		set("allow_navigator_preemption", param.Of(w.chance(0.5)))
	}
	isRoute := w.builtIn || w.chance(0.25)
	w.routes[treeChoice{toPose, ""}], w.routes[treeChoice{throughPoses, ""}] = isRoute, w.builtIn
	if !w.builtIn {
		const name = "default_to_pose.xml"
		if isRoute {
			w.writeRoute(toPose, name)
		} else {
			w.writeTree(toPose, name)
		}
		set("default_nav_to_pose_bt_xml", param.Of(name))
		set("default_nav_through_poses_bt_xml", param.Of(w.saveTree("default_through_poses.xml", "<Spin/>", "")))
	}
	w.note("%v, a tick every %v, simulated clock: %v", w.distro, w.period, w.robot.simulated)
	return overrides
}

func (w *world) nodeConfig(name string) ros.Config {
	return ros.Config{Name: name, Distro: w.distro, Driver: w.graph, Loop: w.loop, Random: w.uuids, Bare: true}
}

func (w *world) newNode(name string) *ros.Node { return must(ros.NewNode(w.nodeConfig(name))) }

// await runs the world until done holds, an invariant breaks or the time is up, and returns done.
func (w *world) await(limit time.Duration, done func() bool) bool {
	w.loop.Await(limit, func() bool { return w.violation != nil || done() })
	return done()
}

func (w *world) pass(d time.Duration) { w.await(d, func() bool { return false }) }

// note adds a line to the trace. Formatting must not roll the dice or change anything.
func (w *world) note(format string, args ...any) {
	if w.tracing && w.violation == nil {
		fmt.Fprintf(&w.trace, "%10.6f  %s\n", w.loop.Now().Sub(w.began).Seconds(), fmt.Sprintf(format, args...))
	}
}

func (w *world) violate(invariant Invariant, format string, args ...any) {
	if w.violation == nil {
		violation := &Violation{invariant, fmt.Sprintf(format, args...)}
		w.note("VIOLATED %v", violation)
		w.violation = violation
	}
}

// logWriter puts the navigator's log in the trace.
type logWriter struct{ *world }

func (l logWriter) Write(entry []byte) (int, error) {
	_, text, _ := strings.Cut(string(entry), "]: ")
	text, _, _ = strings.Cut(text, "\n") // a stack would differ from run to run
	l.note("navigator: %s", text)
	return len(entry), nil
}

// must and check are for what only a mistake in the simulation can make fail.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}

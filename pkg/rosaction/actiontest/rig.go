// Package actiontest tests tree nodes against scripted ROS servers, in virtual
// time and with no ROS install.
package actiontest

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// runLimit is the robot time after which Run takes a tree for stuck.
const runLimit = 10 * time.Minute

// A Rig is a ROS graph of two nodes on a virtual loop. Its methods fail the test on any error.
type Rig struct {
	Loop       *loop.Loop
	Graph      *inproc.Graph
	Node       *ros.Node // the one that trees use
	Peer       *ros.Node // the rest of the robot: for mock servers and topics
	Host       *rosaction.Host
	Env        *rosaction.Env
	Registry   *bt.Registry
	Blackboard *bt.Blackboard

	t testing.TB
}

// New returns a Rig that knows the built-in nodes and the given sets.
func New(t testing.TB, d distro.Distro, sets ...rosaction.NodeSet) *Rig {
	t.Helper()
	l := loop.NewVirtual(time.Unix(1_700_000_000, 0))
	rig := &Rig{Loop: l, Graph: inproc.NewGraph(l), Registry: bt.NewRegistry(), Blackboard: bt.NewBlackboard(), t: t}
	rig.Host = rosaction.NewHost(rosaction.HostConfig{Distro: d, Connect: func() (*ros.Node, error) { return rig.Node, nil }})
	rig.Env = rig.Host.Env
	rig.Node, rig.Peer = rig.NewNode("tree"), rig.NewNode("peer")
	t.Cleanup(func() { require.NoError(t, rig.Host.Close()) })
	for _, register := range sets {
		require.NoError(t, register(rig.Registry, rig.Env))
	}
	return rig
}

// NewNode adds a ROS node to the graph.
func (rig *Rig) NewNode(name string) *ros.Node {
	rig.t.Helper()
	node, err := ros.NewNode(ros.Config{Name: name, Distro: rig.Env.Distro(), Driver: rig.Graph, Loop: rig.Loop, Bare: true})
	require.NoError(rig.t, err)
	return node
}

// Load builds a tree from a whole document, or from just the XML of its top node.
func (rig *Rig) Load(xml string) *bt.Tree {
	rig.t.Helper()
	tree, err := rig.TryLoad(xml)
	require.NoError(rig.t, err)
	return tree
}

// TryLoad is Load for a tree that may be refused.
func (rig *Rig) TryLoad(xml string) (*bt.Tree, error) {
	if !strings.Contains(xml, "<root") {
		xml = `<root><BehaviorTree ID="Main">` + xml + `</BehaviorTree></root>`
	}
	format := bt.Format4
	if rig.Env.Distro() == distro.Humble {
		format = bt.Format3
	}
	tree, err := rig.Registry.LoadText(xml, bt.Options{Blackboard: rig.Blackboard, Clock: rig.Node.Clock(), DefaultFormat: format})
	if err != nil {
		return nil, err
	}
	rig.t.Cleanup(tree.Close)
	rig.Loop.RunFor(0)
	return tree, nil
}

// Tick delivers what is under way, ticks the tree once, and lets one tick period pass.
func (rig *Rig) Tick(tree *bt.Tree) bt.Status {
	rig.t.Helper()
	status, err := rig.TryTick(tree)
	require.NoError(rig.t, err)
	return status
}

// TryTick is Tick for a tree that may fault.
func (rig *Rig) TryTick(tree *bt.Tree) (status bt.Status, err error) {
	rig.Loop.RunFor(0)
	// A tick is a task, as in the navigator, so no goal is sent while it awaits a reply.
	tick := rig.Loop.NewTask(func() { status, err = tree.Tick() })
	tick.Reset(0)
	rig.Loop.Await(runLimit, func() bool { return !tick.Armed() })
	rig.Loop.RunFor(rig.Env.Settings().LoopDuration)
	return status, err
}

// TickFor ticks the tree until it ends or d has passed, and returns its last status.
func (rig *Rig) TickFor(tree *bt.Tree, d time.Duration) bt.Status {
	rig.t.Helper()
	for end := rig.Loop.Now().Add(d); ; {
		if status := rig.Tick(tree); status != bt.Running || !rig.Loop.Now().Before(end) {
			return status
		}
	}
}

// Run ticks the tree until it ends.
func (rig *Rig) Run(tree *bt.Tree) bt.Status {
	rig.t.Helper()
	status := rig.TickFor(tree, runLimit)
	require.NotEqual(rig.t, bt.Running, status, "the tree is still running after %v", runLimit)
	return status
}

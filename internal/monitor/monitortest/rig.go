// Package monitortest runs trees in virtual time, for the tests of what watches them.
package monitortest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// Period is the time between ticks.
const Period = 10 * time.Millisecond

// Flicker is a tree that never ends, and has transitions in every tick.
const Flicker = `<ReactiveFallback><Fail why="not yet"/><Sleep msec="100000000"/></ReactiveFallback>`

// A Rig has Nav2's nodes, a spin server, and the node <Fail why="reason"/>.
type Rig struct {
	*actiontest.Rig
	Runner *runner.Runner
	Spin   *actiontest.Server[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]

	t     testing.TB
	goals byte
}

type fail struct {
	Why  bt.In[string] `port:"why"`
	node *bt.Node
}

func (f *fail) Tick() (bt.Status, error) {
	why, err := f.Why.Get()
	return f.node.Fail(errors.New(why)), err
}

// New returns a Rig with no watcher.
func New(t testing.TB) *Rig {
	rig := &Rig{Rig: actiontest.New(t, distro.Jazzy, nav2.Register), t: t}
	require.NoError(t, bt.RegisterAction(rig.Registry, "Fail", "", func(n *bt.Node) (*fail, error) { return &fail{node: n}, nil }))
	rig.Runner = runner.New(runner.Config{Loop: rig.Loop, Period: Period})
	rig.Spin = actiontest.Serve(rig.Rig, nav2_msgs.SpinAction(), "spin", nil)
	return rig
}

// NextRun returns a run of the tree for a new goal. The first goal's ID starts with 01.
func (rig *Rig) NextRun(tree *bt.Tree) runner.Run {
	rig.goals++
	return runner.Run{Tree: tree, Navigator: "navigate_to_pose", GoalID: [16]byte{rig.goals}, Goal: fmt.Sprintf("to room %d", rig.goals)}
}

// Start runs the tree for a new goal, and lets a second pass.
func (rig *Rig) Start(tree *bt.Tree) {
	rig.Runner.Start(rig.NextRun(tree), func(runner.Outcome) {})
	rig.Loop.RunFor(time.Second)
}

// Cancel cancels the run, and lets a second pass.
func (rig *Rig) Cancel() {
	rig.Runner.Stop(runner.Canceled, nil)
	rig.Loop.RunFor(time.Second)
}

// Thousand is a tree of 1,000 nodes that never ends. Nearly all of them change in every tick.
func Thousand() string {
	leaves := strings.Repeat(`<AlwaysSuccess name="CheckOneOfMany"/>`, 8)
	checks := strings.Repeat(`<Sequence>`+leaves+`</Sequence>`, 10)
	groups := strings.Repeat(`<Sequence name="Group">`+checks+`</Sequence>`, 10)
	rest := strings.Repeat(`<AlwaysSuccess/>`, 87)
	return `<ReactiveSequence>` + groups + `<Sequence>` + rest + `</Sequence><Sleep msec="100000000"/></ReactiveSequence>`
}

// Restless is a tree that never ends, and in which no tick is like the one before.
const Restless = `<Sequence><Script code="n := 0; why := ''"/><ReactiveFallback><Fail why="{why}" _post="n += 1; why := 'try ' .. n"/>` +
	`<Sleep msec="100000000"/></ReactiveFallback></Sequence>`

// Busy is like Restless, with that many more leaves that change in every tick. It fails, at its leaf Decider, in its 300th tick.
func Busy(leaves int) string {
	return `<Sequence><Script code="n := 0; why := ''"/><ReactiveSequence>` + strings.Repeat(`<AlwaysSuccess/>`, leaves) +
		`<ForceSuccess><Fail why="{why}" _post="n += 1; why := 'try ' .. n"/></ForceSuccess>` +
		`<ScriptCondition name="Decider" code="n &lt; 300"/><Sleep msec="100000000"/></ReactiveSequence></Sequence>`
}

// FreePorts returns the first of that many consecutive ports that were free on loopback a moment ago.
// They lie below the range that the system hands out by itself.
func FreePorts(t testing.TB, count int) int {
	for range 100 {
		first := 20000 + rand.IntN(10000)
		if areFree(first, count) {
			return first
		}
	}
	t.Fatal("found no free ports")
	return 0
}

func areFree(first, count int) bool {
	for port := first; port < first+count; port++ {
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		if err != nil {
			return false
		}
		listener.Close()
	}
	return true
}

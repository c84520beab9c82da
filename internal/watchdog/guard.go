package watchdog

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

const (
	// stallLimit is how long the loop may go without a turn while a goal is listed.
	stallLimit = 2 * time.Second
	// heartbeat is how often the timer is put back. It is set that much further, so
	// that the watchdog never wakes for a stall which the Guard will not notice too.
	heartbeat = 200 * time.Millisecond
)

// Config says what a Guard looks after.
type Config struct {
	Node    *ros.Node
	Host    *rosaction.Host
	Enclave string
	Getenv  func(name string) string
}

// A Guard is the navigator's side of the watchdog. The zero Guard does nothing until Start.
type Guard struct {
	config     Config
	loop       *loop.Loop
	log        *zap.Logger
	link       link
	supervisor *supervisor

	slots     []rosidl.GoalID // zero where free
	listed    int
	file      *os.File // the ledger's copy on disk, or nil
	path      string
	unwritten ros.Throttle

	idle               *loop.Timer // gives a loop with nothing to do its turns
	lastTurn, lastBeat time.Time

	tree    *bt.Tree
	ticking *uint32
	unmap   func() error
}

// Start starts the watchdog, and adopts the goals that dead processes have left. Call it before any goal is sent.
// Only the first call counts, so it may be made from the Host's Connect, which an adoption calls.
func (g *Guard) Start(config Config) error {
	if g.supervisor != nil {
		return nil
	}
	link, lifeline, err := newLink()
	if err == nil {
		g.ticking, g.unmap, err = link.mapTicking()
	}
	if err != nil {
		return fmt.Errorf("start the watchdog: %w", err)
	}
	node := config.Node
	g.config, g.loop, g.log, g.link = config, node.Loop(), node.Logger(), link
	g.idle = g.loop.NewTimer(func() {})
	folder, err := ledgerFolder(config.Getenv, node.Namespace())
	if err == nil {
		g.file, g.path, err = createLedger(folder)
	}
	g.warnIfUnwritten(err)
	g.supervisor = supervise(link, lifeline, g.log, orders{
		Args: os.Args, Distro: node.Distro(), Name: node.Name(), Namespace: node.Namespace(), Enclave: config.Enclave, Ledger: g.path,
	})
	config.Host.SetLedger(g)
	g.loop.OnTurn(func() { g.turn(nil) })
	takeAbandoned(folder, g.adopt)
	return nil
}

func (g *Guard) adopt(goals []rosaction.SentGoal) {
	for _, goal := range goals {
		g.log.Warn("Cancelling a goal that an earlier process left on " + goal.Server)
		if err := g.config.Host.Adopt(goal); err != nil {
			g.log.Error("Cannot cancel it", zap.Error(err))
		}
	}
}

// Stop follows Host.Close. If the robot may still be moving it says so, and leaves the watchdog to go on trying.
func (g *Guard) Stop() error {
	if g.supervisor == nil {
		return nil
	}
	notStopped := g.config.Host.NotStopped()
	g.loop.OnTurn(nil)
	g.idle.Stop()
	g.follow(nil)
	g.supervisor.stop(notStopped != nil)
	errs := []error{notStopped, g.unmap()}
	for _, file := range g.link.files() {
		errs = append(errs, file.Close())
	}
	if g.file != nil {
		if notStopped == nil {
			_ = os.Remove(g.path) // if it stays, the next process cancels goals that are over
		}
		g.file.Close()
	}
	return errors.Join(errs...)
}

// Add implements rosaction.Ledger.
func (g *Guard) Add(goal rosaction.SentGoal) {
	i := slices.Index(g.slots, rosidl.GoalID{})
	if i < 0 {
		i, g.slots = len(g.slots), append(g.slots, rosidl.GoalID{})
	}
	g.slots[i] = goal.ID
	g.write(i, encodeSlot(goal))
	if g.listed++; g.listed == 1 {
		g.lastTurn = g.loop.Now()
		g.beat()
	}
}

// Remove implements rosaction.Ledger.
func (g *Guard) Remove(id rosidl.GoalID) {
	i := slices.Index(g.slots, id)
	if i < 0 {
		return
	}
	g.slots[i] = rosidl.GoalID{}
	g.write(i, []byte{0}) // slot.Used
	if g.listed--; g.listed == 0 {
		g.link.setTimer(0)
		g.idle.Stop()
	}
}

// write does not wait for the disk: the page cache outlives the process, and that is all it takes.
func (g *Guard) write(slot int, data []byte) {
	at := int64(slot) * slotSize
	_, err := g.link.ledger.WriteAt(data, at)
	if g.file != nil {
		_, onDisk := g.file.WriteAt(data, at)
		err = errors.Join(err, onDisk)
	}
	g.warnIfUnwritten(err)
}

func (g *Guard) warnIfUnwritten(err error) {
	if err != nil {
		g.unwritten.Warn(g.config.Node, "Cannot keep the goals on disk, so nothing will cancel them if this process and its watchdog die at once", err)
	}
}

func (g *Guard) beat() {
	g.lastBeat = g.lastTurn
	g.link.setTimer(stallLimit + heartbeat)
	g.idle.Reset(2 * heartbeat)
}

// turn comes before anything else can act on what the watchdog did during a stall. ticked is the tree, after its tick.
func (g *Guard) turn(ticked *bt.Tree) {
	if g.listed == 0 {
		return
	}
	now := g.loop.Now()
	if gap := now.Sub(g.lastTurn); gap >= stallLimit {
		culprit := g.link.tickingNode()
		if ticked != nil {
			slowest, _ := ticked.Slowest()
			culprit = describe(slowest)
		}
		reason := fmt.Errorf("the navigator stalled for %v%s", gap.Round(100*time.Millisecond), during(culprit))
		g.log.Error("Giving up every goal", zap.Error(reason))
		g.config.Host.Abort(reason)
	}
	if g.lastTurn = now; now.Sub(g.lastBeat) >= heartbeat {
		g.beat()
	}
}

func describe(n *bt.Node) string {
	if n == nil {
		return ""
	}
	return diag.Printable(runner.Describe(n))
}

func during(node string) string {
	if node == "" {
		return ", between ticks"
	}
	return ", in " + node
}

// RunStarted implements runner.Watcher.
func (g *Guard) RunStarted(run runner.Run) {
	if g.supervisor == nil || run.Tree == g.tree {
		return
	}
	var lines []byte
	for _, n := range run.Tree.Nodes() {
		if n.Timed() {
			lines = append(lines, describe(n)...)
		}
		lines = append(lines, '\n')
	}
	_, _ = g.link.nodes.WriteAt(lines, uidSize) // they only serve the log
	g.follow(run.Tree)
}

func (g *Guard) follow(tree *bt.Tree) {
	if g.tree != nil {
		g.tree.ShowTicking(nil)
	}
	if g.tree = tree; tree != nil {
		tree.ShowTicking(g.ticking)
	}
}

// Ticked implements runner.Watcher.
func (g *Guard) Ticked() {
	if g.tree != nil {
		*g.ticking = 0 // a panic leaves its node there
	}
	g.turn(g.tree)
}

// RunEnded implements runner.Watcher.
func (g *Guard) RunEnded(runner.Outcome) {}

package bt

import (
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// ErrClosed is the error of ticking a tree after [Tree.Close].
var ErrClosed = errors.New("the tree is closed")

// Clock tells the time to Sleep, Delay, Timeout and [Node.Now].
type Clock interface {
	Now() time.Time
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

// Tree is a built tree. It belongs to one goroutine, and its methods must not be called from its nodes or observers.
type Tree struct {
	fault       *Fault // on its way up, until Tick or Halt returns it
	observers   []*observer
	observed    bool // there are some
	halting     bool
	closed      bool
	failed      bool // the last tick
	loopBudget  int
	wakes       atomic.Uint32 // calls of Node.Wake
	alarm       time.Duration // 0 if none
	timing      timing
	shownUID    *uint32
	ticks, runs uint64 // of the tree, and of all its nodes
	halts       int    // nodes whose Halt or OnHalted is on the stack
	paused      bool
	pausedAt    time.Time
	pausedFor   time.Duration // in all

	nodes       []*Node
	dialect     *dialect
	registry    *Registry
	clock       Clock
	wake        func()
	document    *btxml.Document
	blackboard  *Blackboard
	shared      []*entry      // the entries of the root blackboard that it holds on to
	subtrees    []snapshot    // their blackboards, as loaded
	blackboards []*Blackboard // the root and those of the subtrees
	steadiness  *steadiness   // nil unless it is tracked
	provenance  *provenance   // nil until it serves a goal
}

type observer struct {
	changed func(n *Node, from, to Status)
}

// Tick ticks the root once. After a result other than [Running], the next tick starts the tree again.
// The error is a [*Fault], after which the caller must [Tree.Halt]: other nodes may still be running.
func (t *Tree) Tick() (status Status, err error) {
	if t.closed {
		return Idle, ErrClosed
	}
	defer func() {
		if value := recover(); value != nil {
			status, err = Idle, t.unwind(value)
		}
		t.fault = nil
	}()
	if t.paused {
		t.resume()
	}
	t.failed, t.loopBudget, t.alarm, t.timing = false, loopBudget, 0, timing{}
	t.ticks++
	t.steadiness.beginTick()
	root := t.Root()
	if status, err = root.Tick(); status.Completed() {
		t.failed = status == Failure
		root.Reset()
	}
	if t.provenance != nil && err == nil {
		return t.provenance.afterTick(status)
	}
	return status, err
}

// unwind blames a panic on the deepest node that was being ticked.
func (t *Tree) unwind(value any) *Fault {
	if t.provenance != nil {
		t.provenance.current = nil
	}
	culprit := t.Root()
	for _, n := range t.nodes {
		if n.ticking {
			culprit, n.ticking = n, false
		}
	}
	return culprit.panicked(value)
}

// Halt interrupts every running node and leaves all of them idle. It does so even if a node faults
// on the way, and then returns the first [*Fault].
func (t *Tree) Halt() error {
	if t.closed {
		return nil
	}
	t.halting = true
	// A node can be running under one that is not, so halting the root is not enough.
	for _, n := range t.nodes {
		n.ticking = false
		if err := n.guard(func() error { n.halt(); return nil }); err != nil {
			n.raise(err) //nolint:errcheck // returned below
		}
	}
	return t.endHalting()
}

// endHalting returns the first fault of the halts, if any.
func (t *Tree) endHalting() error {
	fault := t.fault
	t.fault, t.halting = nil, false
	if fault == nil {
		return nil
	}
	return fault
}

// Reset makes the tree as it was when loaded: it halts it, empties the blackboards of its subtrees, and calls every
// [Resetter]. The root blackboard is the caller's to reset. Call [Tree.Halt] first to learn of a fault in halting.
func (t *Tree) Reset() {
	if t.closed {
		return
	}
	_ = t.Halt()
	t.failed = false
	for _, subtree := range t.subtrees {
		subtree.restore()
	}
	for _, n := range t.nodes {
		n.forget()
	}
}

// ForgetWork resets the children of a control node, and calls every [Resetter] below it: they are to start on something new.
func (n *Node) ForgetWork() {
	n.DropWork()
	for _, below := range n.below() {
		below.forget()
	}
}

func (n *Node) below() []*Node { return n.tree.nodes[n.uid:][:n.plan.size-1] }

func (n *Node) forget() {
	n.hasReason = false
	if r, ok := n.behavior.(Resetter); ok {
		r.Reset()
	}
}

// Close halts the tree and calls every [Closer]. From then on the types that only this tree gave to keys
// do not bind other trees. Closing twice does nothing.
func (t *Tree) Close() {
	if t.closed {
		return
	}
	_ = t.Halt()
	t.closeNodes()
	if t.blackboard.provenance == t.provenance {
		t.blackboard.provenance = nil
	}
	for _, e := range t.shared {
		e.trees--
		e.released = e.trees == 0
	}
}

func (t *Tree) closeNodes() {
	t.closed = true
	for _, n := range slices.Backward(t.nodes) {
		// One node's panic must not keep the others from releasing what they hold.
		_ = n.guard(func() error { return closeNode(n.behavior) })
	}
}

func closeNode(node any) error {
	switch c := node.(type) {
	case Closer:
		c.Close()
	case io.Closer:
		return c.Close()
	}
	return nil
}

// Root returns the top node.
func (t *Tree) Root() *Node { return t.nodes[0] }

// Nodes returns every node, in the order of their UIDs. The caller must not change it.
func (t *Tree) Nodes() []*Node { return t.nodes }

// Blackboard returns the root blackboard.
func (t *Tree) Blackboard() *Blackboard { return t.blackboard }

// Document returns what the tree was built from.
func (t *Tree) Document() *btxml.Document { return t.document }

// Format returns the format that the document was read as.
func (t *Tree) Format() Format { return t.dialect.format }

// Observe calls changed, during ticks and halts, each time a node's status changes, until stop is called.
// It must be quick and must not tick or halt anything.
func (t *Tree) Observe(changed func(n *Node, from, to Status)) (stop func()) {
	o := &observer{changed}
	t.observers, t.observed = append(t.observers, o), true
	return func() {
		// A new slice, since a notification may be walking the old one.
		t.observers = slices.DeleteFunc(slices.Clone(t.observers), func(other *observer) bool { return other == o })
		t.observed = len(t.observers) > 0
	}
}

// Decider returns the node that decided the failure of the last tick, or nil if that did not fail.
// It follows the child that failed last down from the root, and stops early at a node that has a [Node.Reason].
func (t *Tree) Decider() *Node {
	if !t.failed {
		return nil
	}
	n := t.Root()
	for n.failedChild != 0 && !n.hasReason {
		n = t.nodes[n.failedChild-1]
	}
	return n
}

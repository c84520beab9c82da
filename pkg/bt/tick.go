package bt

import (
	"errors"
	"fmt"
)

// Tick ticks a child. It is for control nodes, which must return an error from it at once; others tick the [Tree].
func (n *Node) Tick() (Status, error) {
	t := n.tree
	if t.fault != nil {
		return Idle, t.fault
	}
	if n.status != Running {
		t.runs++
		n.failedChild, n.hasReason, n.run = 0, false, t.runs
	}
	n.ticking = true
	status, err := n.ticker.Tick()
	if err != nil || t.fault != nil || !n.results.has(status) {
		return Idle, n.faulted(status, err)
	}
	if status != Skipped {
		n.SetStatus(status)
	}
	if status == Failure && n.parent != nil {
		n.parent.failedChild = n.uid
	}
	if child := n.only; child != nil && child.status.Completed() {
		child.SetStatus(Idle)
	}
	n.ticking = false
	return status, nil
}

func (n *Node) faulted(status Status, err error) error {
	n.ticking = false
	if status == Running && n.results.has(Running) {
		n.SetStatus(Running) // it has begun something, so the halt that follows a fault must reach it
	}
	switch {
	case err != nil:
	case status == Running:
		err = errors.New("a synchronous action returned RUNNING")
	default:
		err = fmt.Errorf("it returned %v", status)
	}
	return n.raise(err)
}

// SetStatus changes the node's status before its tick returns. A control node sets [Running] before it ticks
// children, so that observers see the changes in order.
func (n *Node) SetStatus(status Status) {
	if n.tree.observed {
		n.notify(status)
	} else {
		n.status = status
	}
}

// notify is apart from SetStatus, as reset is from Reset, so that the compiler inlines the common case.
func (n *Node) notify(to Status) {
	if from := n.status; from != to {
		n.status = to
		for _, o := range n.tree.observers {
			o.changed(n, from, to)
		}
	}
}

// Reset makes a child idle, and halts it first if it is running.
// If that goes wrong, the fault ends the tick as soon as the caller returns or ticks a child.
func (n *Node) Reset() {
	if n.status == Running || n.tree.observed {
		n.reset()
	} else {
		n.status = Idle
	}
}

func (n *Node) reset() {
	switch t := n.tree; {
	case n.status != Running:
		n.SetStatus(Idle)
	case t.fault == nil || t.halting:
		n.halt()
	}
}

// ResetChildren resets every child, in order.
func (n *Node) ResetChildren() {
	for _, child := range n.children {
		child.Reset()
	}
}

// halt interrupts the node. Whatever its own code does, its children are halted and it ends up idle.
func (n *Node) halt() {
	wasRunning := n.status == Running
	n.tree.halts++
	err := n.guard(n.interrupt)
	n.tree.halts--
	n.interrupted = false
	if err != nil {
		n.raise(err) //nolint:errcheck // Tree.Tick or Tree.Halt returns it
	}
	n.ResetChildren()
	n.SetStatus(Idle)
	if wasRunning && n.conditions() != nil && n.tree.fault == nil {
		if err := n.conditions().run(onHalted); err != nil {
			n.raise(err) //nolint:errcheck // as above
		}
	}
}

// Halting reports whether the node is ticked from within a halt, as the clean-up of a TryCatch is. It gets no other tick.
func (n *Node) Halting() bool { return n.tree.halts > 0 }

func (n *Node) interrupt() error {
	t := n.trace
	if t != nil && !t.halting {
		t.halting = true
		defer func() { t.halting = false }()
	}
	switch {
	case n.interrupted, t != nil && t.waiting: // it has not started
	case n.style == asControl:
		n.behavior.(Control).Halt()
	case n.style == asStateful && n.status == Running:
		n.behavior.(Stateful).OnHalted()
	}
	return nil
}

// brokenTicker stands in for a node that loads but cannot run.
type brokenTicker struct{ err error }

func (b brokenTicker) Tick() (Status, error) { return Idle, b.err }

package bt

import "time"

// Reading the clock costs more than ticking a built-in node, so only code that might be slow is timed: the nodes that
// are not built in. The time of the others counts for the nearest timed node above them, and the root is always timed.

// fewNodes is how many built-in nodes take no time to speak of.
const fewNodes = 16

type timing struct {
	slowest  *Node
	longest  time.Duration
	children time.Duration // spent so far below the node that is being ticked

	read       time.Time // the latest reading of the clock
	runsAtRead uint64
}

// timedTicker measures the time that a node takes, without that of the timed nodes below it.
type timedTicker struct {
	node  *Node
	inner Ticker
	clock Clock
	// amidBuiltins says that only built-in nodes can have run between the latest reading and this node's start.
	amidBuiltins bool
}

func (n *Node) timeWith(clock Clock) {
	if n.Timed() {
		n.ticker = &timedTicker{node: n, inner: n.ticker, clock: clock, amidBuiltins: n.hasBuiltinParent()}
	}
}

// Timed reports whether [Tree.Slowest] and [Tree.ShowTicking] can name the node. Those are the root, each node that is
// not built in, and the children of such a node, so that the clock is read whenever its code is left.
func (n *Node) Timed() bool { return !n.plan.Manifest.Builtin || !n.hasBuiltinParent() }

func (n *Node) hasBuiltinParent() bool { return n.parent != nil && n.parent.plan.Manifest.Builtin }

func (m *timedTicker) Tick() (Status, error) {
	t := m.node.tree
	if !m.amidBuiltins || t.runs-t.timing.runsAtRead > fewNodes {
		m.readClock()
	}
	siblings, start := t.timing.children, t.timing.read
	t.timing.children = 0
	outer := t.showTicking(uint32(m.node.uid))
	status, err := m.inner.Tick()
	t.showTicking(outer)
	m.readClock()
	total := t.timing.read.Sub(start)
	if own := total - t.timing.children; t.timing.slowest == nil || own > t.timing.longest {
		t.timing.slowest, t.timing.longest = m.node, own
	}
	t.timing.children = siblings + total
	return status, err
}

func (m *timedTicker) readClock() {
	t := m.node.tree
	t.timing.read, t.timing.runsAtRead = m.clock.Now(), t.runs
}

// Slowest returns the node that took the most time of its own in the last tick. The time of built-in
// nodes may count for a node above them. It returns nil without [Options.TimeNodes].
func (t *Tree) Slowest() (*Node, time.Duration) { return t.timing.slowest, t.timing.longest }

// ShowTicking keeps the UID of the timed node that is being ticked in *uid, for another process to read
// should the tick never end. It needs [Options.TimeNodes]. nil turns it off.
func (t *Tree) ShowTicking(uid *uint32) { t.shownUID = uid }

func (t *Tree) showTicking(uid uint32) (before uint32) {
	if t.shownUID != nil {
		before, *t.shownUID = *t.shownUID, uid
	}
	return before
}

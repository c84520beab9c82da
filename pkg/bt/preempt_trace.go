package bt

import (
	"iter"
	"slices"
)

// A trace follows one node's ticks, reads and writes. It wraps the node's ticker,
// so that a tree that serves no goals pays nothing for it.
type trace struct {
	*provenance
	node  *Node
	inner Ticker
	pass
	early Status // its result, if it ended before the tree read its goal and has not run since
	*dataflow
}

// A dataflow is what a node reads and writes. It is apart from the trace, since most ticks have no use for it.
type dataflow struct {
	inputs, outputs []*entry
	earlyWrites     []earlyWrite
}

// A pass is what a node has done since the tree last started.
type pass struct {
	stamp           generation // the oldest that it has read since it started
	tickedFor       generation
	started, ticked uint64 // in provenance.steps
	result          Status
	newGoal         bool // this tick is its first for the present goal, and it was not idle
	waiting         bool // it is RUNNING, but has not started
	replay          bool // its next tick repeats early
}

// A restamp is an outdated entry that was written in this tick, and the stamp that it had.
type restamp struct {
	entry *entry
	was   generation
}

func newProvenance(tree *Tree) *provenance {
	p := &provenance{tree: tree, traces: make([]trace, len(tree.nodes)), replaced: map[*entry]bool{}}
	p.atStart, p.makers = map[*entry]entry{}, map[*entry][]*trace{}
	dataflows := make([]dataflow, len(tree.nodes))
	for i, n := range tree.nodes {
		t := &p.traces[i]
		*t = trace{provenance: p, node: n, inner: n.ticker, dataflow: &dataflows[i]}
		n.trace, n.ticker = t, t
		n.plan.eachAccess(func(s *slot, access Access) {
			if access.Read {
				t.inputs = append(t.inputs, s.entry)
			}
			if access.Write {
				t.outputs = append(t.outputs, s.entry)
			}
		})
		for _, e := range t.inputs {
			t.indexInput(e)
		}
	}
	return p
}

func (t *trace) indexInput(e *entry) {
	if len(t.outputs) > 0 {
		t.makers[e] = append(t.makers[e], t)
	}
}

func (t *trace) Tick() (Status, error) {
	n := t.node
	t.steps++
	t.ticked, t.newGoal = t.steps, false
	if t.tickedFor != t.generation {
		t.tickedFor, t.newGoal = t.generation, n.status != Idle
		t.unchecked = t.base != t.generation // it may resume work that it was halted in
	}
	if t.replay {
		return t.repeatResult(), nil
	}
	var unconfirmed generation
	switch {
	case n.status == Idle, n.status != Running && !n.keepsResult:
		t.start()
	case t.isOutdated() && len(n.children) > 0:
		unconfirmed, t.stamp = t.stamp, 0 // a control node is up to date if it reads again
	}
	outer, freshened := t.current, len(t.freshened)
	t.current = t
	status, err := t.inner.Tick()
	t.current, t.result = outer, status
	if t.stamp == 0 {
		t.stamp = unconfirmed
	}
	if status == Failure && len(n.children) == 0 {
		t.undoRestamps(freshened)
	}
	return status, err
}

func (t *trace) start() { t.started, t.stamp, t.early, t.waiting = t.steps, 0, Idle, false }

// undoRestamps leaves the outputs of a failed node outdated: the empty path of a planner that failed replaces nothing.
func (p *provenance) undoRestamps(from int) {
	for _, r := range p.freshened[from:] {
		r.entry.stamp = r.was
	}
	p.freshened = p.freshened[:from]
}

// noteRead gives the node that is being ticked the entry's stamp, unless it has an older one.
func (e *entry) noteRead() {
	if e.stamp != 0 {
		e.owner.root.provenance.read(e)
	}
}

func (p *provenance) read(e *entry) {
	if p == nil || p.current == nil || p.halting || e.stamp < p.base {
		return
	}
	t := p.current
	if !slices.Contains(t.inputs, e) {
		t.inputs = append(t.inputs, e) // through a Key
		t.indexInput(e)
	}
	if t.stamp == 0 || e.stamp < t.stamp {
		t.stamp = e.stamp
	}
	p.unchecked = p.unchecked || p.outdated(e.stamp)
	p.noteGoalRead(t)
	if t.node.acts() {
		p.acted = max(p.acted, e.stamp)
	}
	if t.node.drives() {
		p.drove = max(p.drove, e.stamp)
	}
}

// noteWrite gives the entry the stamp of the node that is being ticked. What a halt wipes keeps its stamp.
func (e *entry) noteWrite() {
	if e.owner == nil {
		return
	}
	switch p := e.owner.root.provenance; {
	case p != nil && p.halting:
	case p == nil || p.current == nil:
		e.stamp, e.writer = 0, 0
	default:
		if p.outdated(e.stamp) && !p.current.isOutdated() {
			p.freshened = append(p.freshened, restamp{e, e.stamp})
		}
		e.stamp, e.writer = p.current.stamp, p.current.node.uid
		if !p.hasActed && e.stamp == 0 {
			p.current.keepWrite(e)
		}
	}
}

// acts reports whether n is an action that may reach beyond the blackboard.
func (n *Node) acts() bool {
	return n.Kind() == KindAction && !n.plan.Manifest.Builtin && !n.plan.Manifest.onlyReports
}

func (n *Node) drives() bool { return n.isDrive || n.plan.Manifest.movesRobot }

func (t *trace) isOutdated() bool { return t.outdated(t.stamp) }

func (t *trace) hasOutdatedInput() bool {
	return slices.ContainsFunc(t.inputs, func(e *entry) bool { return t.outdated(e.stamp) })
}

// within returns the traces of the node and of all below it.
func (t *trace) within() []trace { return t.traces[t.node.uid-1:][:t.node.plan.size] }

func (t *trace) anyWithin(holds func(*trace) bool) bool {
	within := t.within()
	for i := range within {
		if holds(&within[i]) {
			return true
		}
	}
	return false
}

// basis yields the children that the node's present state rests on: those that have run,
// unless the node has since gone back and started an earlier one again.
func (t *trace) basis() iter.Seq[*trace] {
	return func(yield func(*trace) bool) {
		var wentBack uint64
		for _, child := range t.node.children {
			c := child.trace
			if (c.ticked > wentBack || child.status == Running) && !yield(c) {
				return
			}
			wentBack = max(wentBack, c.started)
		}
	}
}

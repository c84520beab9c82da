package bt

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// history is what a restart needs to know of the run so far.
type history struct {
	atStart               map[*entry]entry
	writes                uint64 // by nodes, before the tree acted on its goal
	firstReader           int32  // the lowest UID of the nodes that have read the goal
	hasDecided, hasActed  bool   // on the goal
	replaying, restarting bool
}

// An earlyWrite is the last value that a node gave an entry before the tree acted on its goal.
type earlyWrite struct {
	savedEntry
	order uint64
}

// begin opens the run of a goal that preempts none.
func (p *provenance) begin() {
	clear(p.atStart)
	for e := range p.entries() {
		e.writer = 0
	}
	p.saveHostEntries()
	for i := range p.traces {
		t := &p.traces[i]
		t.early, t.earlyWrites = Idle, t.earlyWrites[:0]
	}
	p.beginPass()
}

func (p *provenance) beginPass() {
	p.base, p.acted, p.drove, p.unchecked = p.generation, 0, 0, false
	p.firstReader, p.hasDecided, p.hasActed, p.replaying = math.MaxInt32, false, false, true
	for i := range p.traces {
		t := &p.traces[i]
		t.pass = pass{replay: t.early != Idle}
	}
}

// entries yields those of the root blackboard and of every subtree's.
func (p *provenance) entries() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, b := range p.tree.blackboards {
			for _, s := range b.slots {
				if s.owner == b && !yield(s.entry) {
					return
				}
			}
		}
	}
}

// saveHostEntries makes what the program has written, such as the goal, the state to restart from.
func (p *provenance) saveHostEntries() {
	for e := range p.entries() {
		if e.writer == 0 {
			p.atStart[e] = e.save()
		}
	}
}

// noteGoalRead marks the early steps when the tree first decides on its goal, and again when it first acts on it.
// A built-in action only copies the goal, so a step after that is still early.
func (p *provenance) noteGoalRead(reader *trace) {
	n := reader.node
	p.firstReader = min(p.firstReader, n.uid)
	switch {
	case p.hasActed:
	case n.acts():
		p.hasActed = true
		p.traces[0].markEarly()
	case !p.hasDecided && n.Kind() != KindAction:
		p.hasDecided = true
		p.traces[0].markEarly()
	}
}

// keepWrite saves what the node has just written, in case it turns out to be an early step.
func (t *trace) keepWrite(e *entry) {
	i := slices.IndexFunc(t.earlyWrites, func(w earlyWrite) bool { return w.live == e })
	if i < 0 {
		i, t.earlyWrites = len(t.earlyWrites), append(t.earlyWrites, earlyWrite{})
	}
	t.writes++
	w := &t.earlyWrites[i]
	box := w.state.box // reused, so that a tick allocates nothing
	w.live, w.state, w.order = e, *e, t.writes
	w.state.box = box
	w.state.copyFrom(&e.datum)
}

// markEarly marks the steps at and below the node that have ended without reading the goal, and reports if it is one.
func (t *trace) markEarly() bool {
	early := t.stamp == 0 && t.result.Completed() && t.node.status != Running && !t.node.ticking
	for child := range t.basis() {
		if !child.markEarly() && child.anyWithin(func(t *trace) bool { return t.stamp != 0 }) {
			early = false
		}
	}
	if early {
		t.early = t.result
	}
	return early
}

// restart halts the tree, and takes back all that it did from the first node that read the goal on.
// Nodes before that keep their memory, and so do the keys that they wrote: a guard may have latched something.
func (p *provenance) restart() error {
	if !p.hasDecided && !p.hasActed {
		p.traces[0].markEarly()
	}
	p.restarting = true
	fault := p.tree.Halt()
	p.restarting = false
	followsGoal := func(n *Node) bool { return int(n.uid)+n.plan.size > int(p.firstReader) }
	for e := range p.entries() {
		if e.writer == 0 {
			continue
		}
		if writer := &p.traces[e.writer-1]; p.outdated(e.stamp) || followsGoal(writer.node) || writer.early != Idle {
			saved := p.atStart[e]
			e.restore(&saved)
		}
	}
	for _, n := range p.tree.nodes {
		if followsGoal(n) {
			n.forget()
		}
	}
	p.beginPass()
	p.tree.failed = false
	p.tree.Root().Wake()
	return fault
}

// comesBack reports whether a restart is halting the node on the robot's way to the goal, so that the tree will enter it
// again. A clean-up must then wait: it may undo an early step, such as switching on a beacon, and that is not repeated.
func (t *trace) comesBack() bool {
	arrived := func(t *trace) bool { return t.node.drives() && t.stamp != 0 && t.result == Success }
	return t != nil && t.restarting && t.anyWithin((*trace).isOutdated) && !t.traces[0].anyWithin(arrived)
}

// KeepsEarlySteps reports whether a restart is halting the node, and will enter it again without repeating
// some steps below it. Its halt must then not undo what they did.
func (n *Node) KeepsEarlySteps() bool {
	return n.trace.comesBack() && n.trace.anyWithin(func(t *trace) bool { return t.early != Idle })
}

// repeatResult stands in for the run of an early step.
func (t *trace) repeatResult() Status {
	t.replay, t.started, t.result = false, t.steps, t.early
	var writes []earlyWrite
	for _, step := range t.within() {
		writes = append(writes, step.earlyWrites...)
	}
	slices.SortFunc(writes, func(a, b earlyWrite) int { return cmp.Compare(a.order, b.order) })
	for _, w := range writes {
		w.live.restore(&w.state)
	}
	return t.early
}

// endReplay lets the early steps that the restarted tree did not come by run for real, should it reach them later.
func (p *provenance) endReplay() {
	if p.replaying {
		p.replaying = false
		for i := range p.traces {
			p.traces[i].replay = false
		}
	}
}

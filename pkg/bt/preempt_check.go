package bt

import (
	"maps"
	"slices"
)

// afterTick restarts a tree that will not serve its new goal otherwise, and returns the status that stands.
func (p *provenance) afterTick(status Status) (Status, error) {
	if p.hasActed {
		p.endReplay()
	}
	served := p.servesGoal(status)
	p.freshened = p.freshened[:0]
	switch {
	case p.tree.fault != nil:
		return Idle, p.tree.fault
	case served:
		return status, nil
	}
	return Running, p.restart()
}

func (p *provenance) servesGoal(status Status) bool {
	if status == Success && p.leftGoalUnserved() {
		return false
	}
	if !p.unchecked {
		return true
	}
	p.unchecked = false
	if status == Running {
		p.findReplaced(p.freshened) // readers that come before the writer have not had their turn
	} else {
		clear(p.replaced)
	}
	return p.traces[0].canGoOn()
}

// leftGoalUnserved reports whether the tree acted or drove for an earlier goal, and has not for this one.
// A tree that has not driven at all may have kept a flag from an earlier round of a loop, such as "already there".
func (p *provenance) leftGoalUnserved() bool {
	return p.outdated(p.acted) || p.outdated(p.drove) || p.drove == 0 && p.traces[0].anyWithin((*trace).isOutdated)
}

// canGoOn reports whether the node's state rests on no outdated work, except for what is being replaced.
func (t *trace) canGoOn() bool {
	switch {
	case !t.isOutdated():
	case t.node.status == Running && t.awaitsInput():
		t.unchecked = true
	case t.node.status != Running && t.resultStands():
		t.stamp = t.generation
	default:
		return false
	}
	for child := range t.basis() {
		if !child.canGoOn() {
			return false
		}
	}
	return true
}

// resultStands reports whether an outdated step that has ended need not be done again.
func (t *trace) resultStands() bool {
	switch kind := t.node.Kind(); {
	case t.result == Running && t.tickedFor == t.generation:
		return true // the tree has halted it since, so it gave no result
	case t.node.drives():
		return false
	case t.awaitsInput() && (kind != KindAction || t.tickedFor == t.generation):
		return true // it looked at what the robot is still driving on
	case kind == KindCondition:
		return t.acted == t.generation && t.answersAlike()
	default:
		return kind == KindAction && t.result == Success && t.beingReplaced(t.outputs) // as a first plan is by the next
	}
}

// answersAlike asks a condition again, out of turn.
func (t *trace) answersAlike() bool {
	status, result := t.node.status, t.result
	if again, _ := t.node.Tick(); again != result || t.isOutdated() { // the tree has recorded any fault
		return false
	}
	t.node.SetStatus(status)
	return true
}

func (t *trace) awaitsInput() bool { return t.beingReplaced(t.inputs) }

// beingReplaced reports whether some of the entries are being replaced, and all that are outdated.
func (p *provenance) beingReplaced(entries []*entry) bool {
	return slices.ContainsFunc(entries, p.isReplaced) &&
		!slices.ContainsFunc(entries, func(e *entry) bool { return p.outdated(e.stamp) && !p.replaced[e] })
}

func (p *provenance) isReplaced(e *entry) bool { return p.replaced[e] }

// findReplaced works out which entries are being replaced: those that an action at work
// on the present goal has yet to write, and whatever any node makes of them.
func (p *provenance) findReplaced(also []restamp) {
	clear(p.replaced)
	for _, r := range also {
		p.replaced[r.entry] = true
	}
	for i := range p.traces {
		t := &p.traces[i]
		if t.node.status != Running || t.stamp != p.generation || len(t.node.children) > 0 {
			continue
		}
		for _, e := range t.outputs {
			if e.stamp != p.generation {
				p.replaced[e] = true
			}
		}
	}
	p.spreadReplaced()
}

// spreadReplaced adds whatever any node makes of the entries that are being replaced.
func (p *provenance) spreadReplaced() {
	p.unspread = slices.AppendSeq(p.unspread, maps.Keys(p.replaced))
	for len(p.unspread) > 0 {
		last := len(p.unspread) - 1
		from := p.unspread[last]
		p.unspread = p.unspread[:last]
		for _, maker := range p.makers[from] {
			for _, e := range maker.outputs {
				if !p.replaced[e] {
					p.replaced[e], p.unspread = true, append(p.unspread, e)
				}
			}
		}
	}
}

// planning reports whether the tree is at work on what a drive needs for the present goal.
func (p *provenance) planning() bool {
	p.findReplaced(nil)
	return p.traces[0].anyWithin(func(t *trace) bool { return t.node.drives() && t.awaitsInput() })
}

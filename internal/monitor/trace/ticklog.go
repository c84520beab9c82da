package trace

import (
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A tickLog gathers what the tick under way does, and remembers what a run's End needs of the tick before.
type tickLog struct {
	Pattern // not yet told

	tree    *bt.Tree
	results []bt.Status // the latest of each node, by uid
	this    tickNotes
	last    tickNotes
}

type tickNotes struct {
	halted []int    // leaves
	judged []Change // those that have Values
}

func newTickLog(tree *bt.Tree) tickLog {
	return tickLog{tree: tree, results: make([]bt.Status, len(tree.Nodes())+1)}
}

func (l *tickLog) changed(n *bt.Node, from, to bt.Status) {
	change := Change{Node: n.UID(), To: Status(to.String())}
	ranAsLeaf := from == bt.Running && len(n.Children()) == 0
	// A guard says the same for hours. Its values would make news of every tick, so they come only when it turns.
	switch before := l.results[change.Node]; to {
	case bt.Idle:
		if ranAsLeaf {
			l.this.halted = append(l.this.halted, change.Node)
		}
	case bt.Failure:
		change.Reason = reasonText(n.Reason())
		if l.results[change.Node] = to; before != bt.Failure || ranAsLeaf {
			change.Values = valuesOf(n)
		}
	case bt.Success:
		if l.results[change.Node] = to; before == bt.Failure && n.Kind() == bt.KindCondition {
			change.Values = valuesOf(n)
		}
	}
	if change.Values != "" {
		l.this.judged = append(l.this.judged, change)
	}
	l.Changes = append(l.Changes, change)
}

// clear follows the telling of Pattern.
func (l *tickLog) clear() { l.Changes, l.Traffic = l.Changes[:0], l.Traffic[:0] }

// next follows a tick.
func (l *tickLog) next() {
	l.last, l.this = l.this, tickNotes{l.last.halted[:0], l.last.judged[:0]}
}

func (l *tickLog) end(outcome runner.Outcome) *End {
	end := &End{Verdict: outcome.Verdict.String(), Reason: reasonText(outcome.Reason), Running: slices.Clone(l.this.halted)}
	if outcome.Verdict == runner.Failed { // as by a timeout or a guard, which halts them within the tick
		end.Running = append(end.Running, l.last.halted...)
	}
	for _, n := range l.tree.Nodes() {
		if n.Status() == bt.Running && len(n.Children()) == 0 { // a preemption halts nothing
			end.Running = append(end.Running, n.UID())
		}
	}
	end.Running = slices.Compact(slices.Sorted(slices.Values(end.Running)))
	if outcome.Node == nil {
		return end
	}
	end.Node, end.Values = outcome.Node.UID(), valuesOf(outcome.Node)
	for _, change := range l.last.judged { // the rest of the tick may have written to those keys
		if change.Node == end.Node {
			end.Values = change.Values
		}
	}
	return end
}

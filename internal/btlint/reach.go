package btlint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// endings is a set of ways in which a node may end. In doubt it holds too many, which only costs a warning.
type endings uint8

const (
	succeeds endings = 1 << iota
	fails
	skips

	anyEnding = succeeds | fails | skips
)

// turn returns the set with from, if it is there, replaced by to.
func (e endings) turn(from, to endings) endings {
	if e&from == 0 {
		return e
	}
	return e&^from | to
}

// reach walks the nodes that may run, and warns where it cannot go on.
type reach struct {
	format   bt.Format
	warnings diag.Diagnostics
	visited  map[*btxml.Element]endings // a subtree is judged once, however often it is called
}

func unreachableNodes(plan *bt.Plan) diag.Diagnostics {
	r := reach{format: plan.Format, visited: map[*btxml.Element]endings{}}
	r.visit(plan.Root)
	return r.warnings
}

func (r *reach) never(n *bt.PlanNode, format string, args ...any) {
	r.warnings.Warnf(n.Element.Pos, "%s can never run: %s", n.Manifest.ID, fmt.Sprintf(format, args...))
}

// neverAfter warns of a node that would run only if an earlier one ended in a way that it cannot.
func (r *reach) neverAfter(n, earlier *bt.PlanNode, needed endings) {
	verb := "succeeds"
	if needed == fails {
		verb = "fails"
	}
	r.never(n, "the %s on line %d never %s", earlier.Manifest.ID, earlier.Element.Pos.Line, verb)
}

func (r *reach) visit(n *bt.PlanNode) endings {
	result, seen := r.visited[n.Element]
	if !seen {
		result = r.guarded(n)
		r.visited[n.Element] = result
	}
	return result
}

// guarded applies a node's preconditions.
func (r *reach) guarded(n *bt.PlanNode) endings {
	var early endings
	for _, guard := range [...]struct {
		attribute string
		stopsOn   bool
		ending    endings
	}{{"_failureIf", true, fails}, {"_successIf", true, succeeds}, {"_skipIf", true, skips}, {"_while", false, skips}} {
		code, ok := n.Element.Attr(guard.attribute)
		if !ok || r.format == bt.Format3 {
			continue
		}
		early |= guard.ending
		if value, known := constant(code.Value); known && value == guard.stopsOn {
			r.never(n, "its %s is always %t", guard.attribute, value)
			return early
		}
	}
	return early | r.run(n)
}

// run knows the built-in nodes, and the two of Nav2 that most of its trees are made of.
func (r *reach) run(n *bt.PlanNode) endings {
	switch id := n.Manifest.ID; {
	case !n.Known:
	case id == "AlwaysSuccess", id == "Script":
		return succeeds
	case id == "AlwaysFailure":
		return fails
	case id == "ScriptCondition":
		return verdict(n)
	case len(n.Children) == 0:
		return succeeds | fails // a leaf is skipped by its conditions, not by its own choice
	case n.Manifest.Kind == bt.KindControl:
		return r.control(n)
	case len(n.Children) == 1:
		return r.decorator(n, n.Children[0])
	}
	return r.visitAll(n.Children)
}

// verdict returns how a ScriptCondition may end.
func verdict(n *bt.PlanNode) endings {
	code, _ := literal(n, "code")
	switch holds, known := constant(code); {
	case !known:
		return succeeds | fails
	case holds:
		return succeeds
	}
	return fails
}

func (r *reach) visitAll(nodes []*bt.PlanNode) endings {
	for _, n := range nodes {
		r.visit(n)
	}
	return anyEnding
}

func (r *reach) control(n *bt.PlanNode) endings {
	switch n.Manifest.ID {
	case "Sequence", "AsyncSequence", "ReactiveSequence", "SequenceStar", "SequenceWithMemory", "PipelineSequence":
		return r.inOrder(n.Children, succeeds)
	case "Fallback", "AsyncFallback", "ReactiveFallback":
		return r.inOrder(n.Children, fails)
	case "IfThenElse", "WhileDoElse":
		return r.branches(n.Children, succeeds, fails)
	case "RecoveryNode":
		if retries, ok := integer(n, "number_of_retries"); ok && retries == 0 && len(n.Children) == 2 {
			r.never(n.Children[1], "number_of_retries is 0")
			return r.visitAll(n.Children[:1])
		}
		return r.branches(n.Children, fails)
	case "Switch2", "Switch3", "Switch4", "Switch5", "Switch6":
		return r.cases(n)
	}
	return r.visitAll(n.Children)
}

// inOrder follows children that run one after the other for as long as each ends with proceed, or is skipped.
func (r *reach) inOrder(children []*bt.PlanNode, proceed endings) endings {
	var all endings
	for i, child := range children {
		own := r.visit(child)
		all |= own
		if own&(proceed|skips) == 0 {
			for _, later := range children[i+1:] {
				r.neverAfter(later, child, proceed)
			}
			return all &^ (proceed | skips)
		}
	}
	return all.turn(skips, skips|proceed)
}

// branches follows a first child whose endings each choose one of the others.
func (r *reach) branches(children []*bt.PlanNode, chosenBy ...endings) endings {
	first := r.visit(children[0])
	for i, branch := range children[1:] {
		if i < len(chosenBy) && first&chosenBy[i] == 0 {
			r.neverAfter(branch, children[0], chosenBy[i])
		} else {
			r.visit(branch)
		}
	}
	return anyEnding
}

func (r *reach) cases(n *bt.PlanNode) endings {
	first := map[string]string{}
	for i, child := range n.Children {
		name := fmt.Sprint("case_", i+1)
		p, connected := port(n, name)
		if earlier, repeated := first[p.Text]; connected && repeated {
			r.never(child, "%s is the same as %s", name, earlier)
			continue
		}
		if connected {
			first[p.Text] = name
		}
		r.visit(child)
	}
	return anyEnding
}

func (r *reach) decorator(n, child *bt.PlanNode) endings {
	switch n.Manifest.ID {
	case "SubTree", "SubTreePlus":
		return r.visit(child)
	case "ForceSuccess":
		return r.visit(child).turn(fails, succeeds)
	case "ForceFailure":
		return r.visit(child).turn(succeeds, fails)
	case "Inverter":
		own := r.visit(child)
		return own&skips | (own&succeeds).turn(succeeds, fails) | (own&fails).turn(fails, succeeds)
	case "KeepRunningUntilFailure":
		return r.visit(child) & fails
	case "Repeat":
		return r.loop(n, "num_cycles", succeeds)
	case "RetryUntilSuccessful":
		return r.loop(n, "num_attempts", fails)
	case "Precondition":
		code, _ := literal(n, "if")
		if holds, known := constant(code); known && !holds {
			r.never(child, "its Precondition is always false")
			return anyEnding
		}
	}
	return r.visitAll(n.Children)
}

// loop follows a decorator that goes round again each time its child ends with again.
func (r *reach) loop(n *bt.PlanNode, limitPort string, again endings) endings {
	const forever = -1
	switch limit, known := integer(n, limitPort); {
	case known && limit == forever:
		return r.visit(n.Children[0]) &^ again
	case known && limit <= 0:
		r.never(n.Children[0], "%s is %d", limitPort, limit)
		return again
	}
	return r.visit(n.Children[0]) | again
}

func integer(n *bt.PlanNode, name string) (int, bool) {
	text, ok := literal(n, name)
	value, err := strconv.Atoi(strings.TrimSpace(text))
	return value, ok && err == nil
}

// constant returns the value of a condition that depends on nothing.
func constant(code string) (value, known bool) {
	program, err := script.Compile(code, script.Options{})
	if err != nil || len(program.Variables()) > 0 {
		return false, false
	}
	value, err = program.Test(nil)
	return value, err == nil
}

package scenario

import (
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A forcing gives conditions an answer, or with Idle gives them their own back.
type forcing struct {
	yamlnode.Pair
	result bt.Status
}

func (r *reader) forcing(pair yamlnode.Pair) forcing {
	if yamlnode.IsNull(pair.Value) {
		return forcing{pair, bt.Idle}
	}
	if word, _ := r.choice(pair.Value, "truth value", "true", "false"); word == "true" {
		return forcing{pair, bt.Success}
	}
	return forcing{pair, bt.Failure}
}

func isCalled(n *bt.Node, name string) bool {
	return n.ID() == name || n.Name() == name || name == fmt.Sprint(n.ID(), "@", n.Pos().Line)
}

func (t *trial) force(forcings []forcing) {
	for _, f := range slices.Concat(forcings, t.pinned) {
		for _, n := range t.treeNodes() {
			if n.Kind() != bt.KindCondition || !isCalled(n, f.Name) {
				continue
			}
			if n.Override(f.result); f.result == bt.Success { // a condition that holds would have written them
				t.makeUpOutputs(n)
			}
		}
	}
}

// Ignores runs the scenario with a condition true and again with it false, and reports whether the tree did the same.
func (s *Scenario) Ignores(condition string, limits Limits) bool {
	return s.ignores(condition, &limits)
}

func (s *Scenario) ignores(condition string, limits *Limits) bool {
	conduct := func(result bt.Status) []string {
		pinned := *s
		pinned.expect, pinned.pinned, pinned.config.ShowSent = expectation{}, []forcing{{yamlnode.Pair{Name: condition}, result}}, true
		pinned.config.OnCall = nil
		if run := pinned.run(limits); run.Invalid == nil {
			return run.Trace.Conduct
		}
		return []string{result.String()}
	}
	return slices.Equal(conduct(bt.Success), conduct(bt.Failure))
}

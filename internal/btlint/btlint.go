// Package btlint warns of trees that load but cannot do what their author meant.
//
// It speaks only where the file itself proves the mistake, and stays silent about anything that is decided at run time.
package btlint

import (
	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// Options describe the program that will run the tree.
type Options struct {
	// HostKeys are the keys that it puts on the root blackboard.
	HostKeys []string
}

// Check warns of keys that are read but never written, and of nodes that can never run.
// The plan may be that of a tree with errors.
func Check(plan *bt.Plan, o Options) diag.Diagnostics {
	if plan.Root == nil {
		return nil
	}
	return append(unwrittenKeys(plan, o.HostKeys), unreachableNodes(plan)...).Sorted()
}

// port returns a connected port of a node.
func port(n *bt.PlanNode, name string) (bt.PlanPort, bool) {
	for _, p := range n.Ports() {
		if p.Name == name {
			return p, true
		}
	}
	return bt.PlanPort{}, false
}

// literal returns the text of a port, unless it is absent or leads to a key.
func literal(n *bt.PlanNode, name string) (string, bool) {
	p, ok := port(n, name)
	return p.Text, ok && !p.IsKey
}

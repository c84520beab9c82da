// Package btlint warns of trees that load but cannot do what their author meant.
//
// It speaks only where the file itself proves the mistake, and stays silent about anything that is decided at run time.
package btlint

import (
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// Options describe the program that will run the tree.
type Options struct {
	// HostKeys are the keys that it puts on the root blackboard.
	HostKeys []string
}

// Check warns of keys that are read but never written, of nodes that can never run, and of text among the nodes.
// The plan may be that of a tree with errors.
func Check(plan *bt.Plan, o Options) diag.Diagnostics {
	if plan.Root == nil {
		return nil
	}
	return slices.Concat(unwrittenKeys(plan, o.HostKeys), unreachableNodes(plan), strayText(plan)).Sorted()
}

func strayText(plan *bt.Plan) (warnings diag.Diagnostics) {
	for _, stray := range plan.Document.Stray {
		warnings.Warnf(stray.Pos, "the text %.60q is ignored: a node starts with <, and a comment with <!--", stray.Text)
	}
	return warnings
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

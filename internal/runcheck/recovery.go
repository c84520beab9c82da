package runcheck

import (
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// recovery is what the tree has done since something failed.
type recovery struct {
	needed bool
	unused *bt.Node // a recovery that has succeeded, with no work since
}

// isRecovery reports whether a node is in the second branch of a RecoveryNode, or is one of Nav2's remedies.
func isRecovery(n *bt.Node) bool {
	for at := n; at.Parent() != nil; at = at.Parent() {
		if parent := at.Parent(); parent.ID() == "RecoveryNode" && parent.Children()[0] != at {
			return true
		}
	}
	return slices.Contains([]string{"Spin", "BackUp", "Wait", "ClearEntireCostmap"}, n.ID()) || strings.HasPrefix(n.ID(), "ClearCostmap")
}

// started counts any node of a retried branch as a retry, even if that gets no further than a guard.
func (r *recovery) started(n *bt.Node) {
	if r.unused == nil {
		return
	}
	if parent := n.Parent(); callsServer(n) || parent != nil && parent.ID() == "RecoveryNode" && parent.Children()[0] == n && !isRecovery(n) {
		r.unused = nil
	}
}

func (r *recovery) ended(n *bt.Node, result bt.Status) {
	switch {
	case !callsServer(n):
	case !isRecovery(n):
		r.needed = result == bt.Failure
	case r.needed && result == bt.Success:
		r.unused = n
	}
}

package btlint

import (
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// GoalKey tells which action a tree is written for, by the key that it takes its goal from:
// "goal" for navigate_to_pose, "goals" for navigate_through_poses, or "" if it reads neither.
func GoalKey(plan *bt.Plan) string {
	written := map[string]bool{}
	for _, n := range plan.Nodes {
		accesses := n.Accesses()
		for _, a := range accesses {
			if a.Read && a.Key.Scope == nil && !written[a.Key.Name] && readsGoal(n, a) {
				return a.Key.Name
			}
		}
		for _, a := range accesses {
			written[a.Key.Name] = written[a.Key.Name] || a.Write && a.Key.Scope == nil
		}
	}
	return ""
}

func readsGoal(n *bt.PlanNode, a bt.Access) bool {
	port := n.Manifest.Port(a.Attribute)
	switch {
	case n.Manifest.Kind == bt.KindCondition && a.Attribute == a.Key.Name && n.Manifest.Port("goal") != nil && n.Manifest.Port("goals") != nil:
		return false // it watches whichever there is
	case a.Key.Name == "goals":
		return port == nil || port.Type == "" || strings.Contains(port.Type, "Goals") || strings.Contains(port.Type, "PoseStamped")
	}
	return a.Key.Name == "goal"
}

package navigator

import (
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A goalUse knows which navigation goal a tree last passed on to a server. Nodes such as DockRobot
// read the goal only as they start, so after a preemption their success is the old goal's.
type goalUse struct {
	readers map[*bt.Node]bool
	mission uint64 // zero until a reader sends a goal
}

func newGoalUse(tree *bt.Tree, goalKey string) goalUse {
	readsGoal := func(port bt.PlanPort) bool {
		return port.IsKey && port.Direction != bt.Output && port.Key == bt.KeyID{Name: goalKey}
	}
	use := goalUse{readers: map[*bt.Node]bool{}}
	for _, n := range tree.Nodes() {
		if slices.ContainsFunc(n.Plan().Ports(), readsGoal) {
			use.readers[n] = true
		}
	}
	return use
}

func (u *goalUse) note(event rosaction.GoalEvent) {
	if event.Stage == rosaction.GoalSent && u.readers[event.Node] {
		u.mission = event.Mission
	}
}

func (u *goalUse) outdated(mission uint64) bool { return u.mission != 0 && u.mission != mission }

func (u *goalUse) forget() { u.mission = 0 }

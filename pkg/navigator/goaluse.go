package navigator

import (
	"reflect"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A goalUse knows which navigation goal each of a tree's nodes has driven the robot to. Nodes such as
// DockRobot read the goal only as they start, so after a preemption their success is the old goal's.
// Motion along a path is nav2.NeedsRestart's concern.
type goalUse struct {
	readers map[*bt.Node]bool
	sent    map[*bt.Node]uint64
	reached map[*bt.Node]uint64 // the mission of its last success
	since   uint64              // the mission in which the tree last started
}

func newGoalUse(tree *bt.Tree, goalKey string) goalUse {
	use := goalUse{readers: map[*bt.Node]bool{}, sent: map[*bt.Node]uint64{}, reached: map[*bt.Node]uint64{}}
	goalKeys := map[bt.KeyID]bool{{Name: goalKey}: true}
	for _, n := range tree.Nodes() {
		ports := n.Plan().Ports()
		var goalType reflect.Type
		for _, port := range ports {
			if port.IsKey && port.Direction != bt.Output && goalKeys[port.Key] {
				use.readers[n], goalType = true, port.GoType()
			}
		}
		for _, port := range ports {
			if port.IsKey && port.Direction != bt.Input && port.GoType() == goalType {
				goalKeys[port.Key] = true // it passes the goal on, as GoalUpdater does
			}
		}
	}
	return use
}

func (u *goalUse) startOver(mission uint64) {
	clear(u.reached)
	u.since = mission
}

func (u *goalUse) note(event rosaction.GoalEvent) {
	if event.Stage == rosaction.GoalSent {
		u.sent[event.Node] = event.Mission
	}
	event.Mission = u.sent[event.Node]
	if event.Stage == rosaction.GoalSucceeded && event.Moves && event.Mission >= u.since && u.readers[event.Node] {
		u.reached[event.Node] = event.Mission
	}
}

func (u *goalUse) outdated(mission uint64) bool {
	for _, reached := range u.reached {
		if reached != mission {
			return true
		}
	}
	return false
}

package nav2

import (
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// planner holds the hooks of a node that asks a server for a plan, and empties its outputs when it gets none.
type planner[R any] struct {
	rosaction.ErrorPorts
	node     *bt.Node
	withdraw func()
}

func (p *planner[R]) OnAborted(*R) bt.Status {
	p.withdraw()
	return bt.Failure
}

func (p *planner[R]) OnCancelled(*R) bt.Status {
	p.withdraw()
	return bt.Success
}

// OnHalted leaves the plan of a preempted goal in place, since the robot drives on it until there is a new one.
func (p *planner[R]) OnHalted() {
	if !p.node.Outdated() {
		p.withdraw()
	}
}

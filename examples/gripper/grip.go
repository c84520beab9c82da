// Package gripper is a node set with one custom action. docs/plugins.md walks through it.
package gripper

import (
	"github.com/bt-navigator/bt_navigator/examples/gripper/msgs/gripper_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

//go:generate go tool msggen gripper_msgs

type grip struct {
	Width bt.In[float64] `port:"width" help:"between the fingers, in metres"`
	rosaction.ErrorPorts
}

func (g *grip) OnTick(goal *gripper_msgs.GripGoal) (err error) {
	goal.Width, err = g.Width.Get()
	return err
}

// Register adds the node Grip.
func Register(r *bt.Registry, env *rosaction.Env) error {
	spec := rosaction.Action("Grip", "Closes the gripper.", gripper_msgs.GripAction(), "grip")
	return rosaction.RegisterAction(r, env, spec, bt.Zero[grip])
}

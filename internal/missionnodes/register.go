// Package missionnodes holds the nodes that missions need, and that neither BehaviorTree.CPP nor Nav2 has.
package missionnodes

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Register is a rosaction.NodeSet. A node of the same ID in any other set takes the place of one of these.
func Register(r *bt.Registry, env *rosaction.Env) error {
	change := func(n *bt.Node) parameterChange { return parameterChange{node: n, env: env} }
	parameterPorts := bt.Requiring("node", "parameter", "value")
	return r.RegisterDefaults(func() error {
		return errors.Join(
			bt.RegisterAction(r, "Log", "Writes a line to the log, and succeeds.",
				func(n *bt.Node) (*logLine, error) { return &logLine{node: n, env: env}, nil },
				bt.Requiring("message"), bt.AsTemplate("message"), bt.OnlyReports(), checkingLevel),
			bt.RegisterDecorator(r, "WaitUntil", "Ticks its child until that succeeds, and fails if it has not in time.",
				func(n *bt.Node) (*waitUntil, error) { return &waitUntil{node: n}, nil }),
			bt.RegisterDecorator(r, "ForEachPose", "Runs its child for each pose of a list. After a halt it resumes at the same pose.",
				func(n *bt.Node) (*forEachPose, error) { return &forEachPose{node: n}, nil }, bt.Requiring("poses")),
			bt.RegisterStateful(r, "SetParameter", "Sets a parameter of a ROS node.",
				func(n *bt.Node) (*setParameter, error) { return &setParameter{change(n)}, nil }, parameterPorts),
			bt.RegisterDecorator(r, "WithParameter", "Sets a parameter of a ROS node, runs its child, and restores the parameter however that ends.",
				func(n *bt.Node) (*withParameter, error) { return &withParameter{parameterChange: change(n)}, nil }, parameterPorts),
		)
	})
}

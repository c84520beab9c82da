package nav2

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// moving describes the server of an action that moves the robot.
func moving[G, F, R any](action rosidl.Action[G, F, R], server string) rosaction.ActionSpec[G, F, R] {
	return rosaction.ActionSpec[G, F, R]{Type: action, Server: server, Repeatable: true, CancelEndsRun: true, Steady: true}
}

// stationary describes the server of an action that need not wait for the robot to stop.
func stationary[G, F, R any](action rosidl.Action[G, F, R], server string) rosaction.ActionSpec[G, F, R] {
	return rosaction.ActionSpec[G, F, R]{Type: action, Server: server, Stationary: true, Repeatable: true, Steady: true}
}

func registerAction[G, F, R, H any](c catalog, id, help string, spec rosaction.ActionSpec[G, F, R], construct func(*bt.Node) *H) error {
	spec.ID, spec.Help = id, help
	ports, hooks, err := rosaction.FromStruct[rosaction.ActionHooks[G, F, R]](func(n *bt.Node) (*H, error) { return construct(n), nil })
	if err != nil {
		return err
	}
	return rosaction.RegisterActionHooks(c.registry, c.env, spec, ports, hooks)
}

func portsOnly[H any](*bt.Node) *H { return new(H) }

// service describes a service node. With no server, the tree must name one.
func service[Req, Resp any](id, help string, typ rosidl.Service[Req, Resp], server string) rosaction.ServiceSpec[Req, Resp] {
	return rosaction.ServiceSpec[Req, Resp]{ID: id, Help: help, Type: typ, Server: server}
}

func registerService[Req, Resp, H any](c catalog, spec rosaction.ServiceSpec[Req, Resp], construct func(*bt.Node) *H, options ...bt.Option) error {
	ports, hooks, err := rosaction.FromStruct[rosaction.ServiceHooks[Req, Resp]](func(n *bt.Node) (*H, error) { return construct(n), nil })
	if err != nil {
		return err
	}
	return rosaction.RegisterServiceHooks(c.registry, c.env, spec, ports, hooks, options...)
}

func registerCancel[G, F, R any](c catalog, id string, spec rosaction.ActionSpec[G, F, R]) error {
	spec.ID, spec.Help = id, "Cancels every goal of the "+spec.Server+" server."
	return rosaction.RegisterCancel(c.registry, c.env, spec)
}

func (c catalog) cancels() error {
	return errors.Join(
		registerCancel(c, "CancelControl", followPathServer()),
		registerCancel(c, "CancelSpin", spinServer()),
		registerCancel(c, "CancelBackUp", backUpServer()),
		registerCancel(c, "CancelDriveOnHeading", driveOnHeadingServer()),
		registerCancel(c, "CancelWait", waitServer()),
		registerCancel(c, "CancelAssistedTeleop", assistedTeleopServer()),
		registerCancel(c, "CancelComputeAndTrackRoute", trackRouteServer()),
		registerCancel(c, "CancelFollowObject", followObjectServer()),
	)
}

// countRecovery adds one to the navigator's count, from any depth of subtrees.
func countRecovery(n *bt.Node) error {
	blackboard := rootOf(n).Blackboard()
	count, err := bt.Get[int](blackboard, KeyRecoveries)
	if err != nil && !errors.Is(err, bt.ErrUnset) {
		return err
	}
	return bt.Set(blackboard, KeyRecoveries, count+1)
}

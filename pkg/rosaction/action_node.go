package rosaction

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// ActionSpec describes a tree node that drives an action server.
type ActionSpec[G, F, R any] struct {
	ID     string // its tag in a tree
	Help   string
	Type   rosidl.Action[G, F, R]
	Server string // unless the server_name port names another; empty if the tree must
	// Stationary says that the action never moves the robot, as with a planner.
	// Other goals wait for each other to stop, which is the safe default.
	Stationary bool
	// Repeatable says that sending a running goal again does no harm, because the server
	// replaces the first, as Nav2's do. A goal that such a server strands is then sent again.
	Repeatable bool
}

// Action returns the ActionSpec of an action that may move the robot. It spares naming the three types.
func Action[G, F, R any](id, help string, action rosidl.Action[G, F, R], server string) ActionSpec[G, F, R] {
	return ActionSpec[G, F, R]{ID: id, Help: help, Type: action, Server: server}
}

// An ActionNode is a tree node that sends a goal when it starts, polls for the
// result while it runs, and cancels the goal when it is halted. It never blocks
// a tick. It has the ports server_name and server_timeout.
type ActionNode[Goal, Feedback, Result any] struct {
	spec   ActionSpec[Goal, Feedback, Result]
	hooks  ActionHooks[Goal, Feedback, Result]
	node   *bt.Node
	link   link[*Client[Goal, Feedback, Result]]
	goal   Goal
	handle *Handle[Goal, Feedback, Result] // nil while there is no goal

	mission uint64 // that goal was last filled in for
}

// RegisterAction registers an ActionNode whose ports and hooks come from an H:
// a pointer to a struct with port fields and any of the methods named in
// ActionHooks. construct makes one for each node, and is often [bt.Zero].
func RegisterAction[G, F, R, H any](r *bt.Registry, env *Env, spec ActionSpec[G, F, R],
	construct func(*bt.Node) (H, error), options ...bt.Option,
) error {
	ports, makeHooks, err := fromStruct[ActionHooks[G, F, R]](construct)
	if err != nil {
		return fmt.Errorf("node %s: %w", spec.ID, err)
	}
	return RegisterActionHooks(r, env, spec, ports, makeHooks, options...)
}

// RegisterActionHooks is RegisterAction for a node whose ports are known only at run time.
func RegisterActionHooks[G, F, R any](r *bt.Registry, env *Env, spec ActionSpec[G, F, R], ports []bt.PortInfo,
	makeHooks func(*bt.Node) (ActionHooks[G, F, R], error), options ...bt.Option,
) error {
	manifest := bt.Manifest{ID: spec.ID, Kind: bt.KindAction, Help: spec.Help, Ports: append(linkPorts(serverNamePort, spec.Server), ports...)}
	return r.RegisterManifest(manifest, func(n *bt.Node) (bt.Behavior, error) {
		hooks, err := makeHooks(n)
		return bt.Async(&ActionNode[G, F, R]{spec: spec, hooks: hooks, node: n, link: link[*Client[G, F, R]]{
			env: env, node: n, namePort: serverNamePort, defaultName: spec.Server,
			dial: func(name string) (*Client[G, F, R], error) { return ClientOf(env, spec.Type, name) },
		}}), err
	}, ifAvailable(env, spec.Type.Info, options)...)
}

// Init finds the node's server and runs the Init hook.
func (a *ActionNode[Goal, Feedback, Result]) Init() error {
	if err := a.link.init(); err != nil {
		return err
	}
	return a.hooks.init()
}

// OnStart has the OnTick hook fill a goal, and sends it.
func (a *ActionNode[Goal, Feedback, Result]) OnStart() (bt.Status, error) {
	a.release()
	a.goal = a.spec.Type.Goal.New()
	err := a.link.refresh()
	if err == nil && a.hooks.OnTick != nil {
		err = a.hooks.OnTick(&a.goal)
	}
	if errors.Is(err, ErrNotYet) {
		return bt.Running, nil
	} else if err != nil {
		return failWith(a.node, a.hooks.OnError, &Error{Cause: BadGoal, Err: err}), nil
	}
	a.mission = a.link.env.Mission()
	a.handle = a.link.client.Send(&a.goal, GoalOptions{
		Timeout: a.link.timeout, Stationary: a.spec.Stationary, Repeatable: a.spec.Repeatable, Node: a.node,
	})
	return bt.Running, nil
}

// OnRunning polls for the result.
func (a *ActionNode[Goal, Feedback, Result]) OnRunning() (bt.Status, error) {
	if a.handle == nil {
		return a.OnStart()
	}
	if outcome, ended := a.handle.Outcome(); ended {
		a.release()
		return a.conclude(outcome), nil
	}
	if a.hooks.OnWaitForResult == nil {
		return bt.Running, nil
	}
	update, err := a.hooks.OnWaitForResult(a.handle.Feedback(), &a.goal)
	if err != nil {
		a.release()
		return failWith(a.node, a.hooks.OnError, &Error{Cause: BadGoal, Err: err}), nil
	}
	if mission := a.link.env.Mission(); update && mission != a.mission {
		a.mission = mission
		a.handle.Redirect()
	} else if update {
		a.handle.Update()
	}
	return bt.Running, nil
}

// OnHalted gives the goal up. The client goes on cancelling it after this returns.
func (a *ActionNode[Goal, Feedback, Result]) OnHalted() {
	if a.handle != nil {
		a.handle.halt()
	}
	a.release()
	callIfSet(a.hooks.OnHalted)
}

// Reset runs the Reset hook.
func (a *ActionNode[Goal, Feedback, Result]) Reset() { callIfSet(a.hooks.Reset) }

// Close gives up any goal and runs the Close hook.
func (a *ActionNode[Goal, Feedback, Result]) Close() {
	a.release()
	a.link.close()
	callIfSet(a.hooks.Close)
}

func (a *ActionNode[Goal, Feedback, Result]) release() {
	if a.handle != nil {
		a.handle.Release()
		a.handle = nil
	}
}

func (a *ActionNode[Goal, Feedback, Result]) conclude(outcome Outcome[Result]) bt.Status {
	if outcome.Err != nil {
		return failWith(a.node, a.hooks.OnError, outcome.Err)
	}
	hook, status := a.hooks.OnSuccess, bt.Success
	switch outcome.Stage {
	case GoalAborted:
		hook = a.hooks.OnAborted
		status = a.node.Fail(fmt.Errorf("%s aborted the goal%s", a.link.client.Name(), errorDetail(outcome.Result)))
	case GoalCanceled:
		hook = a.hooks.OnCancelled
	}
	if hook != nil {
		status = hook(outcome.Result)
	}
	if status == bt.Running {
		a.node.Wake()
	}
	return status
}

// failWith records the reason before the hook runs, so that the hook can give a better one.
func failWith(n *bt.Node, onError func(*Error) bt.Status, err *Error) bt.Status {
	status := n.Fail(err)
	if onError != nil {
		return onError(err)
	}
	return status
}

// errorDetail quotes the error_code and error_msg fields that Nav2's results, and many others, have.
func errorDetail[R any](result *R) (detail string) {
	fields := reflect.ValueOf(result).Elem()
	if fields.Kind() != reflect.Struct {
		return ""
	}
	if code := fields.FieldByName("ErrorCode"); code.IsValid() && !code.IsZero() {
		detail = fmt.Sprintf(" with error code %v", code)
	}
	if message := fields.FieldByName("ErrorMsg"); message.IsValid() && !message.IsZero() {
		detail += fmt.Sprintf(": %v", message)
	}
	return detail
}

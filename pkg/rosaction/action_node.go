package rosaction

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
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
	// CancelEndsRun says that another client's cancel ends the run, as it does for a node
	// that moves the robot and has no OnCancelled hook. The hook then sees only the tree's own cancels.
	CancelEndsRun bool
	// Steady says that OnWaitForResult acts only on new feedback or a changed input, as bt.Steady has it.
	Steady bool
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
	paused *Handle[Goal, Feedback, Result] // the one that a pause gave up, until the goal is sent again
}

// RegisterAction registers an ActionNode whose ports and hooks come from an H:
// a pointer to a struct with port fields and any of the methods named in
// ActionHooks. construct makes one for each node, and is often [bt.Zero].
func RegisterAction[G, F, R, H any](r *bt.Registry, env *Env, spec ActionSpec[G, F, R],
	construct func(*bt.Node) (H, error), options ...bt.Option,
) error {
	ports, makeHooks, err := fromStruct[ActionHooks[G, F, R]](construct, checkMethods)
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
	if !spec.Stationary {
		bt.MovesRobot()(&manifest)
	}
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
	if err := a.fill(); errors.Is(err, ErrNotYet) {
		return bt.Running, nil
	} else if err != nil {
		return a.fail(&Error{Cause: BadGoal, Err: err}), nil
	}
	return a.send()
}

func (a *ActionNode[Goal, Feedback, Result]) send() (bt.Status, error) {
	a.release()
	a.handle = a.link.client.Send(&a.goal, GoalOptions{
		Timeout: a.link.timeout, Stationary: a.spec.Stationary, Repeatable: a.spec.Repeatable, Node: a.node,
	})
	if a.cancelEndsRun() {
		a.handle.onYield = a.handle.abortRun
	}
	return bt.Running, nil
}

func (a *ActionNode[Goal, Feedback, Result]) fill() error {
	a.goal = a.spec.Type.Goal.New()
	if err := a.link.refresh(); err != nil || a.hooks.OnTick == nil {
		return err
	}
	return a.hooks.OnTick(&a.goal)
}

// OnRunning polls for the result.
func (a *ActionNode[Goal, Feedback, Result]) OnRunning() (bt.Status, error) {
	if a.paused != nil {
		return a.resume()
	}
	if a.handle == nil {
		return a.OnStart()
	}
	if outcome, ended := a.handle.Outcome(); ended {
		a.release()
		return a.conclude(outcome), nil
	}
	if a.handle.awaitsRequest() && !a.node.Outdated() && a.node.Replanned() {
		return a.redirect()
	}
	if a.hooks.OnWaitForResult == nil {
		return bt.Running, nil
	}
	update, err := a.hooks.OnWaitForResult(a.handle.Feedback(), &a.goal)
	switch {
	case err != nil:
		a.release()
		return a.fail(&Error{Cause: BadGoal, Err: err}), nil
	case update && a.node.Renew():
		return a.redirect()
	case update && !a.node.Outdated():
		a.handle.Update()
	}
	return bt.Running, nil
}

// redirect replaces the running goal by one made from the node's present inputs, so that the robot does not stop.
func (a *ActionNode[Goal, Feedback, Result]) redirect() (bt.Status, error) {
	if client := a.link.client; a.fill() != nil || a.link.client != client {
		return a.OnStart()
	}
	a.handle.Redirect()
	return bt.Running, nil
}

// OnHalted gives the goal up. The client goes on cancelling it after this returns.
func (a *ActionNode[Goal, Feedback, Result]) OnHalted() {
	if a.handle != nil {
		a.handle.halt()
	}
	a.release()
	a.hooks.errorPorts.report(0, "") // an earlier attempt's error would pass for the reason why the tree failed
	callIfSet(a.hooks.OnHalted)
}

// OnPause gives the goal up, unless it has ended. The next tick sends it again.
func (a *ActionNode[Goal, Feedback, Result]) OnPause() {
	handle := a.handle
	if handle == nil || handle.ended || handle.yielded || a.link.env.leadsHere(a.link.client.Name()) {
		return
	}
	handle.Feedback() // takes in the last of it
	drove := handle.driver != nil
	a.release()
	a.paused = handle
	if drove {
		handle.drive() // or it would resume to find the robot navigating
	}
}

func (a *ActionNode[Goal, Feedback, Result]) resume() (bt.Status, error) {
	if a.node.Outdated() {
		return bt.Running, nil // until the tree starts it for the new goal
	}
	if a.hooks.OnResume != nil {
		a.hooks.OnResume(a.paused.lastFeedback(), &a.goal)
	}
	return a.send()
}

// SteadyFor implements bt.Steady.
func (a *ActionNode[Goal, Feedback, Result]) SteadyFor() time.Duration {
	if a.handle != nil && (a.spec.Steady || a.hooks.OnWaitForResult == nil) {
		return bt.Indefinitely
	}
	return 0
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
	if handle := cmp.Or(a.handle, a.paused); handle != nil {
		handle.Release()
	}
	a.handle, a.paused = nil, nil
}

func (a *ActionNode[Goal, Feedback, Result]) conclude(outcome Outcome[Result]) bt.Status {
	switch {
	case outcome.ByOtherClient && a.cancelEndsRun():
		return bt.Running // the run is ending
	case a.node.Outdated():
		return bt.Failure // the tree drops it, and no hook may act on it
	case outcome.Err != nil:
		return a.fail(outcome.Err)
	}
	hook, status := a.hooks.OnSuccess, bt.Success
	switch outcome.Stage {
	case GoalAborted:
		hook, status = a.hooks.OnAborted, a.failAborted(outcome.Result)
	case GoalCanceled:
		hook = a.hooks.OnCancelled
	}
	if status == bt.Success {
		a.hooks.errorPorts.report(0, "")
	}
	if hook != nil {
		status = hook(outcome.Result)
	}
	if status == bt.Running {
		a.node.Wake()
	}
	return status
}

// cancelEndsRun holds for an operator's stop: were it a success or a failure, the tree would drive on or recover.
func (a *ActionNode[Goal, Feedback, Result]) cancelEndsRun() bool {
	return a.link.env.abortRun != nil && !a.spec.Stationary && (a.hooks.OnCancelled == nil || a.spec.CancelEndsRun)
}

func (a *ActionNode[Goal, Feedback, Result]) failAborted(result *Result) bt.Status {
	account := serverErrorOf(result)
	code, message := uint16(account.code), account.message
	if message == "" && strings.HasPrefix(a.spec.Type.Name, "nav2_msgs/") {
		account.message = meaningOf(code)
	}
	// On Humble, Nav2's results have no room for a code.
	if code == 0 && (!account.hasCode || a.link.env.Distro() == distro.Humble) {
		code = cmp.Or(a.spec.Type.Codes.Unknown, unnamedCode)
	}
	reason := account.explain(fmt.Errorf("%s aborted the goal", a.link.client.Name()))
	a.hooks.errorPorts.report(code, cmp.Or(message, reason.Error()))
	return a.node.Fail(reason)
}

func (a *ActionNode[Goal, Feedback, Result]) fail(err *Error) bt.Status {
	err.Code = err.Cause.code(a.spec.Type.Codes)
	a.hooks.errorPorts.report(cmp.Or(err.Code, unnamedCode), err.Error())
	return failWith(a.node, a.hooks.OnError, err)
}

// failWith records the reason before the hook runs, so that the hook can give a better one.
func failWith(n *bt.Node, onError func(*Error) bt.Status, err *Error) bt.Status {
	status := n.Fail(err)
	if onError != nil {
		return onError(err)
	}
	return status
}

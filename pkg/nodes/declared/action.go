package declared

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type actionHooks = rosaction.ActionHooks[dynamic.Value, dynamic.Value, dynamic.Value]

// An action is the declaration of an ActionNode.
type action struct {
	goal     recipe
	feedback []mapping
	result   reply
	resend   bool
	onCancel bt.Status // Idle if it is not given
}

func readAction(e *entry) registration {
	typ, err := e.types.Action(e.typeName)
	if !e.hasType(err) {
		return nil
	}
	a := action{
		goal:     e.readRecipe("goal", typ.Goal.New()),
		feedback: e.readMappings("feedback", typ.Feedback.New().Type(), bt.Output),
		result:   e.readReply("result", typ.Result.New().Type()),
		resend:   e.flag(e.values["resend"], false),
		onCancel: e.readOnCancel(),
	}
	spec := rosaction.ActionSpec[dynamic.Value, dynamic.Value, dynamic.Value]{
		ID: e.id, Help: e.help("Runs the action " + typ.Name + "."), Type: typ, Server: e.endpoint,
		Stationary: !e.flag(e.values["moves_robot"], true), CancelEndsRun: a.onCancel == bt.Idle, Steady: true,
	}
	return func(r *bt.Registry, env *rosaction.Env) error {
		return rosaction.RegisterActionHooks(r, env, spec, e.ports, a.hooks, e.options()...)
	}
}

func (e *entry) readOnCancel() bt.Status {
	node := e.values["on_cancel"]
	if node == nil {
		return bt.Idle
	}
	text, ok := e.Text(node, "success or failure")
	status := map[string]bt.Status{"success": bt.Success, "failure": bt.Failure}[text]
	if ok && status == bt.Idle {
		e.Errorf(node, "on_cancel is success or failure, not %q", text)
	}
	return status
}

func (a action) hooks(n *bt.Node) (actionHooks, error) {
	goal, goalErr := a.goal.bind(n)
	progress, progressErr := bindOutputs(n, a.feedback)
	result, resultErr := a.result.bind(n)
	return actionHooks{
		OnTick: goal.fill,
		OnWaitForResult: func(feedback, sent *dynamic.Value) (bool, error) {
			if feedback != nil {
				_ = progress.write(*feedback) // a list that is still too short is no reason to stop the goal
			}
			if !a.resend || !goal.changed() && !n.Outdated() {
				return false, nil
			}
			return true, goal.fill(sent)
		},
		OnSuccess:   result.onReply,
		OnCancelled: result.onCancelled(a.onCancel),
		OnAborted:   result.onAborted,
		OnError:     result.onError,
	}, errors.Join(goalErr, progressErr, resultErr)
}

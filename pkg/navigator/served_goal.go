package navigator

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/executor"
	"github.com/bt-navigator/bt_navigator/internal/served"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

var errNoTree = errors.New("the goal names no tree, and the action has no default")

// A servedGoal is a goal of a user's own action. It is an executor.Goal.
type servedGoal struct {
	navigationGoal
	action  *servedAction
	goal    served.Goal
	entries []served.Entry
	invalid error
	text    string // for people

	progress        nav2_msgs.NavigateToPoseFeedback
	measureProgress func() *nav2_msgs.NavigateToPoseFeedback // bound once, so that feedback does not allocate
	warned          bool                                     // of feedback that cannot be filled
	ending          served.Ending
}

// navigationOf returns what goals of all actions have in common, or nil for no goal.
func navigationOf(goal executor.Goal) *navigationGoal {
	if g, ok := goal.(*servedGoal); ok {
		return &g.navigationGoal
	}
	g, _ := goal.(*navigationGoal)
	return g
}

func (c *configured) newServedGoal(a *servedAction, goal served.Goal) *servedGoal {
	g := &servedGoal{navigationGoal: navigationGoal{configured: c, id: goal.ID(), navigator: a.navigator}, action: a, goal: goal}
	g.request.tree, g.entries, g.invalid = goal.Read()
	g.invalid = cmp.Or(g.invalid, checkPoses(g.entries))
	g.text, g.measureProgress = describeEntries(g.entries), g.measure
	if a.spec.Queue {
		a.queue = append(a.queue, g)
	}
	return g
}

// checkPoses refuses a goal that would only fail, after it had put an end to the running one.
func checkPoses(entries []served.Entry) error {
	for _, entry := range entries {
		goals, _ := entry.Value.(nav_msgs.Goals)
		if pose, ok := entry.Value.(geometry_msgs.PoseStamped); ok {
			goals.Goals = []geometry_msgs.PoseStamped{pose}
		}
		if err := (request{goals: goals}).check(); err != nil {
			return fmt.Errorf("{%s}: %w", entry.Key, err)
		}
	}
	return nil
}

// describeEntries gives the goal's numbers and texts, and the length of its lists.
func describeEntries(entries []served.Entry) string {
	var parts []string
	for _, entry := range entries {
		switch v := reflect.ValueOf(entry.Value); v.Kind() {
		case reflect.Struct, reflect.Invalid:
		case reflect.Slice, reflect.Array:
			parts = append(parts, fmt.Sprintf("%d %s", v.Len(), entry.Key))
		case reflect.String:
			parts = append(parts, fmt.Sprintf("%s %q", entry.Key, bt.Summarize(entry.Value)))
		default:
			parts = append(parts, fmt.Sprintf("%s %v", entry.Key, entry.Value))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "with " + strings.Join(parts, ", ")
}

func (g *servedGoal) String() string { return strings.TrimSpace(g.navigator.action + " " + g.text) }

func (g *servedGoal) Describe() runner.Run {
	return runner.Run{Navigator: g.navigator.action, GoalID: g.id, Goal: g.text}
}

func (g *servedGoal) CancelRequested() bool { return g.goal.CancelRequested() }

func (g *servedGoal) Validate(other executor.Goal) (*executor.Tree, error) {
	running := navigationOf(other)
	switch {
	case g.invalid != nil:
		return nil, g.invalid
	case !g.node.Clock().Started():
		return nil, errNoClock
	case cmp.Or(g.request.tree, g.navigator.defaultTree) == "":
		return nil, &refusal{causeLoad, errNoTree}
	case g.action.spec.Queue && (running != nil || g.action.queue[0] != g):
		return nil, executor.ErrQueued
	}
	if err := g.checkNotBusy(g.navigator, running); err != nil {
		return nil, err
	}
	tree, err := g.chooseTree(running)
	if err != nil {
		return nil, err
	}
	hold(&g.tree, tree)
	return tree.Tree, nil
}

func (g *servedGoal) Write() (keys []string, err error) {
	g.node.Logger().Info(fmt.Sprintf("Running %s for %s", g.tree, g))
	n, board := g.navigator, g.navigator.blackboard
	hold(&n.tree, g.tree)
	g.feedback = &feedback{node: g.node, robot: g.robot, navigator: n, started: g.node.Clock().Now()}
	if g.tree.Root().Status() != bt.Running { // after a preemption the tree may still need them
		for _, key := range g.action.spec.Outputs {
			bt.KeyOf[any](board.Blackboard, key).Clear()
		}
		err = board.path.Set(nav_msgs.Path{})
	}
	err = errors.Join(err, board.writeGoal(nav_msgs.Goals{}, g.tree.errorOutputs))
	for _, entry := range g.entries {
		keys, err = append(keys, entry.Key), errors.Join(err, bt.Set(board.Blackboard, entry.Key, entry.Value))
	}
	return keys, err
}

func (g *servedGoal) Feedback() {
	if err := g.goal.Feedback(g.navigator.blackboard.Blackboard, g.measureProgress); err != nil && !g.warned {
		g.warned = true
		g.node.Logger().Warn(fmt.Sprintf("The feedback of %s is incomplete: %v", g.navigator.action, err))
	}
}

// measure reports the time and the recoveries even while the robot's pose is not known.
func (g *servedGoal) measure() *nav2_msgs.NavigateToPoseFeedback {
	g.feedback.measure()
	g.progress = toPoseFeedback(&g.feedback.latest)
	g.progress.NavigationTime = builtin_interfaces.DurationOf(g.node.Clock().Now().Sub(g.feedback.started))
	g.progress.NumberOfRecoveries = saturate(g.navigator.blackboard.recoveryCount())
	return &g.progress
}

func (g *servedGoal) End(outcome runner.Outcome) {
	defer hold(&g.tree, nil)
	g.action.queue = slices.DeleteFunc(g.action.queue, func(other *servedGoal) bool { return other == g })
	g.result = report{verdict: outcome.Verdict, message: outcome.Explain()}
	if g.feedback == nil {
		coded, _ := errors.AsType[*refusal](outcome.Reason)
		g.ending.LoadFailed = coded != nil && coded.cause == causeLoad || errors.Is(outcome.Reason, executor.ErrServersMissing)
		return
	}
	board := g.navigator.blackboard
	g.ending.Status = statusOf(outcome)
	if outcome.Verdict != runner.Succeeded && outcome.Verdict != runner.Preempted {
		g.result.addError(board.lowestError())
		g.result.code = cmp.Or(g.result.code, errorCodeOf(outcome.Node))
	}
	if err := g.goal.Conclude(board.Blackboard); err != nil {
		g.deny(fmt.Errorf("the result cannot be filled: %w", err))
	}
}

// deny takes a success back.
func (g *servedGoal) deny(reason error) {
	if g.result.verdict == runner.Succeeded {
		g.result.verdict = runner.Aborted
	}
	g.result.message = joinReasons(g.result.message, reason.Error())
}

func (g *servedGoal) Answer(notStopped error) {
	if notStopped != nil {
		g.deny(notStopped)
	}
	g.ending.Succeeded, g.ending.Canceled = g.result.verdict == runner.Succeeded, g.result.verdict == runner.Canceled
	g.ending.Code, g.ending.Reason = g.result.code, g.result.message
	g.goal.Answer(g.ending)
	g.announce(fmt.Sprintf("The goal of %s", g), g.result)
}

// statusOf returns the root's last status.
func statusOf(outcome runner.Outcome) bt.Status {
	switch {
	case outcome.Verdict == runner.Succeeded:
		return bt.Success
	case outcome.Verdict == runner.Failed && outcome.Node == nil:
		return bt.Skipped
	case outcome.Verdict == runner.Failed:
		return bt.Failure
	case outcome.Verdict == runner.Faulted:
		return bt.Idle
	default:
		return bt.Running
	}
}

// errorCodeOf returns what n, which may be nil, has written to its port error_code_id.
func errorCodeOf(n *bt.Node) (code uint16) {
	if n == nil {
		return 0
	}
	for _, port := range n.Ports() {
		if port.Name == "error_code_id" && port.Key != "" {
			code, _ = bt.Get[uint16](n.Blackboard(), port.Key) // a key of another type holds no code
		}
	}
	return code
}

package rosaction

import (
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// GoalStage is a step in the life of a goal that we sent.
type GoalStage string

// The stages. One of the last five is a goal's last.
const (
	GoalSent       GoalStage = "sent"
	GoalAccepted   GoalStage = "accepted"
	GoalCancelling GoalStage = "cancelling"
	GoalRejected   GoalStage = "rejected"
	GoalSucceeded  GoalStage = "succeeded"
	GoalAborted    GoalStage = "aborted"
	GoalCanceled   GoalStage = "canceled"
	GoalLost       GoalStage = "lost" // its server does not know it, or we stopped tracking it
)

// Final reports whether no stage follows s.
func (s GoalStage) Final() bool { return s != GoalSent && s != GoalAccepted && s != GoalCancelling }

// finalStage maps an action_msgs/GoalStatus to its stage, if it is a terminal one.
func finalStage(status int8) (stage GoalStage, terminal bool) {
	switch status {
	case action_msgs.GoalStatusStatusSucceeded:
		return GoalSucceeded, true
	case action_msgs.GoalStatusStatusAborted:
		return GoalAborted, true
	case action_msgs.GoalStatusStatusCanceled:
		return GoalCanceled, true
	default:
		return "", false
	}
}

// A GoalEvent reports that a goal has reached a stage.
type GoalEvent struct {
	Stage  GoalStage
	ID     rosidl.GoalID
	Server string
	Node   *bt.Node // that sent it, or nil; its tree may since have been closed
	Moves  bool
	// Goal points to the goal message, whose type depends on the action.
	// It is set for GoalSent only, unless a C++ plugin sent it, and valid only during the call.
	Goal any
}

// WatchGoals calls watch for each event of each goal, until stop is called.
// It is for viewers and recorders: watch must not block or touch a goal.
func (e *Env) WatchGoals(watch func(GoalEvent)) (stop func()) {
	e.watchers = append(e.watchers, &watch)
	return func() { e.watchers = without(slices.Clone(e.watchers), &watch) }
}

func (e *Env) announce(event GoalEvent) {
	for _, watch := range e.watchers {
		(*watch)(event)
	}
}

// WatchTraffic is WatchGoals for what nodes publish, and for their service calls, through Node.
func (e *Env) WatchTraffic(watch func(ros.Traffic)) (stop func()) {
	e.onTraffic = append(e.onTraffic, &watch)
	return func() { e.onTraffic = without(slices.Clone(e.onTraffic), &watch) }
}

func (e *Env) announceTraffic(traffic ros.Traffic) {
	for _, watch := range e.onTraffic {
		if !strings.Contains(traffic.Name, "/_action/") { // those are told as the stages of goals
			(*watch)(traffic)
		}
	}
}

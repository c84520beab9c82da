package lifecycle

import (
	"fmt"
	"slices"

	msgs "github.com/bt-navigator/bt_navigator/msgs/lifecycle_msgs"
)

// State is where a node is in its life. Its values are the ids of lifecycle_msgs/State.
type State uint8

// The four states that a node rests in, and the six that it passes through.
const (
	Unconfigured = State(msgs.StatePrimaryStateUnconfigured)
	Inactive     = State(msgs.StatePrimaryStateInactive)
	Active       = State(msgs.StatePrimaryStateActive)
	Finalized    = State(msgs.StatePrimaryStateFinalized)

	Configuring     = State(msgs.StateTransitionStateConfiguring)
	CleaningUp      = State(msgs.StateTransitionStateCleaningup)
	ShuttingDown    = State(msgs.StateTransitionStateShuttingdown)
	Activating      = State(msgs.StateTransitionStateActivating)
	Deactivating    = State(msgs.StateTransitionStateDeactivating)
	ErrorProcessing = State(msgs.StateTransitionStateErrorprocessing)
)

// stateLabels is indexed by State, with gaps.
func stateLabels() []string {
	return []string{
		0: "unknown", Unconfigured: "unconfigured", Inactive: "inactive", Active: "active", Finalized: "finalized",
		Configuring: "configuring", CleaningUp: "cleaningup", ShuttingDown: "shuttingdown",
		Activating: "activating", Deactivating: "deactivating", ErrorProcessing: "errorprocessing",
	}
}

// String returns the state's ROS label.
func (s State) String() string {
	if labels := stateLabels(); int(s) < len(labels) && labels[s] != "" {
		return labels[s]
	}
	return fmt.Sprintf("State(%d)", uint8(s))
}

func (s State) resting() bool { return s <= Finalized }

func (s State) message() msgs.State { return msgs.State{ID: uint8(s), Label: s.String()} }

// A Transition is a step between states, named by its ROS label.
type Transition string

// The transitions that can be asked for.
const (
	Configure  Transition = "configure"
	Cleanup    Transition = "cleanup"
	Activate   Transition = "activate"
	Deactivate Transition = "deactivate"
	Shutdown   Transition = "shutdown"
)

// The transitions that a callback's outcome chooses between.
const (
	succeeded Transition = "transition_success"
	failed    Transition = "transition_failure"
	crashed   Transition = "transition_error"
)

type edge struct {
	id       uint8
	label    Transition
	from, to State
}

func (e edge) message() msgs.TransitionDescription {
	return msgs.TransitionDescription{
		Transition: msgs.Transition{ID: e.id, Label: string(e.label)},
		StartState: e.from.message(),
		GoalState:  e.to.message(),
	}
}

// graph returns the edges of the standard ROS 2 lifecycle.
func graph() []edge {
	requests := []edge{
		{msgs.TransitionTransitionConfigure, Configure, Unconfigured, Configuring},
		{msgs.TransitionTransitionCleanup, Cleanup, Inactive, CleaningUp},
		{msgs.TransitionTransitionActivate, Activate, Inactive, Activating},
		{msgs.TransitionTransitionDeactivate, Deactivate, Active, Deactivating},
		{msgs.TransitionTransitionUnconfiguredShutdown, Shutdown, Unconfigured, ShuttingDown},
		{msgs.TransitionTransitionInactiveShutdown, Shutdown, Inactive, ShuttingDown},
		{msgs.TransitionTransitionActiveShutdown, Shutdown, Active, ShuttingDown},
	}
	return slices.Concat(requests,
		outcomes(msgs.TransitionTransitionOnConfigureSuccess, Configuring, Inactive, Unconfigured, ErrorProcessing),
		outcomes(msgs.TransitionTransitionOnCleanupSuccess, CleaningUp, Unconfigured, Inactive, ErrorProcessing),
		outcomes(msgs.TransitionTransitionOnActivateSuccess, Activating, Active, Inactive, ErrorProcessing),
		outcomes(msgs.TransitionTransitionOnDeactivateSuccess, Deactivating, Inactive, Active, ErrorProcessing),
		outcomes(msgs.TransitionTransitionOnShutdownSuccess, ShuttingDown, Finalized, Finalized, ErrorProcessing),
		outcomes(msgs.TransitionTransitionOnErrorSuccess, ErrorProcessing, Unconfigured, Finalized, Finalized),
	)
}

// outcomes returns the three ways out of a passing state, whose ids are consecutive.
func outcomes(firstID uint8, from, onSuccess, onFailure, onError State) []edge {
	return []edge{{firstID, succeeded, from, onSuccess}, {firstID + 1, failed, from, onFailure}, {firstID + 2, crashed, from, onError}}
}

func edgesFrom(s State) []edge {
	return slices.DeleteFunc(graph(), func(e edge) bool { return e.from != s })
}

func findEdge(from State, label Transition) (edge, bool) {
	for _, e := range edgesFrom(from) {
		if e.label == label {
			return e, true
		}
	}
	return edge{}, false
}

package lifecycle

import (
	"cmp"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	msgs "github.com/bt-navigator/bt_navigator/msgs/lifecycle_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func (m *Machine) serve() (err error) {
	m.events, err = ros.NewPublisher(m.node, msgs.TransitionEventType(), "~/transition_event", ros.QoS{Depth: 10})
	if err != nil {
		return err
	}
	_, err = ros.Serve(m.node, msgs.ChangeStateService(), "~/change_state", m.changeState)
	return errors.Join(err,
		ros.Answer(m.node, msgs.GetStateService(), "~/get_state", m.getState),
		ros.Answer(m.node, msgs.GetAvailableStatesService(), "~/get_available_states", getStates),
		m.serveEdges("~/get_available_transitions", func() []edge { return edgesFrom(m.state) }),
		m.serveEdges("~/get_transition_graph", graph),
	)
}

// changeState replies once the transition has ended. As in rclcpp, a label overrules the id.
func (m *Machine) changeState(request *msgs.ChangeStateRequest, reply func(*msgs.ChangeStateResponse)) {
	t := cmp.Or(Transition(request.Transition.Label), m.transitionWithID(request.Transition.ID))
	m.Trigger(t, func(err error) { reply(&msgs.ChangeStateResponse{Success: err == nil}) })
}

// transitionWithID returns a label that Trigger refuses, unless the id leads on from the present state.
func (m *Machine) transitionWithID(id uint8) Transition {
	for _, e := range graph() {
		if e.id == id && (e.label != Shutdown || e.from == m.state) {
			return e.label
		}
	}
	return Transition(fmt.Sprint("take transition ", id))
}

func (m *Machine) getState(*msgs.GetStateRequest) msgs.GetStateResponse {
	return msgs.GetStateResponse{CurrentState: m.state.message()}
}

func getStates(*msgs.GetAvailableStatesRequest) (response msgs.GetAvailableStatesResponse) {
	for id, label := range stateLabels() {
		if label != "" {
			response.AvailableStates = append(response.AvailableStates, State(id).message())
		}
	}
	return response
}

func (m *Machine) serveEdges(name string, edges func() []edge) error {
	return ros.Answer(m.node, msgs.GetAvailableTransitionsService(), name,
		func(*msgs.GetAvailableTransitionsRequest) (response msgs.GetAvailableTransitionsResponse) {
			for _, e := range edges() {
				response.AvailableTransitions = append(response.AvailableTransitions, e.message())
			}
			return response
		})
}

func (m *Machine) announce(e edge) {
	now, d := m.node.Clock().Now(), e.message()
	err := m.events.Publish(&msgs.TransitionEvent{
		Timestamp:  uint64(now.UnixNano()), // Lyrical sends Stamp instead.
		Stamp:      builtin_interfaces.TimeOf(now),
		Transition: d.Transition,
		StartState: d.StartState,
		GoalState:  d.GoalState,
	})
	if err != nil {
		m.node.Logger().Warn("A lifecycle event was not sent", zap.Error(err))
	}
}

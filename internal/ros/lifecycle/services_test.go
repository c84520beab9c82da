package lifecycle_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	msgs "github.com/bt-navigator/bt_navigator/msgs/lifecycle_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

func call[Req, Resp any](r *rig, typ rosidl.Service[Req, Resp], name string, request Req) (response *Resp) {
	client, err := ros.NewClient(r.node, typ, "/nav/"+name, nil)
	require.NoError(r, err)
	_, err = client.Call(&request, func(got *Resp, _ error) { response = got })
	require.NoError(r, err)
	require.True(r, r.loop.Await(time.Minute, func() bool { return response != nil }))
	return response
}

func describe(t msgs.Transition, start, goal msgs.State) string {
	return fmt.Sprintf("%d %s: %d %s > %d %s", t.ID, t.Label, start.ID, start.Label, goal.ID, goal.Label)
}

func TestChangeStateByIDOrLabel(t *testing.T) {
	r := newRig(t, distro.Humble)
	for _, step := range []struct {
		transition msgs.Transition
		success    bool
		state      msgs.State
	}{
		{msgs.Transition{ID: 3}, false, msgs.State{ID: 1, Label: "unconfigured"}},
		{msgs.Transition{ID: 1}, true, msgs.State{ID: 2, Label: "inactive"}},
		{msgs.Transition{ID: 2, Label: "activate"}, true, msgs.State{ID: 3, Label: "active"}},
		{msgs.Transition{ID: 5}, false, msgs.State{ID: 3, Label: "active"}},
		{msgs.Transition{Label: "fly"}, false, msgs.State{ID: 3, Label: "active"}},
		{msgs.Transition{ID: 7}, true, msgs.State{ID: 4, Label: "finalized"}},
	} {
		assert.Equal(t, step.success, call(r, msgs.ChangeStateService(), "change_state", msgs.ChangeStateRequest{Transition: step.transition}).Success)
		assert.Equal(t, step.state, call(r, msgs.GetStateService(), "get_state", msgs.GetStateRequest{}).CurrentState)
	}
}

func TestTheGraphIsServed(t *testing.T) {
	r := newRig(t, distro.Humble)
	r.reach(lifecycle.Inactive)
	edges := func(service string) (described []string) {
		for _, e := range call(r, msgs.GetAvailableTransitionsService(), service, msgs.GetAvailableTransitionsRequest{}).AvailableTransitions {
			described = append(described, describe(e.Transition, e.StartState, e.GoalState))
		}
		return described
	}
	assert.Equal(t, []string{
		"2 cleanup: 2 inactive > 11 cleaningup", "3 activate: 2 inactive > 13 activating", "6 shutdown: 2 inactive > 12 shuttingdown",
	}, edges("get_available_transitions"))
	assert.Len(t, edges("get_transition_graph"), 25)
	assert.Len(t, call(r, msgs.GetAvailableStatesService(), "get_available_states", msgs.GetAvailableStatesRequest{}).AvailableStates, 11)
}

func TestEventsAreStampedOnEveryDistribution(t *testing.T) {
	for _, d := range distro.All() {
		r := newRig(t, d)
		var events []string
		_, err := ros.Subscribe(r.node, msgs.TransitionEventType(), "/nav/transition_event", ros.QoS{}, func(e *msgs.TransitionEvent) {
			second := int32(e.Timestamp / 1e9)
			if d == distro.Lyrical {
				second = e.Stamp.Sec
			}
			events = append(events, fmt.Sprint(second, " ", describe(e.Transition, e.StartState, e.GoalState)))
		})
		require.NoError(t, err)
		r.reach(lifecycle.Inactive)
		r.loop.RunFor(time.Second)
		assert.Equal(t, []string{
			"1000 1 configure: 1 unconfigured > 10 configuring", "1001 10 transition_success: 10 configuring > 2 inactive",
		}, events, d)
	}
}

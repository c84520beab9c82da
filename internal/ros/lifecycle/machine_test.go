package lifecycle_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

var errRefused = errors.New("refused")

// A rig is a Machine whose callbacks each take a second.
type rig struct {
	*testing.T
	*lifecycle.Machine
	loop     *loop.Loop
	node     *ros.Node
	called   []string
	outcomes map[string]error
	panics   string
}

func newRig(t *testing.T, d distro.Distro) *rig {
	t.Helper()
	r := &rig{T: t, loop: loop.NewVirtual(time.Unix(1000, 0))}
	var err error
	r.node, err = ros.NewNode(ros.Config{Name: "nav", Distro: d, Driver: inproc.NewGraph(r.loop), Loop: r.loop, Bare: true})
	require.NoError(t, err)
	r.Machine, err = lifecycle.New(r.node, lifecycle.Callbacks{
		Configure: r.callback("configure"), Activate: r.callback("activate"), Deactivate: r.callback("deactivate"),
		Cleanup: r.callback("cleanup"), Shutdown: r.callback("shutdown"), Error: r.callback("error"),
	})
	require.NoError(t, err)
	return r
}

func (r *rig) callback(name string) lifecycle.Callback {
	return func(done func(error)) {
		r.called = append(r.called, name)
		if name == r.panics {
			panic("boom")
		}
		r.loop.After(time.Second, func() {
			done(r.outcomes[name])
			done(errors.New("a second outcome is ignored"))
		})
	}
}

func (r *rig) take(t lifecycle.Transition) (outcome error) {
	finished := false
	r.Trigger(t, func(err error) { outcome, finished = err, true })
	require.True(r, r.loop.Await(time.Minute, func() bool { return finished }))
	return outcome
}

func (r *rig) reach(state lifecycle.State) {
	for _, t := range []lifecycle.Transition{lifecycle.Configure, lifecycle.Activate} {
		if r.State() != state {
			require.NoError(r, r.take(t))
		}
	}
	r.called = nil
}

func (r *rig) stop() {
	stopped := false
	r.Stop(func() { stopped = true })
	require.True(r, r.loop.Await(time.Minute, func() bool { return stopped }))
	assert.Equal(r, lifecycle.Finalized, r.State())
}

func TestEveryTransitionWithEveryOutcome(t *testing.T) {
	for _, c := range []struct {
		from                 lifecycle.State
		transition           lifecycle.Transition
		onSuccess, onFailure lifecycle.State
		calls                string
	}{
		{lifecycle.Unconfigured, lifecycle.Configure, lifecycle.Inactive, lifecycle.Unconfigured, "configure"},
		{lifecycle.Inactive, lifecycle.Activate, lifecycle.Active, lifecycle.Inactive, "activate"},
		{lifecycle.Active, lifecycle.Deactivate, lifecycle.Inactive, lifecycle.Active, "deactivate"},
		{lifecycle.Inactive, lifecycle.Cleanup, lifecycle.Unconfigured, lifecycle.Inactive, "cleanup"},
		{lifecycle.Unconfigured, lifecycle.Shutdown, lifecycle.Finalized, lifecycle.Finalized, "shutdown"},
		{lifecycle.Inactive, lifecycle.Shutdown, lifecycle.Finalized, lifecycle.Finalized, "cleanup shutdown"},
		{lifecycle.Active, lifecycle.Shutdown, lifecycle.Finalized, lifecycle.Finalized, "deactivate cleanup shutdown"},
	} {
		for outcome, want := range map[error]lifecycle.State{nil: c.onSuccess, errRefused: c.onFailure, lifecycle.ErrCrashed: lifecycle.Unconfigured} {
			r := newRig(t, distro.Humble)
			r.reach(c.from)
			calls := strings.Fields(c.calls)
			r.outcomes = map[string]error{calls[0]: outcome}
			if errors.Is(outcome, lifecycle.ErrCrashed) {
				calls = append(calls, "error")
			}
			require.ErrorIs(t, r.take(c.transition), outcome)
			assert.Equal(t, want, r.State(), "%s while %s: %v", c.transition, c.from, outcome)
			assert.Equal(t, calls, r.called)
		}
	}
}

func TestAPanicThatCannotBeMendedFinalizes(t *testing.T) {
	r := newRig(t, distro.Humble)
	r.panics, r.outcomes = "configure", map[string]error{"error": errRefused}
	require.EqualError(t, r.take(lifecycle.Configure), "crashed: boom")
	assert.Equal(t, lifecycle.Finalized, r.State())
}

func TestImpossibleTransitionsAreRefused(t *testing.T) {
	r := newRig(t, distro.Humble)
	require.EqualError(t, r.take(lifecycle.Activate), "cannot activate while unconfigured")
	r.Trigger(lifecycle.Configure, nil)
	require.EqualError(t, r.take(lifecycle.Configure), "cannot configure while configuring")
	require.Error(t, r.take("transition_success"))
	r.loop.RunFor(time.Minute)
	assert.Equal(t, lifecycle.Inactive, r.State())
	assert.Equal(t, []string{"configure"}, r.called)
}

func TestCallbacksWaitForATickThatIsAwaiting(t *testing.T) {
	r := newRig(t, distro.Humble)
	r.loop.Post(func() {
		r.Trigger(lifecycle.Configure, nil)
		r.loop.RunFor(5 * time.Second)
		assert.Empty(t, r.called)
	})
	r.loop.RunFor(time.Minute)
	assert.Equal(t, lifecycle.Inactive, r.State())
}

func TestStopWaitsForTheRunningTransition(t *testing.T) {
	r := newRig(t, distro.Humble)
	r.reach(lifecycle.Inactive)
	r.Trigger(lifecycle.Activate, nil)
	r.stop()
	assert.Equal(t, []string{"activate", "deactivate", "cleanup", "shutdown"}, r.called)
	require.ErrorContains(t, r.take(lifecycle.Configure), "stopping")
	r.stop()
}

func TestStopEndsWhateverTheCallbacksDo(t *testing.T) {
	for _, outcome := range []error{errRefused, lifecycle.ErrCrashed} {
		for _, callback := range []string{"deactivate", "cleanup", "shutdown"} {
			r := newRig(t, distro.Humble)
			r.reach(lifecycle.Active)
			r.outcomes = map[string]error{callback: outcome}
			r.stop()
			assert.Contains(t, r.called, "shutdown")
		}
	}
}

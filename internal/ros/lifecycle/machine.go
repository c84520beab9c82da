// Package lifecycle makes a ROS node a managed one, which `ros2 lifecycle` and
// Nav2's lifecycle manager can drive.
package lifecycle

import (
	"errors"
	"fmt"
	"runtime/debug"

	"go.uber.org/zap"

	msgs "github.com/bt-navigator/bt_navigator/msgs/lifecycle_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// ErrCrashed is wrapped by a callback's error to say that the node may be in no
// known state, which starts error processing. A panic in a callback does the same.
var ErrCrashed = errors.New("crashed")

// A Callback does the work of a transition. It runs from a loop task, and calls
// done once, on the loop, now or later. With an error it leaves things as it
// found them, since the node returns to its former state. A nil Callback succeeds.
type Callback func(done func(error))

// Callbacks holds a node's Callback for each transition.
type Callbacks struct {
	Configure, Activate, Deactivate, Cleanup Callback
	// Shutdown runs after Deactivate, if the node was active, and after Cleanup,
	// if it was configured. So no way out of the active state skips Deactivate.
	Shutdown Callback
	// Error runs after a crash, and releases whatever the node may still hold.
	// If it succeeds the node is unconfigured, and otherwise finalized.
	Error Callback
}

// A Machine is a node's lifecycle. Its services last as long as the node.
type Machine struct {
	node      *ros.Node
	callbacks Callbacks
	events    *ros.Publisher[msgs.TransitionEvent]
	state     State
	stopping  bool
	onStopped []func()
}

// New returns an unconfigured Machine, and offers the lifecycle services on node.
func New(node *ros.Node, callbacks Callbacks) (*Machine, error) {
	m := &Machine{node: node, callbacks: callbacks, state: Unconfigured}
	if err := m.serve(); err != nil {
		return nil, err
	}
	return m, nil
}

// State returns the present state.
func (m *Machine) State() State { return m.state }

// Trigger starts a transition. done, unless nil, runs later with its outcome,
// which is also logged. One that is asked for during another is refused.
func (m *Machine) Trigger(t Transition, done func(error)) {
	if done == nil {
		done = func(error) {}
	}
	e, possible := findEdge(m.state, t)
	var refusal error
	switch {
	case m.stopping:
		refusal = fmt.Errorf("cannot %s: the node is stopping", t)
	case !possible || !m.state.resting():
		refusal = fmt.Errorf("cannot %s while %s", t, m.state)
	default:
		m.begin(e, done)
		return
	}
	m.node.Logger().Warn("Refused a lifecycle transition", zap.Error(refusal))
	m.later(func() { done(refusal) })
}

// Stop is for process exit. It lets a running transition end, then deactivates,
// cleans up and shuts down, as far as each applies, and calls done.
// Every other transition is refused from now on.
func (m *Machine) Stop(done func()) {
	m.stopping = true
	m.onStopped = append(m.onStopped, done)
	m.later(m.unwind)
}

// unwind takes Stop's next step. The end of every transition calls it again.
func (m *Machine) unwind() {
	switch m.state {
	case Active:
		m.stepDown(Deactivate)
	case Inactive:
		m.stepDown(Cleanup)
	case Unconfigured:
		m.stepDown(Shutdown)
	case Finalized:
		waiting := m.onStopped
		m.onStopped = nil
		for _, done := range waiting {
			done()
		}
	}
}

func (m *Machine) stepDown(t Transition) {
	e, _ := findEdge(m.state, t)
	m.begin(e, func(err error) {
		if err != nil && m.state == e.from {
			m.stepDown(Shutdown) // It always leaves that state, so Stop cannot go round for ever.
		}
	})
}

func (m *Machine) begin(e edge, done func(error)) {
	m.follow(e)
	m.runAll(m.work(e), nil, func(err error) {
		finish := func() {
			done(err)
			if m.stopping {
				m.unwind()
			}
		}
		if m.conclude(err); m.state != ErrorProcessing {
			finish()
			return
		}
		m.run(m.callbacks.Error, func(err error) {
			if err == nil && m.stopping && e.label == Shutdown {
				err = errors.New("the node is stopping") // Shutdown would only crash again.
			}
			m.conclude(err)
			finish()
		})
	})
}

// work returns the callbacks that a requested transition runs, in order.
func (m *Machine) work(e edge) []Callback {
	c := m.callbacks
	switch {
	case e.label == Configure:
		return []Callback{c.Configure}
	case e.label == Activate:
		return []Callback{c.Activate}
	case e.label == Deactivate:
		return []Callback{c.Deactivate}
	case e.label == Cleanup:
		return []Callback{c.Cleanup}
	case e.from == Active:
		return []Callback{c.Deactivate, c.Cleanup, c.Shutdown}
	case e.from == Inactive:
		return []Callback{c.Cleanup, c.Shutdown}
	}
	return []Callback{c.Shutdown}
}

// conclude leaves a passing state by the edge that its callback's outcome selects.
func (m *Machine) conclude(err error) {
	outcome := succeeded
	if err != nil {
		m.node.Logger().Error("Failed while "+m.state.String(), zap.Error(err))
		outcome = failed
	}
	if errors.Is(err, ErrCrashed) {
		outcome = crashed
	}
	e, _ := findEdge(m.state, outcome)
	m.follow(e)
}

func (m *Machine) follow(e edge) {
	m.state = e.to
	if e.label == succeeded {
		m.node.Logger().Info("The node is " + e.to.String())
	}
	m.announce(e)
}

// runAll runs every callback, whatever the others' outcome, and joins their errors to failures.
func (m *Machine) runAll(callbacks []Callback, failures error, done func(error)) {
	if len(callbacks) == 0 {
		done(failures)
		return
	}
	m.run(callbacks[0], func(err error) { m.runAll(callbacks[1:], errors.Join(failures, err), done) })
}

// run calls callback from one task and done from another, so that neither runs
// inside a tick's Await, and done never runs inside callback.
func (m *Machine) run(callback Callback, done func(error)) {
	finished := false
	finish := func(err error) {
		if !finished {
			finished = true
			m.later(func() { done(err) })
		}
	}
	if callback == nil {
		finish(nil)
		return
	}
	m.later(func() {
		defer func() {
			if cause := recover(); cause != nil {
				m.node.Logger().Error(fmt.Sprintf("Panic while %s: %v\n%s", m.state, cause, debug.Stack()))
				finish(fmt.Errorf("%w: %v", ErrCrashed, cause))
			}
		}()
		callback(finish)
	})
}

func (m *Machine) later(f func()) { m.node.Loop().NewTask(f).Reset(0) }

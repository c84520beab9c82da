package navigator

import (
	"errors"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/executor"
	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
)

const (
	// discoveryTime is how long autostart looks for another navigator before it offers the actions.
	// Under a lifecycle manager, discovery has had that time already.
	discoveryTime = time.Second
	// transitionPoll paces the wait for a transition to end.
	transitionPoll = 5 * time.Millisecond
)

// Start configures and activates the navigator.
func (n *Navigator) Start(done func(error)) {
	n.lifecycle.Trigger(lifecycle.Configure, func(err error) {
		if err != nil {
			done(err)
			return
		}
		n.lifecycle.Trigger(lifecycle.Activate, done)
	})
}

func (n *Navigator) scheduleAutostart() {
	n.autostart = true
	n.config.Node.Loop().NewTask(func() {
		if !n.stopping && n.lifecycle.State() == lifecycle.Unconfigured { // or else a manager was quicker
			n.starting = true
			n.Start(n.continueAutostart)
		}
	}).Reset(discoveryTime)
}

// continueAutostart activates again for as long as servers are missing: they may take minutes
// to come up, and no manager will ask twice. Any other failure would only happen again.
func (n *Navigator) continueAutostart(err error) {
	n.starting = errors.Is(err, executor.ErrServersMissing) && !n.stopping && n.displaced == nil
	switch {
	case n.starting:
		n.lifecycle.Trigger(lifecycle.Activate, n.continueAutostart)
	case err == nil, n.stopping, n.displaced != nil:
	default:
		if n.configured != nil {
			n.configured.executor.Shut(errInactive)
		}
		n.giveUp(err)
	}
}

func (n *Navigator) giveUp(err error) {
	if n.autostart && !n.stopping && n.config.OnAutostartFailed != nil {
		n.config.OnAutostartFailed(err)
	}
}

// yield leaves the robot to a navigator that was there first, but was discovered only after configure.
func (n *Navigator) yield(reason error) {
	n.config.Node.Logger().Error("Withdrawing: " + reason.Error())
	n.displaced = reason
	if n.configured != nil {
		n.configured.executor.Shut(reason)
	}
	n.withdraw(nil)
}

// withdraw takes the next step towards the unconfigured state, in which no action is offered.
func (n *Navigator) withdraw(error) {
	switch state := n.lifecycle.State(); {
	case n.stopping, n.displaced == nil:
	case state == lifecycle.Active:
		n.lifecycle.Trigger(lifecycle.Deactivate, n.withdraw)
	case state == lifecycle.Inactive:
		n.lifecycle.Trigger(lifecycle.Cleanup, n.withdraw)
	case state == lifecycle.Unconfigured, state == lifecycle.Finalized:
		n.giveUp(n.displaced)
	default:
		n.config.Node.Loop().After(transitionPoll, func() { n.withdraw(nil) })
	}
}

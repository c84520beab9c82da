package rosaction

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/waiting"
)

// maxReplaced is how many replaced goals may run on, on a server that does
// not end them by itself, before the oldest is cancelled.
const maxReplaced = 8

// A goalCodec does what depends on the action's type.
type goalCodec interface {
	sendGoal(*goal) error
	askResult(*goal) (forget func(), err error)
	navigates() bool
}

// A holder is a Handle without its types.
type holder struct {
	owner   *owner
	codec   goalCodec
	relay   *Relay // nil unless another process sends the goals
	options GoalOptions
	task    *loop.Timer

	queued     bool // the request awaits its turn
	redirected bool // and is for a newer navigation goal than current
	wait       waiting.Wait
	current    *goal
	replaced   []*goal
	resends    uint // of the present request
	outage     outage
	driver     *driver // nil unless it moves the robot for a mission

	ended   bool
	yielded bool      // another client has cancelled one of the goals
	onYield func()    // may be nil
	stage   GoalStage // of the result, if it ended with one
	err     *Error
}

func (h *holder) open(o *owner, codec goalCodec, options GoalOptions) {
	*h = holder{owner: o, codec: codec, options: options, task: o.loop.NewTask(h.advance)}
	o.env.waiters = append(o.env.waiters, h.task)
	if o.isController {
		o.env.controller = o
	} else if !options.Stationary {
		o.checkController()
	}
}

// abortRun does not await the cancelled goal's result, since the tree could halt the node meanwhile and drive on.
func (h *holder) abortRun() {
	n := h.options.Node
	h.owner.env.abortRun(fmt.Errorf("another client cancelled the goal that %s (%s) sent to %s", n.ID(), n.Pos(), h.owner.Name()))
}

// Update sends the request again, as it is by then, to replace the running
// goal. Nothing is cancelled, since that would stop the robot at every replan.
func (h *holder) Update() {
	h.resends, h.outage.replans = 0, true
	h.enqueue()
}

// Redirect is Update for a request that serves a newer navigation goal. A result that
// comes before the request is sent says nothing about it, and does not end the handle.
func (h *holder) Redirect() {
	h.redirected = true
	h.Update()
}

// Release gives up whatever of the handle's may still be running. The client
// cancels it, for as long as that takes. An unsent goal is never sent.
func (h *holder) Release() {
	h.task.Stop()
	h.owner.env.waiters, h.queued = without(h.owner.env.waiters, h.task), false
	h.owner.env.drivers, h.driver = without(h.owner.env.drivers, h.driver), nil
	h.giveUpGoals()
	if h.relay != nil {
		h.relay.settle(false)
	}
}

// halt is Release for a node that will not report an Outcome, so the next goal takes over its wait.
func (h *holder) halt() {
	h.handOverWait()
	h.Release()
}

func (h *holder) handOverWait() {
	if h.wait.Reason != waiting.None {
		h.owner.halted, h.wait = h.wait.Paused(h.owner.loop.Now()), waiting.Wait{}
	}
}

// giveUpGoals goes newest first: while a goal is pending, Nav2 reads only that one's cancel flag.
func (h *holder) giveUpGoals() {
	goals := slices.Concat(h.replaced, []*goal{h.current})
	h.current, h.replaced = nil, nil
	for _, g := range slices.Backward(without(goals, nil)) {
		g.step(goalstate.GiveUp)
	}
}

func (h *holder) enqueue() {
	if !h.queued && !h.ended && !h.yielded {
		h.queued = true
		h.resume()
	}
}

func (h *holder) resume() { h.task.Reset(0) }

// advance does whatever is due, and arms the task for whatever is not yet.
func (h *holder) advance() {
	if h.queued && h.wouldStartOutdated() {
		h.queued = false
		h.handOverWait()
	}
	switch {
	case h.current != nil && h.current.Phase == goalstate.Sent:
		if h.reached(h.current.sentAt.Add(h.options.Timeout)) {
			h.current.step(goalstate.AckOverdue)
		}
	case h.outage.err != nil && (!h.queued || !h.owner.Ready()):
		if h.reached(h.outage.deadline) {
			h.fail(h.outage.err)
		}
	case h.queued:
		if h.hasItsTurn() && h.reached(h.owner.nextGoal) {
			h.send()
		}
	case h.current != nil && h.current.mayNeedResending():
		h.resendIfStranded()
	}
}

// wouldStartOutdated reports whether the request is for an earlier navigation goal, and updates no running one.
// A drive may go on while its replacement is being planned, but none may begin.
func (h *holder) wouldStartOutdated() bool {
	return h.current == nil && h.options.Node != nil && h.options.Node.Outdated()
}

// reached reports whether it is t yet, and if not, has advance run then.
func (h *holder) reached(t time.Time) bool {
	if h.owner.loop.Now().Before(t) {
		h.task.ResetAt(t)
		return false
	}
	return true
}

// hasItsTurn fails the handle if it has waited for too long.
func (h *holder) hasItsTurn() bool {
	o, now := h.owner, h.owner.loop.Now()
	if h.current != nil {
		return o.Ready() // a running goal goes on while its server is asked again
	}
	reason, cause := o.obstacle(!h.options.Stationary)
	if reason == o.halted.Reason && reason != h.wait.Reason {
		h.wait, o.halted = o.halted, waiting.Wait{}
	}
	if waited := h.wait.Continue(reason, now); reason != waiting.None {
		err := Error{Cause: StillMoving, Server: cause.Name, Timeout: o.env.Settings().StopTimeout()}
		switch reason {
		case waiting.ForServer:
			err.Cause, err.Timeout = ServerAbsent, max(h.options.Timeout, o.timeToReturn(now.Add(-waited)))
		case waiting.ForController:
			err.Cause = ServerAbsent
		case waiting.ForNavigation:
			err.Cause = Navigating
		default:
		}
		if h.reached(now.Add(err.Timeout - waited)) {
			h.fail(&err)
		}
	}
	return reason == waiting.None
}

func (h *holder) send() {
	next := h.newGoal(h.nextID())
	next.list(true)
	if err := h.codec.sendGoal(next); err != nil {
		next.list(false)
		h.fail(&Error{Cause: SendFailed, Err: err})
		return
	}
	h.owner.track(next)
	h.drive()
	h.owner.holdBackNextGoal()
	h.outage.updated = h.outage.updated || h.current != nil
	h.retireCurrent()
	h.current, h.queued, h.redirected = next, false, false
	h.outage.resumed, h.outage.err = h.outage.err != nil, nil
	h.advance()
}

func (h *holder) nextID() rosidl.GoalID {
	if h.relay != nil {
		return h.relay.offered
	}
	return h.owner.env.node.NewUUID()
}

func (h *holder) retireCurrent() {
	if h.current != nil {
		h.current.step(goalstate.Replace)
		h.replaced = append(h.replaced, h.current)
	}
	h.replaced = slices.DeleteFunc(h.replaced, func(g *goal) bool { return !g.MayBeRunning() })
	if len(h.replaced) > maxReplaced {
		h.replaced[0].step(goalstate.GiveUp)
		h.replaced = h.replaced[1:]
	}
}

// hear takes the verdict on the current goal. A result drops an update
// that came too late to be sent, unless that is a Redirect.
func (h *holder) hear(g *goal, effects goalstate.Effects) {
	switch {
	case effects.Has(goalstate.DeliverResult) && h.queued && h.redirected:
		h.current = nil
		h.resume()
	case effects.Has(goalstate.DeliverResult):
		h.stage = g.result
		h.end()
	case effects.Has(goalstate.FailRejected):
		h.fail(&Error{Cause: Rejected})
	case effects.Has(goalstate.FailUnacknowledged):
		h.lose(&Error{Cause: NotAcknowledged, Timeout: h.options.Timeout})
	case effects.Has(goalstate.FailLost):
		h.lose(&Error{Cause: ServerLost})
	}
}

// yieldToOtherClient makes the handle end as cancelled. An update would undo the cancel,
// since Nav2 reads only the newest goal's cancel flag, so none is sent or left running.
func (h *holder) yieldToOtherClient(cancelled *goal) {
	h.yielded, h.queued = true, false
	callIfSet(h.onYield)
	if cancelled != h.current || cancelled.MayBeStranded() && cancelled.result == "" {
		h.end() // no result of its is worth waiting for
	}
}

func (h *holder) fail(err *Error) {
	err.Server, h.err = cmp.Or(err.Server, h.owner.Name()), err
	h.end()
}

func (h *holder) end() {
	h.ended = true
	h.Release()
	if h.options.Node != nil {
		h.options.Node.Wake()
	}
}

package rosaction

import (
	"cmp"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

// maxReplaced is how many replaced goals may run on, on a server that does
// not end them by itself, before the oldest is cancelled.
const maxReplaced = 8

// GoalOptions configure Client.Send.
type GoalOptions struct {
	// Timeout bounds the wait for the server, and again the wait for each acknowledgement.
	Timeout time.Duration
	// Stationary says that the goal does not move the robot, so it neither waits for others to stop nor delays them.
	Stationary bool
	// Repeatable is as in ActionSpec.
	Repeatable bool
	// Node, if any, is woken when there is an Outcome, and named in GoalEvents.
	Node *bt.Node
}

// An Outcome is how a goal ended: with a result, or with an error.
type Outcome[R any] struct {
	Stage  GoalStage // GoalSucceeded, GoalAborted or GoalCanceled, unless Err is set
	Result *R
	Err    *Error
	// ByOtherClient says that another client, such as an operator, cancelled the goal or one that it
	// replaced. Stage is then GoalCanceled, and Result is the server's if it gave one, or else empty.
	ByOtherClient bool
}

// A Handle follows one goal, and the updates that replace it, to an Outcome.
type Handle[G, F, R any] struct {
	client  *Client[G, F, R]
	options GoalOptions
	request *G
	task    *loop.Timer

	queued     bool // request awaits its turn
	redirected bool // and is for a newer navigation goal than current
	yielded    bool // another client has cancelled one of the goals
	queuedAt   time.Time
	current    *goal[G, F, R]
	replaced   []*goal[G, F, R]
	ackDue     time.Time
	strandedAt time.Time // zero, or when to conclude that current will never run
	resends    uint      // of the present request

	feedback      F
	feedbackIsNew bool
	outcome       Outcome[R]
	ended         bool
	// closeWait ends a wait that ran out, once the holder has heard so. If it is halted first, the next goal fails in its place.
	closeWait func()
}

// Send sends request as soon as the rules allow, and reads it only then. That
// is after the current tick at the earliest: a reactive parent starts the new
// action before it halts the old one, and the new one must see that halt.
func (c *Client[G, F, R]) Send(request *G, options GoalOptions) *Handle[G, F, R] {
	h := &Handle[G, F, R]{client: c, options: options, request: request}
	h.task = c.loop.NewTask(h.advance)
	c.handles = append(c.handles, h)
	h.Update()
	return h
}

// Update sends the request again, as it is by then, to replace the running
// goal. Nothing is cancelled, since that would stop the robot at every replan.
func (h *Handle[G, F, R]) Update() {
	h.resends = 0
	h.enqueue()
}

// Redirect is Update for a request that serves a newer navigation goal. A result that
// comes before the request is sent says nothing about it, and does not end the handle.
func (h *Handle[G, F, R]) Redirect() {
	h.redirected = true
	h.Update()
}

// Feedback returns the newest feedback if it has not been returned before, or nil.
// The next call may overwrite it.
func (h *Handle[G, F, R]) Feedback() *F {
	h.client.feedback.Drain()
	if !h.feedbackIsNew {
		return nil
	}
	h.feedbackIsNew = false
	return &h.feedback
}

// Outcome returns how the goal ended, once it has.
func (h *Handle[G, F, R]) Outcome() (outcome Outcome[R], ended bool) {
	if h.closeWait != nil {
		h.closeWait()
		h.closeWait = nil
	}
	return h.outcome, h.ended
}

// Release gives up whatever of the handle's may still be running. The client
// cancels it, for as long as that takes. An unsent goal is never sent.
func (h *Handle[G, F, R]) Release() {
	h.task.Stop()
	if h.queued && h.current == nil && !h.client.Ready() {
		h.client.brokenWait += h.client.loop.Now().Sub(h.queuedAt)
	}
	h.client.handles = without(h.client.handles, h)
	goals := h.replaced
	if h.current != nil {
		goals = append(goals, h.current)
	}
	h.queued, h.current, h.replaced = false, nil, nil
	// Newest first: while a goal is pending, Nav2 reads only that one's cancel flag.
	for _, g := range slices.Backward(goals) {
		g.step(goalstate.GiveUp)
	}
}

func (h *Handle[G, F, R]) enqueue() {
	if !h.queued && !h.ended && !h.yielded {
		h.queued, h.queuedAt = true, h.client.loop.Now()
		h.resume()
	}
}

func (h *Handle[G, F, R]) resume() { h.task.Reset(0) }

// advance does whatever is due, and arms the task for whatever is not yet.
func (h *Handle[G, F, R]) advance() {
	switch {
	case h.current != nil && h.current.Phase == goalstate.Sent:
		if h.reached(h.ackDue) {
			h.current.step(goalstate.AckOverdue)
		}
	case h.queued:
		if h.serverIsReady() && h.othersHaveStopped() && h.reached(h.client.pace.nextGoal) {
			h.send()
		}
	case h.current != nil && h.current.mayBeStranded():
		h.resendIfStranded()
	}
}

// reached reports whether it is t yet, and if not, has advance run then.
func (h *Handle[G, F, R]) reached(t time.Time) bool {
	if h.client.loop.Now().Before(t) {
		h.task.ResetAt(t)
		return false
	}
	return true
}

func (h *Handle[G, F, R]) serverIsReady() bool {
	if h.client.Ready() {
		return true
	}
	// A running goal goes on while its server is asked again, and is failed only if that has left.
	if h.current == nil && h.reached(h.queuedAt.Add(h.options.Timeout-h.client.brokenWait)) {
		h.closeWait = func() { h.client.brokenWait = 0 }
		h.fail(&Error{Cause: ServerAbsent, Timeout: h.options.Timeout})
	}
	return false
}

func (h *Handle[G, F, R]) othersHaveStopped() bool {
	if h.options.Stationary || h.current != nil {
		return true
	}
	env := h.client.env
	others := env.stopping(inTheWayOf(h.client.name))
	if len(others) == 0 || !h.reached(env.await(others, h.queuedAt)) {
		return len(others) == 0
	}
	// A restarted server denies what was sent to the one before, and that is no reason to fail its first goal.
	if !slices.ContainsFunc(others, func(r *record) bool { return !r.neverReached(h.client.name) }) {
		if env.markWaitedOut(others); len(env.stopping(inTheWayOf(h.client.name))) == 0 {
			return true
		}
	}
	h.closeWait = func() { env.markWaitedOut(others) }
	h.fail(env.stillMoving(others))
	return false
}

func (h *Handle[G, F, R]) send() {
	next, err := sendGoal(h)
	if err != nil {
		h.fail(&Error{Cause: SendFailed, Err: err})
		return
	}
	if h.current != nil {
		h.retire(h.current)
	}
	h.current, h.queued, h.redirected, h.strandedAt = next, false, false, time.Time{}
	h.ackDue = h.client.loop.Now().Add(h.options.Timeout)
	h.task.ResetAt(h.ackDue)
}

func (h *Handle[G, F, R]) retire(g *goal[G, F, R]) {
	g.step(goalstate.Replace)
	h.replaced = slices.DeleteFunc(append(h.replaced, g), func(g *goal[G, F, R]) bool { return !g.MayBeRunning() })
	if len(h.replaced) > maxReplaced {
		h.replaced[0].step(goalstate.GiveUp)
		h.replaced = h.replaced[1:]
	}
}

// deliver ends the handle with the current goal's result, dropping an update
// that came too late to be sent, unless that is a Redirect.
func (h *Handle[G, F, R]) deliver(outcome Outcome[R]) {
	if h.queued && h.redirected {
		h.current, h.queuedAt = nil, h.client.loop.Now()
		h.resume()
		return
	}
	h.end(outcome)
}

// yieldToOtherClient makes the handle end as cancelled. An update would undo the cancel,
// since Nav2 reads only the newest goal's cancel flag, so none is sent or left running.
func (h *Handle[G, F, R]) yieldToOtherClient(cancelled *goal[G, F, R]) {
	h.yielded, h.queued = true, false
	if cancelled != h.current || cancelled.crossed && !cancelled.gaveFeedback && cancelled.outcome.Result == nil {
		h.end(Outcome[R]{}) // no result of its is worth waiting for
	}
}

func (h *Handle[G, F, R]) fail(err *Error) {
	if err.Server == "" {
		err.Server = h.client.name
	}
	h.end(Outcome[R]{Err: err})
}

func (h *Handle[G, F, R]) end(outcome Outcome[R]) {
	if h.yielded {
		empty := h.client.action.Result.New()
		outcome = Outcome[R]{Stage: GoalCanceled, Result: cmp.Or(outcome.Result, &empty), ByOtherClient: true}
	}
	h.outcome, h.ended = outcome, true
	h.Release()
	if h.options.Node != nil {
		h.options.Node.Wake()
	}
}

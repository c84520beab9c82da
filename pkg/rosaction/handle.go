package rosaction

import (
	"cmp"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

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
	holder
	client        *Client[G, F, R]
	request       *G
	result        *R
	feedback      F
	feedbackIsNew bool
	hasFeedback   bool
}

// Send sends request as soon as the rules allow, and reads it only then. That
// is after the current tick at the earliest: a reactive parent starts the new
// action before it halts the old one, and the new one must see that halt.
func (c *Client[G, F, R]) Send(request *G, options GoalOptions) *Handle[G, F, R] {
	h := &Handle[G, F, R]{client: c, request: request}
	h.open(&c.owner, h, options)
	h.enqueue()
	return h
}

// Feedback returns the newest feedback if it has not been returned before, or nil.
// The next call may overwrite it.
func (h *Handle[G, F, R]) Feedback() *F {
	h.owner.drainFeedback()
	if !h.feedbackIsNew {
		return nil
	}
	h.feedbackIsNew = false
	return &h.feedback
}

// lastFeedback returns the newest feedback, or nil if there was none.
func (h *Handle[G, F, R]) lastFeedback() *F {
	if !h.hasFeedback {
		return nil
	}
	return &h.feedback
}

// Outcome returns how the goal ended, once it has.
func (h *Handle[G, F, R]) Outcome() (outcome Outcome[R], ended bool) {
	outcome = Outcome[R]{Stage: h.stage, Result: h.result, Err: h.err}
	if h.ended && h.yielded {
		empty := h.client.action.Result.New()
		outcome = Outcome[R]{Stage: GoalCanceled, Result: cmp.Or(h.result, &empty), ByOtherClient: true}
	}
	return outcome, h.ended
}

func (h *Handle[G, F, R]) sendGoal(g *goal) error {
	forget, err := h.client.sendGoal.Call(&rosidl.SendGoalRequest[G]{GoalID: g.id, Goal: *h.request}, g.onAcknowledgement)
	if g.calls.add(forget, err); err == nil {
		g.announce(GoalEvent{Stage: GoalSent, Goal: h.request})
	}
	return err
}

func (h *Handle[G, F, R]) askResult(g *goal) (forget func(), err error) {
	return h.client.getResult.Call(&rosidl.GetResultRequest{GoalID: g.id}, func(reply *rosidl.GetResultResponse[R], err error) {
		if err != nil && g.Claim == goalstate.Held {
			h.fail(&Error{Cause: BadReply, Err: err})
		} else if err == nil && g.onResult(reply.Status) {
			h.result = &reply.Result
		}
	})
}

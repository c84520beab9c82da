package rosaction

import (
	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

// A goal joins one goalstate.State to the network: it turns replies into events, and effects into requests.
type goal[G, F, R any] struct {
	record
	id     rosidl.GoalID
	client *Client[G, F, R]
	handle *Handle[G, F, R]

	retry        *loop.Timer
	pulse        pulse[G, F, R]
	calls        openCalls // the goal itself and requests for its result
	cancels      openCalls
	gaveFeedback bool
	crossed      bool // another goal ended on the server as this one arrived
	cancelHeard  bool // the server has shown that it has a cancel
	treeCancels  int  // requests of Cancel nodes that have, or may have, hit it
	announcedEnd bool
	outcome      Outcome[R]
}

// sendGoal sends the handle's request under a new id.
func sendGoal[G, F, R any](h *Handle[G, F, R]) (*goal[G, F, R], error) {
	c := h.client
	g := &goal[G, F, R]{
		record: record{server: c.name, moves: !h.options.Stationary},
		id:     c.node.NewUUID(), client: c, handle: h,
	}
	forget, err := c.sendGoal.Call(&rosidl.SendGoalRequest[G]{GoalID: g.id, Goal: *h.request}, g.onAcknowledgement)
	if err != nil {
		return nil, err
	}
	g.calls.add(forget, nil)
	g.retry = c.loop.NewTimer(func() { g.step(goalstate.RetryDue) })
	c.track(g)
	c.holdBackNextGoal()
	g.announce(GoalSent)
	return g, nil
}

func (g *goal[G, F, R]) onAcknowledgement(reply *rosidl.SendGoalResponse, err error) {
	switch {
	case err != nil: // as if it were lost
	case reply.Accepted:
		g.step(goalstate.Alive)
	case g.Phase == goalstate.Sent:
		g.announce(GoalRejected)
		g.step(goalstate.Rejected)
	}
}

func (g *goal[G, F, R]) askResult() {
	g.calls.add(g.client.getResult.Call(&rosidl.GetResultRequest{GoalID: g.id}, g.onResult))
}

func (g *goal[G, F, R]) onResult(reply *rosidl.GetResultResponse[R], err error) {
	if err != nil {
		if g.Claim == goalstate.Held {
			g.handle.fail(&Error{Cause: BadReply, Err: err})
		}
		return
	}
	stage, terminal := finalStage(reply.Status)
	if !terminal {
		g.step(goalstate.Unknown)
		return
	}
	g.outcome = Outcome[R]{Stage: stage, Result: &reply.Result}
	if stage == GoalCanceled {
		g.noticeCancel()
	}
	g.stop(stage, goalstate.Result)
}

func (g *goal[G, F, R]) sendCancel() {
	if !g.client.cancel.Ready() {
		return
	}
	unknown := goalstate.Unknown
	if g.Phase == goalstate.Sent {
		unknown = goalstate.CancelMissed
	}
	g.cancels.add(g.client.cancel.Call(cancelByID(g.id), func(reply *action_msgs.CancelGoalResponse, err error) {
		switch {
		case err != nil: // as if it were lost
		case reply.ReturnCode == action_msgs.CancelGoalResponseErrorUnknownGoalID:
			g.denied = true
			g.step(unknown)
		case reply.ReturnCode == action_msgs.CancelGoalResponseErrorNone && len(reply.GoalsCanceling) > 0:
			g.step(goalstate.CancelAccepted)
		default:
			g.step(goalstate.CancelRefused)
		}
	}))
}

// cancelByID names the goal, since an empty request would cancel those of other clients too.
func cancelByID(id rosidl.GoalID) *cancelRequest {
	request := new(cancelRequest)
	request.GoalInfo.GoalID.UUID = id
	return request
}

// noticeCancel is called when the server shows that it has a cancel for the goal.
func (g *goal[G, F, R]) noticeCancel() {
	if g.Claim != goalstate.GivenUp && g.treeCancels == 0 {
		g.handle.yieldToOtherClient(g)
	}
}

// stop handles a terminal status or a result.
func (g *goal[G, F, R]) stop(stage GoalStage, event goalstate.Event) {
	if g.MayBeRunning() {
		g.announce(stage)
		g.client.holdBackNextGoal()
		if update := g.handle.current; g.Claim == goalstate.Replaced && update != nil && (g.gaveFeedback || stage == GoalSucceeded) {
			update.cross()
		}
	}
	g.step(event)
}

func (g *goal[G, F, R]) step(event goalstate.Event) {
	before := g.State
	effects := g.Step(event)
	if effects.Has(goalstate.SendCancel) {
		g.sendCancel()
	}
	if effects.Has(goalstate.AskResult) {
		g.askResult()
	}
	// With no server there is nothing to retry; its return starts the cancels again.
	if effects.Has(goalstate.ArmRetry) && g.client.cancel.Ready() {
		g.retry.Reset(g.RetryDelay())
	}
	g.noteProgress(before)
	g.tellHolder(effects)
}

func (g *goal[G, F, R]) noteProgress(before goalstate.State) {
	if before.Phase == goalstate.Sent && g.Phase != goalstate.Sent && g.Claim == goalstate.Held {
		g.announce(GoalAccepted)
		g.pulse.start(g)
		g.handle.resume()
	}
	if before.Claim != goalstate.GivenUp && g.Claim == goalstate.GivenUp {
		g.givenUpAt = g.client.loop.Now()
		g.announce(GoalCancelling)
	}
	if !before.LongDenied() && g.LongDenied() {
		g.waitedOut = true
		g.client.env.goalsChanged()
	}
	if before.Phase != goalstate.Ended && g.Phase == goalstate.Ended {
		g.forget()
	}
}

func (g *goal[G, F, R]) tellHolder(effects goalstate.Effects) {
	switch {
	case effects.Has(goalstate.DeliverResult):
		g.handle.deliver(g.outcome)
	case effects.Has(goalstate.FailRejected):
		g.handle.fail(&Error{Cause: Rejected})
	case effects.Has(goalstate.FailUnacknowledged):
		g.handle.fail(&Error{Cause: NotAcknowledged, Timeout: g.handle.options.Timeout})
	case effects.Has(goalstate.FailLost):
		g.handle.fail(&Error{Cause: ServerLost})
	}
}

// forget releases everything that the goal holds.
func (g *goal[G, F, R]) forget() {
	g.announce(GoalLost)
	g.Phase = goalstate.Ended
	g.retry.Stop()
	g.pulse.stop()
	g.calls.forgetAll()
	g.cancels.forgetAll()
	g.client.goals = without(g.client.goals, g)
	if g.Claim == goalstate.GivenUp {
		g.client.env.goalsChanged()
	}
}

// announce does nothing once a final stage has been announced.
func (g *goal[G, F, R]) announce(stage GoalStage) {
	if g.announcedEnd {
		return
	}
	g.announcedEnd = stage.Final()
	event := GoalEvent{Stage: stage, ID: g.id, Server: g.server, Node: g.handle.options.Node, Moves: g.moves}
	if stage == GoalSent {
		event.Goal = g.handle.request
	}
	g.client.env.announce(event)
}

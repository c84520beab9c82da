package rosaction

import (
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/waiting"
)

// A goal joins one goal's state to the network: it turns replies into events, and effects into requests.
type goal struct {
	waiting.Goal
	id     rosidl.GoalID
	owner  *owner
	holder *holder

	sentAt, silentSince time.Time
	retry, overdue      *loop.Timer
	calls               openCalls // the goal itself and requests for its result
	cancels             openCalls
	treeCancels         int  // requests of Cancel nodes that have, or may have, hit it
	listed              bool // in the Ledger
	announcedEnd        bool
	resendable          bool
	result              GoalStage
}

func (h *holder) newGoal(id rosidl.GoalID) *goal {
	o := h.owner
	g := &goal{id: id, owner: o, holder: h, sentAt: o.loop.Now()}
	g.Server, g.Moves, g.Repeatable = &o.server, !h.options.Stationary, h.options.Repeatable
	g.retry, g.overdue = o.loop.NewTimer(func() { g.step(goalstate.RetryDue) }), o.loop.NewTimer(g.becomeOverdue)
	return g
}

// awaited reports whether the goal runs, and a node awaits its result.
func (g *goal) awaited() bool { return g.Phase == goalstate.Live && g.Claim == goalstate.Held }

func (g *goal) onAcknowledgement(reply *rosidl.SendGoalResponse, err error) {
	switch {
	case err != nil: // as if it were lost
	case reply.Accepted:
		g.step(goalstate.Alive)
	case g.Phase == goalstate.Sent:
		g.announce(GoalEvent{Stage: GoalRejected})
		g.step(goalstate.Rejected)
	}
}

func (g *goal) onStatus(status int8) {
	if status == action_msgs.GoalStatusStatusCanceling || status == action_msgs.GoalStatusStatusCanceled {
		g.noticeCancel()
	}
	if stage, terminal := finalStage(status); terminal && g.holder.relay != nil {
		g.onResult(status) // its sender need not ask for one
	} else if terminal {
		g.stop(stage, goalstate.Stopped)
	} else if status != action_msgs.GoalStatusStatusUnknown {
		g.step(goalstate.Alive)
	}
}

// onResult reports whether the result is the one that the holder ends with.
func (g *goal) onResult(status int8) bool {
	stage, terminal := finalStage(status)
	if !terminal {
		g.step(goalstate.Unknown)
		return false
	}
	if g.result = stage; stage == GoalCanceled {
		g.noticeCancel()
	}
	held := g.Claim == goalstate.Held
	g.stop(stage, goalstate.Result)
	return held && g.holder.ended
}

// mayCancel does not ask whether a cancel was sent before: that one may have been lost.
func (g *goal) mayCancel() bool { return g.owner.cancel.Ready() }

func (g *goal) sendCancel() {
	if !g.mayCancel() {
		return
	}
	unknown := goalstate.Unknown
	if g.Phase == goalstate.Sent {
		unknown = goalstate.CancelMissed
	}
	g.cancels.add(g.owner.cancel.Call(cancelByID(g.id), func(reply *action_msgs.CancelGoalResponse, err error) {
		switch {
		case err != nil: // as if it were lost
		case reply.ReturnCode == action_msgs.CancelGoalResponseErrorUnknownGoalID:
			g.step(unknown)
		case reply.ReturnCode == action_msgs.CancelGoalResponseErrorNone && len(reply.GoalsCanceling) > 0:
			g.step(goalstate.CancelAccepted)
		case reply.ReturnCode == action_msgs.CancelGoalResponseErrorGoalTerminated && (g.adopted() || g.holder.relay != nil):
			g.step(goalstate.Stopped)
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
func (g *goal) noticeCancel() {
	g.Facts |= waiting.Cancelling
	if g.Claim != goalstate.GivenUp && g.treeCancels == 0 {
		g.holder.yieldToOtherClient(g)
	}
}

// stop handles a terminal status or a result.
func (g *goal) stop(stage GoalStage, event goalstate.Event) {
	if g.MayBeRunning() {
		g.announce(GoalEvent{Stage: stage})
		g.owner.holdBackNextGoal()
		if update := g.holder.current; g.Claim == goalstate.Replaced && update != nil && (g.Facts&waiting.GaveFeedback != 0 || stage == GoalSucceeded) {
			update.noteRace(true)
		}
	}
	g.step(event)
}

func (g *goal) step(event goalstate.Event) {
	before := g.State
	effects := g.Step(event)
	if effects.Has(goalstate.SendCancel) {
		g.sendCancel()
	}
	if effects.Has(goalstate.AskResult) && !g.adopted() {
		g.calls.add(g.holder.codec.askResult(g))
	}
	// With no server there is nothing to retry; its return starts the cancels again.
	if effects.Has(goalstate.ArmRetry) && g.owner.cancel.Ready() {
		g.retry.Reset(g.RetryDelay())
	}
	g.relist()
	g.noteProgress(before)
	g.holder.hear(g, effects)
}

func (g *goal) noteProgress(before goalstate.State) {
	o := g.owner
	if before.Phase == goalstate.Sent && g.Phase != goalstate.Sent && g.Claim == goalstate.Held {
		g.announce(GoalEvent{Stage: GoalAccepted})
		o.apply(o.server.Accepted())
		g.holder.resume()
	}
	if before.Claim != goalstate.GivenUp && g.Claim == goalstate.GivenUp {
		// The extra period lets a wait that began in the same tick run out first, so that the tree hears of it.
		g.overdue.Reset(o.env.Settings().StopTimeout() + o.env.Settings().LoopDuration)
		g.announce(GoalEvent{Stage: GoalCancelling})
	}
	if before.Phase != goalstate.Ended && g.Phase == goalstate.Ended {
		g.forget()
	} else if g.Disowned() && !before.Disowned() {
		o.env.goalsChanged()
	}
}

// becomeOverdue suspects the server too: a dead one looks just the same.
func (g *goal) becomeOverdue() {
	g.Facts |= waiting.Overdue
	g.relist()
	g.owner.drainFeedback() // which would show that it is not stranded
	g.owner.apply(g.Server.Suspect())
	g.owner.env.goalsChanged()
}

// forget releases everything that the goal holds.
func (g *goal) forget() {
	g.announce(GoalEvent{Stage: GoalLost})
	g.Phase = goalstate.Ended
	g.relist()
	g.retry.Stop()
	g.overdue.Stop()
	g.calls.forgetAll()
	g.cancels.forgetAll()
	g.owner.goals = without(g.owner.goals, g)
	if g.Claim == goalstate.GivenUp {
		g.owner.env.goalsChanged()
	}
}

// announce completes the event. It does nothing once a final stage has been announced.
func (g *goal) announce(event GoalEvent) {
	if !g.announcedEnd {
		g.announcedEnd = event.Stage.Final()
		event.ID, event.Server, event.Node, event.Moves = g.id, g.Server.Name, g.holder.options.Node, g.Moves
		g.owner.env.announce(event)
	}
}

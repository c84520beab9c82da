package rosaction

import (
	"cmp"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/waiting"
)

// Nav2's SimpleActionServer strands a goal that arrives just as its worker exits: it
// accepts the goal, never runs it, and does not end it on a cancel. Only the next goal
// clears it away. All that shows is that another goal ended about then, and then silence.

const (
	// silenceLimit is how long a goal that raced with an end may give no feedback, on a server that gives any.
	silenceLimit = time.Second
	// muteSilenceLimit is for a server that gives none, such as a planner.
	muteSilenceLimit = 5 * time.Second
	// maxDoublings keeps the growing limit from overflowing.
	maxDoublings = 10
)

// holdBackNextGoal keeps a goal from arriving as the worker exits, and a tree from sending in a hot loop.
func (o *owner) holdBackNextGoal() {
	for _, other := range o.env.owners {
		if other.Name() == o.Name() { // a declared node and a Go node have a client each
			other.nextGoal = o.loop.Now().Add(o.env.Settings().LoopDuration)
		}
	}
}

// noticeEnd is called when a goal of any client has ended.
func (o *owner) noticeEnd() {
	o.holdBackNextGoal()
	for _, g := range o.goals {
		g.noteRace(g.Repeatable)
	}
}

// noteRace takes whether it would do no harm to send the request again.
func (g *goal) noteRace(resendable bool) {
	g.Facts |= waiting.Raced
	if g.resendable = g.resendable || resendable; g.awaited() && g.mayNeedResending() {
		g.holder.resume()
	}
}

func (g *goal) mayNeedResending() bool { return g.resendable && g.MayBeStranded() }

// resendIfStranded sends the request again once the current goal has been silent for too long.
// The limit doubles each time, so that a server that is only slow gets to finish.
func (h *holder) resendIfStranded() {
	g, limit := h.current, muteSilenceLimit
	if h.owner.drainFeedback(); g.Server.GivesFeedback {
		limit = silenceLimit
	}
	g.silentSince = cmp.Or(g.silentSince, h.owner.loop.Now())
	if g.MayBeStranded() && h.reached(g.silentSince.Add(limit<<min(h.resends, maxDoublings))) {
		if h.relay != nil {
			h.relay.silent = g
			return
		}
		h.resends++
		h.enqueue()
	}
}

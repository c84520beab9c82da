package rosaction

import (
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

// Nav2's SimpleActionServer strands a goal that arrives just as its worker exits: it
// accepts the goal, never runs it, and does not end it on a cancel. Only the next goal
// clears it away. All that shows is that another goal ended about then, and then silence.

const (
	// silenceLimit is how long a crossed goal may give no feedback, on a server that gives any.
	silenceLimit = time.Second
	// muteSilenceLimit is for a server that gives none, such as a planner.
	muteSilenceLimit = 5 * time.Second
	// maxDoublings keeps the growing limit from overflowing.
	maxDoublings = 10
)

type goalSet map[rosidl.GoalID]struct{}

// noticeEnds looks for a goal, of any client, that has ended since the last status.
func (c *Client[G, F, R]) noticeEnds(statuses []action_msgs.GoalStatus) {
	c.ended, c.endedBefore = c.endedBefore, c.ended
	clear(c.ended)
	news := false
	for _, s := range statuses {
		if _, terminal := finalStage(s.Status); terminal {
			id := s.GoalInfo.GoalID.UUID
			_, known := c.endedBefore[id]
			c.ended[id], news = struct{}{}, news || !known
		}
	}
	if !news {
		return
	}
	c.holdBackNextGoal()
	for _, g := range c.goals {
		if g.handle.options.Repeatable {
			g.cross()
		}
	}
}

func (g *goal[G, F, R]) cross() {
	g.crossed = true
	if g == g.handle.current && g.mayBeStranded() {
		g.handle.resume()
	}
}

func (g *goal[G, F, R]) mayBeStranded() bool {
	return g.Phase == goalstate.Live && g.crossed && !g.gaveFeedback
}

// strandedForGood reports whether a given-up goal is no reason to wait any more.
// Otherwise it would hold up every other server's motion until its own got another goal.
func (g *goal[G, F, R]) strandedForGood() bool {
	silenceTells := g.handle.options.Repeatable || g.client.givesFeedback
	if !g.waitedOut || !g.cancelHeard || !silenceTells {
		return false
	}
	g.client.feedback.Drain()
	return g.mayBeStranded()
}

// resendIfStranded sends the request again once the current goal has been silent for too long.
// The limit doubles each time, so that a server that is only slow gets to finish.
func (h *Handle[G, F, R]) resendIfStranded() {
	c := h.client
	c.feedback.Drain()
	if h.strandedAt.IsZero() {
		limit := muteSilenceLimit
		if c.givesFeedback {
			limit = silenceLimit
		}
		h.strandedAt = c.loop.Now().Add(limit << min(h.resends, maxDoublings))
	}
	if h.current.mayBeStranded() && h.reached(h.strandedAt) {
		h.resends++
		h.enqueue()
	}
}

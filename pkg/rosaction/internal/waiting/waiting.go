// Package waiting decides who waits for whom. Like goalstate, it has no clock and no network.
//
// A goal that we gave up may go on moving the robot while its server brakes, so other motion
// waits for it. What it holds up follows from that goal and its server alone: see Standing.
// Those who wait only read this. When their time is up they fail, and nothing else changes.
package waiting

import (
	"iter"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

// Facts are what has been seen of a goal beside its phase. They are only ever added to.
type Facts uint8

// The facts.
const (
	Raced        Facts = 1 << iota // it arrived as another goal ended on its server
	GaveFeedback                   // so it has run
	Cancelling                     // its server has shown that it has a cancel
	Overdue                        // the stop timeout has passed since it was given up
)

// A Goal is a goal that was sent.
type Goal struct {
	goalstate.State
	Facts             Facts
	Server            *Server
	Moves, Repeatable bool
}

// MayBeStranded reports whether the server may have accepted the goal only to never run it.
func (g *Goal) MayBeStranded() bool {
	return g.Phase == goalstate.Live && g.Facts&(Raced|GaveFeedback) == Raced
}

// Standing is what a goal holds up, if it Moves.
type Standing uint8

// The standings.
const (
	Clear    Standing = iota // nothing
	Stubborn                 // all but its own server, whose next goal may be all that ends it
	Stopping                 // every motion, and the result
)

// Standing never clears a goal for its age alone: a controller can take longer to brake than anyone waits.
func (g *Goal) Standing() Standing {
	switch {
	case g.Claim != goalstate.GivenUp || !g.MayBeRunning() || g.Server.Presence == Absent:
		return Clear
	case g.Facts&Overdue == 0 && !g.Disowned():
		return Stopping
	case g.Facts&Overdue != 0 && (g.Phase == goalstate.Sent || g.stranded()):
		return Clear // presumed lost; a sign of life brings it back
	default:
		return Stubborn
	}
}

// Unconfirmed reports whether the goal may be running on a server that is there, for all that the server has said.
func (g *Goal) Unconfirmed() bool {
	return g.MayBeRunning() && g.Server.Presence > Absent && !g.Disowned() && (g.Facts&Overdue == 0 || !g.stranded())
}

// stranded needs a server whose silence means something.
func (g *Goal) stranded() bool {
	return g.MayBeStranded() && g.Facts&Cancelling != 0 && (g.Repeatable || g.Server.GivesFeedback)
}

// holdsUp reports whether a new motion on the named server must wait for g.
func (g *Goal) holdsUp(server string) bool {
	return g.Moves && (g.Standing() == Stopping || g.Standing() == Stubborn && g.Server.Name != server)
}

// Reason is what a request waits for.
type Reason uint8

// The reasons.
const (
	None Reason = iota
	ForServer
	ForStop
	ForController
	ForNavigation // only in a mission, and not for Obstacle to say
)

// Obstacle returns why a request cannot go to its server now, and which server is the cause.
// A request starts a motion unless it is stationary or updates a running goal. controller may be nil.
func Obstacle(to *Server, startsMotion bool, goals iter.Seq[*Goal], controller *Server) (Reason, *Server) {
	if to.Presence != Ready {
		return ForServer, to
	} else if !startsMotion {
		return None, nil
	}
	for g := range goals {
		if g.holdsUp(to.Name) {
			return ForStop, g.Server
		}
	}
	if needsController(to, controller) {
		return ForController, controller
	}
	return None, nil
}

// needsController holds back a spin or a back-up: the costmap that keeps it from colliding lives in the controller's process.
func needsController(to, controller *Server) bool {
	return controller != nil && controller.Name != to.Name && controller.Presence != Ready
}

// A Wait is how long a request has waited for one Reason.
type Wait struct {
	Reason Reason
	since  time.Time // zero while paused
	spent  time.Duration
}

// Continue returns the time waited so far, which starts anew with a new reason.
func (w *Wait) Continue(reason Reason, now time.Time) time.Duration {
	if reason != w.Reason {
		*w = Wait{Reason: reason}
	} else if !w.since.IsZero() {
		w.spent += now.Sub(w.since)
	}
	w.since = now
	return w.spent
}

// Paused returns the wait for the next request to continue. Without that, a tree
// that keeps switching between nodes would never learn that it waits in vain.
func (w *Wait) Paused(now time.Time) Wait {
	return Wait{Reason: w.Reason, spent: w.Continue(w.Reason, now)}
}

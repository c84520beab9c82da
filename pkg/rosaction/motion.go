package rosaction

import (
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

// A goalOwner is a Client of any action type.
type goalOwner interface {
	// stopping appends the goals that were given up but may still be running on a server that is there.
	stopping(to []*record) []*record
	// resume lets goals that are waiting their turn look again.
	resume()
	// ownsGoals reports whether any goal that it sent is not known to have ended.
	ownsGoals() bool
	expectCancel(service string) (replied func(*cancelResponse))
}

// expectCancel is called before a Cancel node sends a request to the named service. A cancel of the
// goals that are there now then counts as our own, unless the reply shows that the request spared them.
func (e *Env) expectCancel(service string) (replied func(*cancelResponse)) {
	var all []func(*cancelResponse)
	for _, c := range e.clients {
		all = append(all, c.expectCancel(service))
	}
	return func(reply *cancelResponse) {
		for _, replied := range all {
			replied(reply)
		}
	}
}

// A record is the part of a goal that does not depend on its type.
type record struct {
	goalstate.State
	server    string
	moves     bool
	givenUpAt time.Time
	denied    bool // its server has answered a cancel with "unknown goal"
	// awaitedSince is when a goal began to wait for this one, or zero. The wait goes on if that goal is
	// halted, or a tree that keeps switching between nodes would never learn that the robot has not stopped.
	awaitedSince time.Time
	// waitedOut is set once someone has waited the whole StopTimeout for this goal,
	// or its server has denied knowing it for about as long.
	waitedOut bool
}

// excused reports whether the goal has used up its claim on our patience: it
// was never acknowledged, so most likely it never arrived.
func (r *record) excused() bool { return r.waitedOut && r.Phase == goalstate.Sent }

// neverReached reports whether the goal was sent to server, which shows no sign of having got it.
func (r *record) neverReached(server string) bool {
	return r.server == server && r.denied && r.Phase == goalstate.Sent
}

// A selector picks the given-up goals that someone must wait for.
type selector func(*record) bool

func anyGoal(r *record) bool    { return !r.excused() }
func motionGoal(r *record) bool { return r.moves && !r.excused() }

// inTheWayOf selects what holds back a motion goal for server. An overdue goal
// on that same server does not: Nav2's servers can strand a goal where no
// cancel reaches it, and only the next goal clears it away.
func inTheWayOf(server string) selector {
	return func(r *record) bool { return motionGoal(r) && (!r.waitedOut || r.server != server) }
}

func (e *Env) stopping(wanted selector) []*record {
	var goals []*record
	for _, c := range e.clients {
		goals = c.stopping(goals)
	}
	return slices.DeleteFunc(goals, func(r *record) bool { return !wanted(r) })
}

// await notes that a goal has been waiting for these since the given time, and returns when the wait runs out.
func (e *Env) await(goals []*record, since time.Time) (deadline time.Time) {
	for _, r := range goals {
		if r.awaitedSince.IsZero() {
			r.awaitedSince = e.node.Loop().Now()
		}
		if r.awaitedSince.Before(since) {
			since = r.awaitedSince
		}
	}
	return since.Add(e.Settings().StopTimeout())
}

// markWaitedOut records that the wait for goals ran out.
func (e *Env) markWaitedOut(goals []*record) {
	// A goal given up during the wait keeps its claim. The slack is for one given up in the same tick.
	began := e.node.Loop().Now().Add(e.Settings().LoopDuration - e.Settings().StopTimeout())
	for _, r := range goals {
		r.waitedOut = r.waitedOut || !r.givenUpAt.After(began)
		r.awaitedSince = time.Time{}
	}
}

func (e *Env) stillMoving(goals []*record) *Error {
	return &Error{Cause: StillMoving, Server: goals[0].server, Timeout: e.Settings().StopTimeout()}
}

// Busy reports whether a goal that we gave up may still be moving the robot.
func (h *Host) Busy() bool { return len(h.stopping(motionGoal)) > 0 }

// WhenSettled calls done once the Env is not Busy, at once if it is not now.
// After the StopTimeout it calls done with an error instead; the cancels go on.
func (h *Host) WhenSettled(done func(error)) { h.whenStopped(motionGoal, done) }

// Drain is WhenSettled for every given-up goal, moving or not. It precedes Close.
func (h *Host) Drain(done func()) {
	h.whenStopped(anyGoal, func(err error) {
		if err != nil {
			h.node.Logger().Warn(fmt.Sprintf("No longer waiting: %v", err))
		}
		done()
	})
}

// A stopWaiter is one pending call of whenStopped.
type stopWaiter struct {
	deadline time.Time
	task     *loop.Timer
}

func (e *Env) whenStopped(wanted selector, done func(error)) {
	if len(e.stopping(wanted)) == 0 {
		done(nil)
		return
	}
	l := e.node.Loop()
	w := &stopWaiter{deadline: l.Now().Add(e.Settings().StopTimeout())}
	w.task = l.NewTask(func() {
		goals := e.stopping(wanted)
		if len(goals) > 0 && l.Now().Before(w.deadline) {
			w.task.ResetAt(w.deadline)
			return
		}
		e.waiters = without(e.waiters, w)
		if len(goals) > 0 {
			e.markWaitedOut(goals)
			done(e.stillMoving(goals))
		} else {
			done(nil)
		}
	})
	w.task.ResetAt(w.deadline)
	e.waiters = append(e.waiters, w)
}

// goalsChanged tells all who wait that a goal has stopped or a server has come or gone.
func (e *Env) goalsChanged() {
	for _, w := range e.waiters {
		w.task.Reset(0)
	}
	for _, c := range e.clients {
		c.resume()
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

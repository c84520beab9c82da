package rosaction

import (
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/waiting"
)

// goals yields every goal that is not known to have ended.
func (e *Env) goals(yield func(*waiting.Goal) bool) {
	for _, o := range e.owners {
		for _, g := range o.goals {
			if !yield(&g.Goal) {
				return
			}
		}
	}
}

// rivals yields the goals that a motion on o may have to wait for. Missions and navigators drive one robot.
func (o *owner) rivals(yield func(*waiting.Goal) bool) {
	for g := range o.env.goals {
		if !yield(g) {
			return
		}
	}
	if peer := o.env.peer; peer != nil && !o.env.leadsHere(o.Name()) {
		for g := range peer.goals {
			if !peer.leadsHere(g.Server.Name) && !yield(g) {
				return
			}
		}
	}
}

func (o *owner) obstacle(startsMotion bool) (waiting.Reason, *waiting.Server) {
	var controller *waiting.Server
	if c := o.controller(); c != nil {
		controller = &c.server
	}
	reason, cause := waiting.Obstacle(&o.server, startsMotion, o.rivals, controller)
	if reason == waiting.None && startsMotion && o.env.navigationRuns() && !o.env.leadsHere(o.Name()) {
		return waiting.ForNavigation, &o.server
	}
	return reason, cause
}

// unstopped returns a given-up goal that may still be running, or nil.
func (e *Env) unstopped(stationaryToo bool) *waiting.Goal {
	for g := range e.goals {
		if (g.Moves || stationaryToo) && g.Standing() != waiting.Clear {
			return g
		}
	}
	return nil
}

// Busy reports whether a goal that we gave up may still be moving the robot.
func (h *Host) Busy() bool { return h.unstopped(false) != nil }

// WhenSettled calls done once the Env is not Busy, at once if it is not now.
// After the StopTimeout it calls done with an error instead; the cancels go on.
// It also waits for what the tree left to Deliver.
func (h *Host) WhenSettled(done func(error)) {
	h.whenStopped(false, func(err error) { h.WhenDelivered(func() { done(err) }) })
}

// Drain is WhenSettled for every given-up goal, moving or not. It precedes Close.
func (h *Host) Drain(done func()) {
	if h.missions == nil {
		h.drain(done)
		return
	}
	h.missions.drain(func() { h.drain(done) })
}

func (h *Host) drain(done func()) {
	h.whenStopped(true, func(err error) {
		if err != nil {
			h.node.Logger().Warn(fmt.Sprintf("No longer waiting: %v", err))
		}
		h.WhenDelivered(done)
	})
}

func (e *Env) whenStopped(stationaryToo bool, done func(error)) {
	if e.unstopped(stationaryToo) == nil {
		done(nil)
		return
	}
	l, limit := e.node.Loop(), e.Settings().StopTimeout()
	deadline := l.Now().Add(limit)
	var task *loop.Timer
	task = l.NewTask(func() {
		var err error
		if g := e.unstopped(stationaryToo); g != nil && l.Now().Before(deadline) {
			task.ResetAt(deadline)
			return
		} else if g != nil {
			err = &Error{Cause: StillMoving, Server: g.Server.Name, Timeout: limit}
		}
		e.waiters = without(e.waiters, task)
		done(err)
	})
	task.ResetAt(deadline)
	e.waiters = append(e.waiters, task)
}

// goalsChanged tells all who wait that a goal holds up less than it did, or that a server has come or gone.
func (e *Env) goalsChanged() {
	if e.wakeWaiters(); e.peer != nil {
		e.peer.wakeWaiters()
	}
}

func (e *Env) wakeWaiters() {
	for _, task := range e.waiters {
		task.Reset(0)
	}
	for _, o := range e.owners {
		if reason, _ := o.obstacle(true); reason != o.halted.Reason {
			o.halted = waiting.Wait{}
		}
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

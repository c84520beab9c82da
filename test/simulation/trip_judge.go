package simulation

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The servers and the witness call ended, received, cleared, cancelled and moving at any time.
// Outside a trip, t is nil and they do nothing.

func (t *trip) recent(event time.Time) bool { return t.w.loop.Now().Sub(event) <= t.grace }

// superseded returns the mission whose destination g is for, if a newer one has taken its place.
func (t *trip) superseded(g *goal) *mission {
	for _, m := range t.missions {
		if m.request.destination == g.to && m.status == aborted && m != t.newest() {
			return m
		}
	}
	return nil
}

// outdated reports whether g is work for an older goal. A first step is for whichever goal comes.
func (t *trip) outdated(g *goal) bool {
	if g.to > 0 {
		return t.superseded(g) != nil
	}
	return g.origin.sent.Before(t.preemptedAt) && !strings.HasPrefix(g.origin.step, firstStep)
}

// planning returns the planner that has been asked for a newer destination than g's, if any.
func (t *trip) planning(g *goal) *server {
	newer := func(request *goal) bool { return request.active() && request.to > max(g.to, 0) }
	for _, s := range t.w.servers {
		if s.kind == planner && (newer(s.current) || newer(s.pending)) {
			return s
		}
	}
	return nil
}

// ended takes a mission's end. No route fails by itself on a trip, so an older mission that is aborted was preempted.
func (t *trip) ended(m *mission) {
	if t != nil && m.status == aborted && slices.Contains(t.missions, m) && m != t.newest() {
		t.w.tally[TripPreempted]++
		t.preemptedAt = m.ended
		t.upsetOldWork()
	}
}

// received takes each goal that a server accepts.
func (t *trip) received(s *server, g *goal) {
	if t == nil {
		return
	}
	t.goalsSent++
	t.stepsSent[g.origin.step]++
	old := t.superseded(g)
	switch {
	case t.stopped != nil && s.kind != planner && (g.origin.node != t.stopped.origin.node || g.origin.sent.Sub(t.stoppedAt) > usualTrip):
		t.w.violate(Yields, "%v got %v after another client cancelled %v", s, g, t.stopped)
	case (s.name == "spin" || s.name == "backup") && !t.w.servers[0].reachable():
		t.w.violate(NoBlindMotion, "%v got %v", s, g)
	case old != nil && g.origin.sent.After(old.ended) && !t.lateUpdate(s, g):
		t.w.violate(Dropped, "%v was sent to %v %v after %v was preempted", g, s, g.origin.sent.Sub(old.ended), old)
	}
}

// lateUpdate reports whether g only brings a drive that goes on anyway a path from just before the preemption.
func (t *trip) lateUpdate(s *server, g *goal) bool {
	return s.kind == controller && t.recent(t.preemptedAt) && (s.pending == g || t.recent(t.driveEnded))
}

// cleared takes each request to clear a costmap.
func (t *trip) cleared() {
	if t != nil && t.stopped != nil {
		t.w.violate(Yields, "a costmap was cleared after another client cancelled %v", t.stopped)
	}
}

// cancelled takes each of the navigator's cancels that a server accepts.
func (t *trip) cancelled(s *server, g *goal) {
	if t == nil || s.kind != controller || !t.replans || !t.seesGoal || t.superseded(g) == nil {
		return
	}
	switch {
	case t.stopped != nil, t.controllerLost:
	case t.recent(t.driveEnded): // g is an update that crossed the end of its drive
	case !t.updates && t.plannedTo > g.to:
	default:
		t.w.violate(DrivesOn, "%v was cancelled", g)
	}
}

// moving takes each control cycle in which s moves the robot for g.
func (t *trip) moving(s *server, g *goal) {
	if t == nil || t.superseded(g) == nil || g.status == canceling || s.pending != nil || t.recent(t.preemptedAt) {
		return
	}
	if s.kind == controller && (t.planning(g) != nil || t.recent(t.plannedAt) && t.plannedTo > g.to) {
		t.w.tally[DroveOn]++
		return
	}
	t.w.violate(Dropped, "%v still runs on %v, %v after the last preemption", g, s, t.w.loop.Now().Sub(t.preemptedAt))
}

// expectArrival awaits the end of a trip that must succeed, or else breaks the given invariant.
func (t *trip) expectArrival(invariant Invariant) {
	w, m := t.w, t.newest()
	if w.await(patience, t.over); m.result != succeeded {
		w.violate(invariant, "%v is %s", m, statusName(m.status))
		return
	}
	t.checkItinerary(m.request.destination)
	runs := 0 // each began with a goal that found the navigator idle, and ended with a success
	for _, m := range t.missions {
		if m.result == succeeded {
			runs++
		}
	}
	for _, step := range []string{firstStep + "0", firstStep + "1"} {
		if want := runs * t.firstSteps[step]; t.stepsSent[step] != want {
			w.violate(NotRepeated, "the step %q sent %d goals, not %d", step, t.stepsSent[step], want)
		}
	}
}

// checkItinerary checks that the robot went to the destination, did the rest of its route from there, and stayed.
func (t *trip) checkItinerary(destination float64) {
	deeds, end := t.w.robot.deeds, destination
	if t.goesHome {
		end = home
	}
	var at float64
	var visited, didLast bool
	for _, d := range deeds {
		at = cmp.Or(d.to, at)
		visited = visited || d.to == destination
		didLast = didLast || visited && d.step == lastStep
	}
	if !visited || at != end || didLast != t.hasLast {
		t.w.violate(Arrived, "the route to x=%v succeeded after %v", destination, deeds)
	}
}

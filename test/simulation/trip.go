package simulation

import (
	"fmt"
	"slices"
	"time"
)

// plansDiscarded is how many plans in a row the navigator discards before it lets a new goal wait for one.
const plansDiscarded = 3

// A trip takes one route in fair weather: the network is sound, and a server fails only where the
// route must get over it. So unlike in the storm, there is one right outcome, and a time by which it is due.
//
// This file plays the trip, and trip_judge.go judges it.
type trip struct {
	w *world
	route
	treeChoice
	grace time.Duration // what "at once" allows: a tick, the pacing of goals, and the packets between

	missions    []*mission
	stumbles    bool // the next drive to finish is to fail
	stumbled    bool // one has, which used up a retry
	goalsSent   int
	stepsSent   map[string]int
	preemptedAt time.Time
	plannedAt   time.Time // when a plan was last delivered
	plannedTo   float64   // the newest destination that has had one
	driveEnded  time.Time

	stopped        *goal // by another client
	stoppedAt      time.Time
	controllerLost bool
}

// travel plays what comes before the storm.
func (w *world) travel() {
	w.pass(clockPeriod + usualTrip) // until the robot's pose is known
	switch roll := w.IntN(100); {
	case roll < 2:
		w.callItself()
	case roll < 50:
		w.trip = newTrip(w)
		w.trip.play()
		w.trip = nil
	}
}

func newTrip(w *world) *trip {
	w.note("--- a trip begins")
	t := &trip{w: w, route: builtInRoute(), grace: 2*w.period + 10*usualTrip, stepsSent: map[string]int{}}
	t.action = pick(w.dice, toPose, toPose, toPose, throughPoses)
	if !w.builtIn {
		t.tree = "trip.xml"
		t.route = w.writeRoute(t.action, t.tree)
		w.routes[t.treeChoice] = true
	}
	return t
}

func (t *trip) play() {
	w := t.w
	finale := pick(w.dice, t.arrive, t.arrive, t.arrive, t.stopByHand, t.loseController)
	t.stumbles = t.recovers && w.chance(0.3)
	t.send()
	for range pick(w.dice, 0, 1, 1, 1, 2, 5) {
		t.awaitMoment()
		t.send()
	}
	if w.violation == nil {
		finale()
	}
}

// awaitMoment lets some time pass, and often stops just as something happens.
func (t *trip) awaitMoment() {
	w := t.w
	sent, done := t.goalsSent+w.IntN(4), len(w.robot.deeds)+w.IntN(2)
	w.await(w.span(100*ms, 4*time.Second), pick(w.dice,
		func() bool { return t.goalsSent > sent || t.over() },
		func() bool { return len(w.robot.deeds) > done || t.over() },
		t.over))
	w.pass(w.span(10*time.Microsecond, 200*ms))
}

func (t *trip) newest() *mission { return t.missions[len(t.missions)-1] }
func (t *trip) over() bool       { return !t.newest().open() }

// send sends the trip's next goal, at times behind some that cannot run.
func (t *trip) send() {
	w := t.w
	queued := w.chance(0.1) && len(t.missions) <= plansDiscarded
	if queued {
		tree := w.saveTree("absent.xml", `<Spin server_name="absent"/>`, "")
		for range 1 + w.IntN(3) {
			w.tally[ServerMissing]++
			w.operator.send(t.action, tree)
			w.pass(usualTrip)
		}
	}
	before, sent := slices.IndexFunc(t.missions, (*mission).open), t.goalsSent
	w.operator.send(t.action, t.tree)
	if !w.await(usualTrip, func() bool { return w.operator.find(w.operator.lastSent) != nil }) {
		w.violate(Recovers, "a good goal was not accepted")
		return
	}
	t.missions = append(t.missions, w.operator.find(w.operator.lastSent))
	underWay := func() bool { return before < 0 && t.goalsSent > sent || before >= 0 && !t.missions[before].open() }
	if queued && !w.await(t.grace, underWay) {
		w.violate(NoQueue, "%v has not begun after %v", t.newest(), t.grace)
	}
}

func (t *trip) arrive() { t.expectArrival(NotFailed) }

// stopByHand has another client cancel the goal that moves the robot.
func (t *trip) stopByHand() {
	s := t.awaitMotion(t.w.servers)
	if s == nil {
		t.arrive()
		return
	}
	t.w.tally[TripStopped]++
	t.stopped, t.stoppedAt = s.mover(), t.w.loop.Now()
	s.cancelAll()
	if t.w.await(stopTimeout, t.over); t.newest().result != aborted {
		t.w.violate(Yields, "%v is %s", t.newest(), statusName(t.newest().status))
	}
}

// loseController ends the controller's process in mid-drive, and starts another sooner or later.
func (t *trip) loseController() {
	w := t.w
	t.stumbles = false
	s := t.awaitMotion(w.servers[:1])
	if s == nil {
		t.arrive()
		return
	}
	w.tally[ControllerGone]++
	t.controllerLost = true
	inTime, to := w.chance(0.7), s.mover().to
	s.die()
	if inTime {
		s.returnAfter(w.span(10*ms, stopTimeout-t.grace))
	} else {
		s.returnAfter(w.span(stopTimeout, 4*stopTimeout))
	}
	if inTime && t.replans && to != home && !t.stumbled {
		t.expectArrival(Resumes)
	} else if !w.await(patience, t.over) {
		w.violate(OneResult, "%v has no result", t.newest())
	}
	w.await(patience, s.reachable)
}

// awaitMotion returns one of servers once it moves the robot for a goal that the navigator
// is not about to give up anyway, or nil if the trip ends first.
func (t *trip) awaitMotion(servers []*server) (found *server) {
	t.awaitMoment()
	t.w.await(patience, func() bool {
		i := slices.IndexFunc(servers, t.movesSteadily)
		if i >= 0 && !t.over() {
			found = servers[i]
		}
		return found != nil || t.over()
	})
	return found
}

func (t *trip) movesSteadily(s *server) bool {
	g := s.mover()
	waiting := len(t.missions) > 1 && t.missions[len(t.missions)-2].open()
	if g == nil || g.status != executing || waiting || t.recent(t.preemptedAt) || t.recent(t.driveEnded) {
		return false
	}
	if !t.outdated(g) {
		return true
	}
	planner := t.planning(g)
	return s.kind == controller && planner != nil && planner.due.Sub(t.w.loop.Now()) > t.grace
}

func (t *trip) drawWork(k kind) time.Duration {
	switch {
	case k == planner && t.w.chance(0.08):
		return t.w.span(300*ms, 7*time.Second)
	case k == planner:
		return t.w.span(ms, 100*ms)
	case k == controller:
		return t.w.span(200*ms, 2*time.Second)
	default:
		return t.w.span(50*ms, time.Second)
	}
}

// upsetOldWork follows a preemption: what was under way may now end at once, or never.
func (t *trip) upsetOldWork() {
	for _, s := range t.w.servers {
		if g := s.mover(); g != nil && s.activity == working && t.superseded(g) != nil {
			s.workLeft = pick(t.w.dice, 0, endless, s.workLeft)
		}
	}
}

// finishing is told that g's work is done, and reports whether it is to fail.
func (t *trip) finishing(s *server, g *goal) (fails bool) {
	switch {
	case t.outdated(g) && t.w.chance(0.5):
		t.w.tally[OldWorkFailed]++
		fails = true
	case t.stumbles && s.kind == controller && g.to != home:
		t.stumbles, t.stumbled, fails = false, true, true
	}
	switch {
	case s.kind == controller:
		t.driveEnded = t.w.loop.Now()
	case s.kind == planner && !fails:
		t.plannedAt, t.plannedTo = t.w.loop.Now(), max(t.plannedTo, g.to)
	}
	return fails
}

// callItself runs a tree that hands its goal to the very navigator that runs it.
func (w *world) callItself() {
	const name = "itself.xml"
	w.note("--- a tree calls its own navigator")
	w.tally[CalledItself]++
	action, ports := toPose, ` goal="{goal}" behavior_tree="`+name+`"`
	tag := w.newGrower(action).stockOr("NavigateToPose", "MyNavigate")
	if w.chance(0.2) {
		action, tag, ports = throughPoses, "NavigateThroughPoses", ` goals="{goals}" behavior_tree="`+name+`"`
	}
	call := element(tag, ports+pick(w.dice, "", ` server_name="/`+action+`"`, ` server_name="{server}"`))
	if w.chance(0.3) {
		call = element("RetryUntilSuccessful", ` num_attempts="3"`, call)
	}
	w.operator.send(action, w.saveTree(name, element("Sequence", "", fmt.Sprintf(`<Script code="server := '%s'"/>`, action), call), ""))
	const mostGoals = 4 // the operator's, and one for each attempt
	w.await(stopTimeout, func() bool { return len(w.operator.missions) > mostGoals })
	if len(w.operator.missions) > mostGoals || !w.await(patience, w.operator.content) {
		w.violate(NoSelfLoop, "%d goals came of one request, and %v is still open", len(w.operator.missions), w.operator.waitingFor())
	}
}

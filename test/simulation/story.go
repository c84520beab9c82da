package simulation

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const (
	// stopTimeout is how long the navigator promises to wait for a goal that it gave up.
	stopTimeout = 3 * time.Second
	// patience is how long anything may take once faults have stopped.
	patience = time.Minute
)

func (w *world) storm() {
	w.note("--- the storm begins")
	w.network.stormy = true
	w.sendMission()
	for range 3 + w.IntN(10) {
		w.pass(pick(w.dice, w.span(100*time.Microsecond, 100*ms), w.span(20*ms, 600*ms)))
		w.happen()
	}
	w.pass(w.span(ms, time.Second))
}

func (w *world) happen() {
	switch roll := w.IntN(100); {
	case roll < 30 || w.operator.content() && roll < 55:
		w.sendMission()
	case roll < 42:
		w.operator.cancel(pick(w.dice, w.operator.lastSent, w.operator.lastSent, rosidl.GoalID{}))
	case roll < 55:
		number := w.IntN(len(w.signals))
		w.signals[number] = !w.signals[number]
		w.note("signals: %v", w.signals)
	case roll < 65:
		w.victim().restart()
	case roll < 73:
		w.victim().cutOff()
	case roll < 77:
		w.victim().cancelAll()
	case roll < 85:
		if s := w.victim(); s.node != nil {
			s.accept(&goal{id: w.operator.node.NewUUID()})
		}
	case roll < 93:
		w.robot.upsetClock()
	case roll < 98:
		w.manage(lifecycle.Deactivate, lifecycle.Activate)
	default:
		w.manage(lifecycle.Deactivate, lifecycle.Cleanup, lifecycle.Configure, lifecycle.Activate)
	}
}

// victim favours a server that has work to do.
func (w *world) victim() *server {
	for range 6 {
		if s := pick(w.dice, w.servers...); s.busyForUs() {
			return s
		}
	}
	return pick(w.dice, w.servers...)
}

func (w *world) sendMission() {
	action := pick(w.dice, toPose, toPose, toPose, toPose, throughPoses)
	switch roll := w.IntN(20); {
	case roll == 0:
		w.operator.clickInRViz()
	case roll == 1:
		w.operator.send(action, "missing.xml")
	case roll < 14:
		w.operator.send(action, "")
	case roll < 16:
		choice := treeChoice{action, action + "_route.xml"}
		if !w.routes[choice] || w.chance(0.2) {
			w.writeRoute(action, choice.tree)
		}
		w.routes[choice] = true
		w.operator.send(action, choice.tree)
	default:
		name := action + pick(w.dice, "_a.xml", "_b.xml")
		if w.files[name] == nil || w.chance(0.2) {
			w.writeTree(action, name)
		}
		w.operator.send(action, name)
	}
}

// manage plays a lifecycle manager, unless one is at work. A step may well be refused.
func (w *world) manage(steps ...lifecycle.Transition) {
	if w.managing || len(steps) == 0 {
		return
	}
	w.managing = true
	w.note("manager: %s", steps[0])
	w.navigator.Lifecycle().Trigger(steps[0], func(err error) {
		if err == nil {
			w.judge.transitioned(steps[0])
		}
		w.loop.After(w.span(ms, 200*ms), func() {
			w.managing = false
			w.manage(steps[1:]...)
		})
	})
}

// calm stops the faults and waits out those under way. A server that has no successor stays away.
func (w *world) calm() {
	for len(w.network.cutOff) > 0 && w.violation == nil {
		w.await(patience, func() bool { return len(w.network.cutOff) == 0 })
	}
	w.network.stormy, w.robot.paused = false, false
	w.pass(max(0, w.network.clearAt.Sub(w.loop.Now())) + usualTrip)
	w.note("--- the faults have stopped")
}

// endMissions leaves a mission to itself until it ends or shows that it is at work, then ends it.
func (w *world) endMissions() {
	atWork := func() bool {
		return slices.ContainsFunc(w.servers, func(s *server) bool { return s.busyForUs() || s.strandsUnrepeatable() })
	}
	w.await(w.span(10*ms, time.Second), w.operator.content)
	if !w.await(patience, func() bool { return w.operator.content() || atWork() }) {
		w.violate(OneResult, "%v is stuck: it has no result, and no server is working for it", w.operator.waitingFor())
		return
	}
	switch roll := w.IntN(10); {
	case roll == 0:
		w.beginExit()
	case roll == 1 && !w.managing:
		w.manage(lifecycle.Deactivate)
	default:
		w.operator.cancel(rosidl.GoalID{})
	}
	if !w.await(usualTrip+stopTimeout, w.operator.content) {
		w.violate(OneResult, "%v has no result, %v after it was ended", w.operator.waitingFor(), stopTimeout)
	}
}

func (w *world) comeToRest() {
	w.pass(usualTrip)
	for _, s := range w.servers {
		s.start()
	}
	if !w.await(patience, func() bool { _, g := w.judge.orphan(); return g == nil }) {
		s, g := w.judge.orphan()
		w.violate(NoOrphan, "%v is still %s on %v", g, statusName(g.status), s)
	}
}

// navigateOnceMore shows that the storm has left nothing behind that keeps the robot from its next goal.
func (w *world) navigateOnceMore() {
	if w.exiting || w.chance(0.5) { // which keeps the average run cheap
		return
	}
	w.activate()
	quiet := func() bool {
		return !slices.ContainsFunc(w.servers, func(s *server) bool { return s.activity != idle })
	}
	w.await(patience, quiet)
	attempts := 1
	if slices.ContainsFunc(w.servers, func(s *server) bool { return s.pending.ours() }) {
		attempts++ // a stranded goal may hold up others once
	}
	w.note("--- one last mission")
	w.operator.lastErrand = true
	w.pass(stopTimeout + time.Second) // a goal that never arrived holds up others until it has been denied for that long
	tree := w.saveTree("last.xml", element("Sequence", "", w.unstrand(), `<ComputePathToPose goal="{goal}" path="{path}"/><FollowPath path="{path}"/>`), "")
	for range attempts {
		w.operator.send(toPose, tree)
		w.pass(usualTrip)
		w.await(patience, w.operator.content)
		if m := w.operator.find(w.operator.lastSent); m != nil && m.result == succeeded {
			return
		}
	}
	w.violate(Recovers, "the last mission did not succeed")
}

// unstrand returns a step that clears a declared spin's stranded goal. If that server has never
// been heard to give feedback, the navigator cannot tell the goal from one that ignores its cancel.
func (w *world) unstrand() string {
	if slices.ContainsFunc(w.servers, func(s *server) bool { return s.pending.ours() && s.pending.origin.node.ID() == "MySpin" }) {
		return "<MySpin/>"
	}
	return ""
}

// activate brings the navigator from any state of rest to the active one.
func (w *world) activate() {
	rested := func() bool { return !w.managing }
	w.await(patience, rested)
	switch w.navigator.Lifecycle().State() {
	case lifecycle.Unconfigured:
		w.manage(lifecycle.Configure, lifecycle.Activate)
	case lifecycle.Inactive:
		w.manage(lifecycle.Activate)
	}
	w.await(patience, rested)
	if state := w.navigator.Lifecycle().State(); state != lifecycle.Active {
		w.violate(Recovers, "the navigator is %v", state)
	}
}

func (w *world) beginExit() {
	if w.exiting {
		return
	}
	w.note("the navigator gets a signal")
	w.exiting = true
	w.navigator.Stop(func() {
		w.judge.released()
		check(w.node.Close())
		w.exited = true
	})
}

func (w *world) exit() {
	w.beginExit()
	if !w.await(patience, func() bool { return w.exited }) {
		w.violate(Recovers, "the navigator does not exit")
	}
}

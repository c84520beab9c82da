package simulation

import (
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// A kind is one of the ways in which Nav2's servers work on a goal.
type kind uint8

const (
	controller kind = iota // takes over a newer goal without stopping
	manoeuvre              // stops and aborts for a newer goal, then runs that
	idler                  // a manoeuvre that does not move the robot
	planner                // looks for a cancel or a newer goal only as it starts, and gives no feedback
)

type activity uint8

const (
	idle activity = iota
	starting
	working
	braking
	exiting // has looked for more work, found none, and still counts as running
)

const (
	endless = 1000 * time.Hour
	// longestExit is just under the shortest tick period, which is all that pacing promises to cover.
	longestExit = 9 * ms
)

// A worker behaves as the thread of Nav2's SimpleActionServer does. It has one goal and
// one slot for the next, and while that is filled it reads only that goal's cancel flag.
type worker struct {
	s     *server
	kind  kind
	cycle time.Duration // between two looks at the flags
	timer *loop.Timer

	activity         activity
	current, pending *goal
	workLeft         time.Duration
	due              time.Time // when the present activity ends
	afterBraking     func()
}

func (k *worker) hire(s *server, kind kind) {
	k.s, k.kind, k.cycle = s, kind, pick(s.w.dice, 50*ms, 100*ms)
	k.timer = s.w.loop.NewTimer(k.proceed)
}

func (k *worker) dismiss() {
	k.timer.Stop()
	k.activity, k.current, k.pending = idle, nil, nil
}

// busyForUs reports whether a goal of ours is being worked on, or is next in line.
func (k *worker) busyForUs() bool {
	return k.current.active() && (k.current.ours() || k.pending.ours())
}

// strandsUnrepeatable reports whether a goal is stranded that the navigator may not send twice, as it cannot know that to be harmless.
func (k *worker) strandsUnrepeatable() bool {
	return k.pending.ours() && k.pending.stranded && strings.HasPrefix(k.pending.origin.node.ID(), "My")
}

// mover returns the goal of ours that this server is moving the robot for, if any.
func (k *worker) mover() *goal {
	if k.kind <= manoeuvre && (k.activity == working || k.activity == braking) && k.current.ours() {
		return k.current
	}
	return nil
}

func (k *worker) take(g *goal) {
	k.terminate(&k.pending)
	switch k.activity {
	case idle:
		k.begin(g)
	case exiting:
		k.s.note("strands %v", g)
		k.s.w.tally[GoalStranded]++
		k.pending, g.stranded = g, true
	default:
		k.s.w.tally[GoalPreempted]++
		k.pending = g
	}
}

// perhapsFinishJustNow is called as a goal arrives, to make the narrowest race common.
func (k *worker) perhapsFinishJustNow() {
	if k.activity == working && k.pending == nil && k.s.w.network.stormy && k.s.w.chance(0.1) {
		k.finish()
	}
}

func (k *worker) begin(g *goal) {
	k.current, k.pending = g, nil
	k.spend(starting, k.s.w.span(10*time.Microsecond, ms))
}

func (k *worker) spend(a activity, d time.Duration) {
	k.activity, k.due = a, k.s.w.loop.Now().Add(d)
	k.timer.Reset(d)
}

func (k *worker) proceed() {
	switch k.activity {
	case starting:
		k.workLeft = k.drawWork()
		k.work()
	case working:
		if k.kind == planner {
			k.finish()
		} else {
			k.work()
		}
	case braking:
		k.slowDown()
	default:
		k.activity = idle
	}
}

func (k *worker) drawWork() time.Duration {
	w := k.s.w
	switch {
	case w.operator.lastErrand:
		return ms
	case w.trip != nil:
		return w.trip.drawWork(k.kind)
	case k.kind == planner && w.chance(0.03):
		return w.span(500*ms, 2*time.Second)
	case k.kind == planner:
		return w.span(ms, 100*ms)
	case k.current.ours() && w.chance(0.4):
		return endless // so that an orphan cannot hide by finishing
	default:
		return w.span(20*ms, time.Second)
	}
}

func (k *worker) work() {
	flagged := k.current
	if k.pending != nil {
		flagged = k.pending
	}
	switch {
	case flagged.status == canceling:
		k.brake(func() { k.terminate(&k.current); k.terminate(&k.pending) })
		return
	case k.pending == nil:
	case k.kind == manoeuvre, k.kind == idler:
		k.brake(func() { k.terminate(&k.current) })
		return
	default:
		k.s.end(k.current, aborted)
		if !k.current.ours() || !k.pending.ours() {
			k.workLeft = min(k.workLeft, time.Second)
		}
		if k.s.w.trip != nil && k.current.to != k.pending.to {
			k.workLeft = k.drawWork()
		}
		k.current, k.pending = k.pending, nil
	}
	k.advance()
}

func (k *worker) advance() {
	switch {
	case k.kind == planner:
		k.spend(working, k.workLeft)
	case k.workLeft <= 0:
		k.finish()
	default:
		k.drive(working)
	}
}

func (k *worker) brake(then func()) {
	w := k.s.w
	k.afterBraking = then
	switch {
	case k.mover() == nil || w.chance(0.4):
		k.workLeft = 0
	case w.network.stormy && w.chance(0.05):
		k.workLeft = w.span(2*time.Second, 7*time.Second)
		w.network.hold(k.workLeft + k.cycle)
	default:
		k.workLeft = w.span(10*ms, time.Second)
	}
	if k.workLeft > 0 {
		k.s.note("brakes for %v", k.workLeft)
	}
	k.slowDown()
}

func (k *worker) slowDown() {
	if k.workLeft > 0 {
		k.drive(braking)
		return
	}
	k.afterBraking()
	k.lookForMore()
}

// drive is one cycle of the control loop.
func (k *worker) drive(a activity) {
	k.workLeft -= k.cycle
	k.spend(a, k.cycle)
	k.s.w.judge.moving(k.s)
	if len(k.s.endpoints) > 0 {
		k.s.feedback(k.current.id)
	}
}

func (k *worker) finish() {
	if k.fails() {
		k.terminate(&k.current)
	} else {
		k.s.end(k.current, succeeded)
	}
	k.lookForMore()
}

func (k *worker) fails() bool {
	if k.kind == controller && k.current.ours() && k.current.to == 0 {
		return true // the path is empty
	}
	if trip := k.s.w.trip; trip != nil {
		return trip.finishing(k.s, k.current)
	}
	return !k.s.w.operator.lastErrand && k.s.w.chance(0.2)
}

func (k *worker) lookForMore() {
	if k.pending != nil {
		k.begin(k.pending)
		return
	}
	k.current = nil
	if k.s.w.trip != nil { // stranding is a fault, and belongs in the storm
		k.activity = idle
		return
	}
	k.spend(exiting, k.s.w.span(10*time.Microsecond, longestExit))
}

func (k *worker) terminate(slot **goal) {
	switch g := *slot; {
	case !g.active():
	case g.status == canceling:
		k.s.end(g, canceled)
	default:
		k.s.end(g, aborted)
	}
	*slot = nil
}

// Package loop is the event loop that a ROS node and its trees run on.
//
// Message callbacks, timers and ticks all run on the goroutine that drives the
// Loop, so the code above it needs no locks. On a virtual Loop, time jumps to
// the next timer instead of passing, and a run is the same every time.
//
// Only Post and Now may be called from other goroutines.
package loop

import (
	"context"
	"sync"
	"time"
)

// A Loop runs posted functions, timers and tasks, one at a time.
type Loop struct {
	clock    clock
	poller   poller // nil unless there are Bells
	timers   queue
	tasks    queue
	armings  uint64    // counts Timer.ResetAt calls, to keep equal deadlines in order
	taskAt   time.Time // when the task that is running began; zero outside one
	depth    int       // callbacks on the stack; Await nests them
	activity uint64
	onTurn   func()

	ready []func() // taken from posted; ready[next:] has not run yet
	next  int

	mu     sync.Mutex
	posted []func()
	wake   chan struct{}
	asleep poller // in which the loop sleeps, until a Post wakes it
}

// A poller takes the place of the clock's sleep, to hear Bells as well.
type poller interface {
	// sleep returns at until (never, if it is zero), or earlier on wake or a Bell.
	sleep(until time.Time)
	// wake may be called from any goroutine.
	wake()
	// rung appends the answers of the Bells that have rung.
	rung(to []func()) []func()
}

// New returns a Loop on the system clock.
func New() *Loop { return newLoop(newSystemClock()) }

// NewVirtual returns a Loop whose time starts at start and moves only while it runs.
func NewVirtual(start time.Time) *Loop { return newLoop(&virtualClock{start: start}) }

func newLoop(c clock) *Loop { return &Loop{clock: c, wake: make(chan struct{}, 1)} }

// Now returns the loop's time. Differences between its readings never jump or
// pause, unlike those of ROS time.
func (l *Loop) Now() time.Time { return l.clock.now() }

// Post runs f on the loop, after everything posted before it. It never blocks.
func (l *Loop) Post(f func()) {
	l.mu.Lock()
	l.posted = append(l.posted, f)
	if l.asleep != nil {
		l.asleep.wake()
		l.asleep = nil
	}
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// OnTurn has f called before each callback, in place of any earlier f. It may be nil.
func (l *Loop) OnTurn(f func()) { l.onTurn = f }

// Run drives the loop until ctx ends.
func (l *Loop) Run(ctx context.Context) {
	ended := false
	defer context.AfterFunc(ctx, func() { l.Post(func() { ended = true }) })()
	l.run(time.Time{}, func() bool { return ended })
}

// RunFor drives the loop for d, including whatever falls due at its very end.
func (l *Loop) RunFor(d time.Duration) {
	l.Await(d, func() bool { return false })
}

// Await drives the loop until done holds or timeout has passed, and reports
// whether done held. A callback may call it to wait for a reply; tasks are then
// held back until that callback returns.
func (l *Loop) Await(timeout time.Duration, done func() bool) bool {
	return l.run(l.Now().Add(timeout), done)
}

// TaskTime returns how long the task that is running has taken so far, or 0 outside a task.
func (l *Loop) TaskTime() time.Duration {
	if l.taskAt.IsZero() {
		return 0
	}
	return l.Now().Sub(l.taskAt)
}

// Activity counts the callbacks that have run, other than those of background timers.
func (l *Loop) Activity() uint64 { return l.activity }

// NextDue returns when the next callback will run, as far as is known now.
func (l *Loop) NextDue() (at time.Time, pending bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next < len(l.ready) || len(l.posted) > 0 {
		return l.Now(), true
	}
	at = earliest(l.timers.deadline(), l.tasks.deadline())
	return at, !at.IsZero()
}

// run is Await with a deadline, of which the zero Time means none.
func (l *Loop) run(deadline time.Time, done func() bool) bool {
	for !done() {
		now := l.Now()
		bounded := !deadline.IsZero()
		if bounded && now.After(deadline) {
			return false
		}
		if l.dispatch(now, done) {
			continue
		}
		if bounded && now.Equal(deadline) {
			return false
		}
		l.sleep(earliest(deadline, l.nextDeadline()))
	}
	return true
}

func (l *Loop) sleep(until time.Time) {
	if l.poller == nil {
		l.clock.sleep(until, l.wake)
		return
	}
	if l.setAsleep(l.poller) {
		l.poller.sleep(until)
	}
	l.setAsleep(nil)
}

// setAsleep tells Post whom to wake, and reports whether nothing has been posted yet.
func (l *Loop) setAsleep(p poller) (idle bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.asleep = p
	return len(l.posted) == 0
}

// dispatch gives messages, timers and tasks one turn each, so that none can
// starve the others, and reports whether anything ran. Messages go first: a
// tick should see a cancel that has already arrived.
func (l *Loop) dispatch(now time.Time, done func() bool) (ran bool) {
	l.takePosted()
	for l.next < len(l.ready) {
		f := l.ready[l.next]
		l.ready[l.next] = nil
		l.next++
		l.activity++
		l.call(f)
		if ran = true; done() {
			return true
		}
	}
	if t := l.timers.popDue(now); t != nil {
		l.fire(t)
		if ran = true; done() {
			return true
		}
	}
	if l.depth > 0 {
		return ran
	}
	if t := l.tasks.popDue(now); t != nil {
		l.taskAt = l.Now()
		defer func() { l.taskAt = time.Time{} }()
		l.fire(t)
		return true
	}
	return ran
}

func (l *Loop) takePosted() {
	if l.next < len(l.ready) {
		return
	}
	select {
	case <-l.wake:
	default:
	}
	l.mu.Lock()
	l.ready, l.posted, l.next = l.posted, l.ready[:0], 0
	l.mu.Unlock()
	if l.poller != nil {
		l.ready = l.poller.rung(l.ready)
	}
}

func (l *Loop) fire(t *Timer) {
	if !t.background {
		l.activity++
	}
	l.call(t.callback)
}

func (l *Loop) call(f func()) {
	l.depth++
	defer func() { l.depth-- }()
	if l.onTurn != nil {
		l.onTurn()
	}
	f()
}

func (l *Loop) nextDeadline() time.Time {
	if l.depth > 0 {
		return l.timers.deadline()
	}
	return earliest(l.timers.deadline(), l.tasks.deadline())
}

// earliest treats the zero Time as never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Package runner ticks a behavior tree on an event loop: at a fixed rate, and
// at once when a node asks or its wait ends. Watchers see each run start,
// tick and end.
package runner

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// maxWakeTicks bounds the extra ticks in one period, so that a tree that wakes
// itself for ever neither pins a core nor stops virtual time.
const maxWakeTicks = 64

// Config describes a Runner.
type Config struct {
	Loop   *loop.Loop
	Period time.Duration // between scheduled ticks; must be positive
	Log    *zap.Logger   // takes overruns and the stacks of panics; nil discards them
	// OnPeriod, if set, runs after each scheduled tick but the first that leaves
	// the tree running. It does not run after the extra ticks of wake-ups.
	OnPeriod func()
}

// A Runner ticks one tree at a time. Only Wake may be called off the loop.
type Runner struct {
	config   Config
	task     *loop.Timer
	overruns overruns
	watchers []Watcher

	woken  atomic.Bool
	onWake func() // r.schedule, bound once so that Wake does not allocate

	run  Run
	done func(Outcome) // nil between runs
	stop *Outcome      // set once a stop was asked for

	paused bool

	due       time.Time     // of the next scheduled tick
	alarm     time.Time     // when a timed node runs out; zero if none is waiting
	wakeTicks int           // in this period
	wakeTime  time.Duration // that those took
	rest      rest
}

// New returns a Runner with no run, which costs nothing until Start.
func New(config Config) *Runner {
	if config.Log == nil {
		config.Log = zap.NewNop()
	}
	r := &Runner{config: config, overruns: overruns{log: config.Log, period: config.Period}}
	r.task = config.Loop.NewTask(r.step).Background()
	r.onWake = r.schedule
	return r
}

// Watch adds watchers for the runs to come. Call it between runs.
func (r *Runner) Watch(watchers ...Watcher) { r.watchers = append(r.watchers, watchers...) }

// Start ticks run.Tree until it ends or is stopped, then halts it and calls
// done from a loop task. The tree must have been built with Wake as its
// bt.Options.Wake, and no run may be in progress.
func (r *Runner) Start(run Run, done func(Outcome)) {
	r.done, r.stop = done, nil
	r.due = r.config.Loop.Now().Add(r.config.Period)
	r.begin(run)
}

// Preempt ends the current run as Preempted and goes on with next, whose Tree
// must be the same and is not halted. Start's done is called only when the last
// run ends. Call it from a loop task, while Running and not Stopping.
func (r *Runner) Preempt(next Run) {
	r.report(Outcome{Verdict: Preempted})
	r.begin(next)
}

// Stop halts the tree before its next tick, and ends the run with the given
// verdict and reason. It may be called during a tick. It does nothing between
// runs, and the first of several calls counts.
func (r *Runner) Stop(verdict Verdict, reason error) {
	if r.Running() && !r.Stopping() {
		r.stop = &Outcome{Verdict: verdict, Reason: reason}
		r.schedule()
	}
}

// Pause stops the tree's actions as bt.Tree.Pause does, and holds back the ticks of this run and
// of later ones until Resume. Stop and OnPeriod work meanwhile. Call it from a loop task.
func (r *Runner) Pause() {
	r.setPaused(true)
	if !r.Running() {
		return
	}
	if fault := r.run.Tree.Pause(); fault != nil && !r.Stopping() {
		r.stop = new(faulted(fault))
	}
	r.schedule()
}

// Resume undoes Pause.
func (r *Runner) Resume() {
	r.setPaused(false)
	r.woken.Store(true)
	r.schedule()
}

// Paused reports whether Pause was called, and Resume has not been since.
func (r *Runner) Paused() bool { return r.paused }

// Overruns counts the ticks that took longer than the period.
func (r *Runner) Overruns() int { return r.overruns.count }

// Running reports whether a run is in progress.
func (r *Runner) Running() bool { return r.done != nil }

// Stopping reports whether Stop was called and the tree is yet to be halted.
func (r *Runner) Stopping() bool { return r.stop != nil }

// Wake asks for a tick at once. It is safe from any goroutine.
func (r *Runner) Wake() {
	if !r.woken.Swap(true) {
		r.config.Loop.Post(r.onWake)
	}
}

func (r *Runner) begin(run Run) {
	r.run, r.wakeTicks, r.wakeTime = run, 0, 0
	r.woken.Store(true)
	r.schedule()
	for _, w := range r.watchers {
		w.RunStarted(run)
	}
}

func (r *Runner) schedule() {
	switch {
	case !r.Running():
	case r.paused && !r.Stopping():
		r.task.ResetAt(r.due)
	case r.Stopping(), r.woken.Load() && r.mayWake():
		r.task.Reset(0)
	case !r.alarm.IsZero() && r.alarm.Before(r.due) && r.mayWake():
		r.task.ResetAt(r.alarm)
	default:
		r.task.ResetAt(r.due)
	}
}

func (r *Runner) mayWake() bool {
	return r.wakeTicks < maxWakeTicks && r.wakeTime < r.config.Period/2
}

func (r *Runner) step() {
	r.announceStep()
	if r.Stopping() {
		r.finish(*r.stop)
		return
	}
	began := r.config.Loop.Now()
	if r.paused {
		r.pace(began, 0)
		return
	}
	if r.rests(began) {
		return
	}
	r.woken.Store(false)
	activity := r.config.Loop.Activity()
	status, fault := r.run.Tree.Tick()
	r.noteTick(activity)
	took := r.config.Loop.Now().Sub(began)
	r.overruns.note(r.run.Tree, began, took)
	for _, w := range r.watchers {
		w.Ticked()
	}
	switch {
	case r.Stopping():
		// The stop cut short any wait in this tick, so its status proves nothing.
		r.finish(*r.stop)
	case fault != nil || status != bt.Running:
		r.finish(outcomeOf(r.run.Tree, status, fault))
	default:
		r.pace(began, took)
	}
}

// pace accounts for a tick and arms the next. Scheduled ticks stay on the grid
// laid at Start: a late one does not shift it, and missed ones are not made up.
func (r *Runner) pace(began time.Time, took time.Duration) {
	r.alarm = time.Time{}
	if wait, set := r.run.Tree.Alarm(); set {
		r.alarm = began.Add(took + wait)
	}
	if began.Before(r.due) {
		r.wakeTicks++
		r.wakeTime += took
		r.schedule()
		return
	}
	missed := began.Sub(r.due) / r.config.Period
	r.due = r.due.Add((missed + 1) * r.config.Period)
	r.wakeTicks, r.wakeTime = 0, 0
	r.schedule()
	if r.config.OnPeriod != nil {
		r.config.OnPeriod()
	}
}

func (r *Runner) finish(outcome Outcome) {
	if fault := r.run.Tree.Halt(); fault != nil {
		outcome = outcome.afterFailedHalt(fault)
	}
	if fault, ok := errors.AsType[*bt.Fault](outcome.Reason); ok && fault.Stack != nil {
		r.config.Log.Error(fmt.Sprintf("%v\n%s", fault, fault.Stack))
	}
	done := r.done
	r.run, r.done, r.stop = Run{}, nil, nil
	r.task.Stop()
	defer func() { done(outcome) }() // also if a Watcher panics: a goal is owed its result
	r.report(outcome)
}

func (r *Runner) report(outcome Outcome) {
	for _, w := range r.watchers {
		w.RunEnded(outcome)
	}
}

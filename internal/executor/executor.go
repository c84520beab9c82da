// Package executor takes goals from their arrival to their one result. It awaits a tree's servers, ticks the tree,
// preempts it, and holds the result back until the robot has stopped.
//
// Whatever runs trees is an adapter on it, and implements Goal. It starts no goroutine and reads only its loop's
// clock, so it runs the same on a robot and in virtual time.
package executor

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// ErrNotYet is what Goal.Validate returns to be asked again shortly. The goal bounds that wait itself.
var ErrNotYet = errors.New("not ready yet")

// ErrQueued is what Goal.Validate returns to be asked again when a goal has ended. Later goals do not take its place.
var ErrQueued = errors.New("waiting for its turn")

var errPreempted = errors.New("a newer goal took its place")

// A Goal is one request to run a tree. Its methods are called on the loop, between ticks.
type Goal interface {
	// Validate returns the goal's tree once the goal is fit to run. It is called until the goal starts, and must leave
	// running, which may be nil, alone. If the two have one tree, that goes on ticking for the new goal.
	Validate(running Goal) (*Tree, error)
	// Describe says what watchers see of the goal, other than its tree.
	Describe() runner.Run
	// Write puts the goal on the blackboard, and names the keys that hold it. It preempts only if it names some.
	Write() (keys []string, err error)
	// CancelRequested is heeded after Executor.NoteCancel.
	CancelRequested() bool
	// Feedback is called once a period while the goal runs.
	Feedback()
	// End comes once, while the blackboard is as the goal left it. It also comes for a goal that never started.
	End(runner.Outcome)
	// Answer follows End when the robot has stopped, or with an error if that cannot be confirmed.
	// It follows at once for a goal that never started, or whose tree drives on for another.
	Answer(notStopped error)
}

// Config describes an Executor.
type Config struct {
	Loop   *loop.Loop
	Log    *zap.Logger // may be nil
	Host   *rosaction.Host
	Period time.Duration
	// ServerWait is how long a goal waits for the servers of a tree that has yet to find them.
	ServerWait time.Duration
}

// An Executor runs one goal at a time.
//
// Goals and cancels can arrive in the middle of a tick, so Submit and NoteCancel only take note. A loop
// task then validates the waiting goals, and only a goal that is fit to run touches the running one.
type Executor struct {
	config   Config
	runner   *runner.Runner
	task     *loop.Timer
	unwatch  func()
	services []io.Closer
	led      *Executor                  // nil unless Lead was called
	sent     map[rosidl.GoalID]*bt.Node // the live goals of the running tree's nodes

	shutBy   error // why no goal is taken; nil while open
	heldBy   error // why none starts yet
	waiting  []*entry
	current  *entry
	settling int // results held back until the robot has stopped
	onIdle   func()
}

// An entry is a goal that has not ended.
type entry struct {
	Goal
	tree     *Tree     // nil until the goal is valid
	deadline time.Time // for a Hold to end, and then for the tree's servers
	queued   bool
}

// New returns an Executor that takes goals.
func New(config Config) *Executor {
	if config.Log == nil {
		config.Log = zap.NewNop()
	}
	e := &Executor{config: config, sent: map[rosidl.GoalID]*bt.Node{}}
	e.task = config.Loop.NewTask(e.advance)
	e.runner = runner.New(runner.Config{Loop: config.Loop, Period: config.Period, Log: config.Log, OnPeriod: func() { e.current.Feedback() }})
	config.Host.SetInterrupt(e.stopping)
	config.Host.SetAbort(e.abort)
	e.unwatch = config.Host.WatchGoals(e.noteSent)
	return e
}

// Close withdraws the services, and lets go of the Host, which outlives the Executor.
func (e *Executor) Close() (err error) {
	e.unwatch()
	for _, service := range e.services {
		err = errors.Join(err, service.Close())
	}
	return err
}

// Lead has Shut, Open, Hold, WhenIdle and a pause apply to another Executor too.
func (e *Executor) Lead(other *Executor) { e.led = other }

// Watch adds watchers for the runs to come.
func (e *Executor) Watch(watchers ...runner.Watcher) { e.runner.Watch(watchers...) }

// Submit takes a goal, which will get one End and one Answer.
func (e *Executor) Submit(g Goal) {
	e.waiting = append(e.waiting, &entry{Goal: g, deadline: e.config.Loop.Now().Add(e.config.ServerWait)})
	e.task.Reset(0)
}

// NoteCancel acts on a cancel request, whichever goal it was for.
func (e *Executor) NoteCancel() {
	if e.current != nil && e.current.CancelRequested() {
		e.runner.Stop(runner.Canceled, nil)
	}
	if len(e.waiting) > 0 {
		e.task.Reset(0)
	}
}

// Running returns the goal that is being served and has not been asked to stop, or nil.
func (e *Executor) Running() Goal {
	if e.current == nil || e.stopping() {
		return nil
	}
	return e.current.Goal
}

// Busy reports whether a tree runs, even one that has been asked to stop.
func (e *Executor) Busy() bool { return e.current != nil }

// Overruns counts the ticks that took longer than the period.
func (e *Executor) Overruns() int { return e.runner.Overruns() }

// Shut aborts every goal, and all that come until Open.
func (e *Executor) Shut(reason error) {
	if e.led != nil {
		e.led.Shut(reason)
	}
	if e.shutBy == nil {
		e.shutBy = reason
	}
	e.abort(reason)
	e.task.Reset(0)
}

// Open undoes Shut and Hold.
func (e *Executor) Open() { e.Hold(nil) }

// Hold undoes Shut, but starts no goal. Each waits for Open as it would for a server, and is then aborted with reason.
func (e *Executor) Hold(reason error) {
	e.shutBy, e.heldBy = nil, reason
	if e.led != nil {
		e.led.Hold(reason)
	}
}

// ShutBy returns why the Executor is shut, or nil.
func (e *Executor) ShutBy() error { return e.shutBy }

// WhenIdle calls done once every goal has its answer. Call it only while shut.
func (e *Executor) WhenIdle(done func()) {
	e.onIdle = done
	if e.led != nil {
		e.onIdle = func() { e.led.WhenIdle(done) }
	}
	e.task.Reset(0)
}

func (e *Executor) stopping() bool { return e.runner.Stopping() }

func (e *Executor) abort(reason error) { e.runner.Stop(runner.Aborted, reason) }

// advance starts or rejects each waiting goal that is ready. One that is not holds up no other.
func (e *Executor) advance() {
	e.waiting = slices.DeleteFunc(e.waiting, e.withdraw)
	for i := 0; i < len(e.waiting) && !e.stopping(); { // the end of a stopping run calls us again
		next := e.waiting[i]
		err := e.validate(next)
		switch next.queued = errors.Is(err, ErrQueued); {
		case next.queued:
			i++
		case errors.Is(err, ErrNotYet):
			e.task.Reset(pollPeriod)
			i++
		case err != nil:
			e.waiting = slices.Delete(e.waiting, i, i+1)
			e.reject(next, runner.Aborted, err)
		default:
			e.waiting = slices.Concat(slices.DeleteFunc(e.waiting[:i], e.overtake), e.waiting[i:])
			e.accept(next)
			i = 0
		}
	}
	if done := e.onIdle; done != nil && e.current == nil && e.settling == 0 {
		e.onIdle = nil
		done()
	}
}

// overtake ends a waiting goal because a later one starts, and reports whether it did.
func (e *Executor) overtake(g *entry) bool {
	if !g.queued {
		e.reject(g, runner.Preempted, errPreempted)
	}
	return !g.queued
}

// withdraw ends a waiting goal that is no longer wanted, and reports whether it did.
func (e *Executor) withdraw(g *entry) bool {
	switch {
	case g.CancelRequested():
		e.reject(g, runner.Canceled, nil)
	case e.shutBy != nil:
		e.reject(g, runner.Aborted, e.shutBy)
	default:
		return false
	}
	return true
}

func (e *Executor) reject(g Goal, verdict runner.Verdict, reason error) {
	outcome := runner.Outcome{Verdict: verdict, Reason: reason}
	g.End(outcome)
	g.Answer(nil)
	e.runner.Refuse(g.Describe(), outcome)
}

// NoteRejected tells the watchers of a goal that its action did not even accept.
func (e *Executor) NoteRejected(run runner.Run, reason error) {
	e.runner.Refuse(run, runner.Outcome{Verdict: runner.Aborted, Reason: reason})
}

func (e *Executor) validate(g *entry) error {
	if e.heldBy != nil && e.config.Loop.Now().Before(g.deadline) {
		return ErrNotYet
	} else if err := cmp.Or(e.heldBy, e.checkNotOwn(g)); err != nil {
		return err
	}
	tree, err := g.Validate(e.Running())
	if err != nil {
		return err
	}
	if tree != g.tree {
		g.tree, g.deadline = tree, e.config.Loop.Now().Add(e.config.ServerWait)
	}
	if e.current != nil && e.current.tree == tree && tree.PlanOverdue() {
		return ErrNotYet
	}
	// A transport tells a new subscription of the publishers that it knows on the loop's next turn.
	awaitsMessage := (e.current == nil || e.current.tree != tree) && e.config.Host.AwaitsMessage(tree.Tree, pollPeriod)
	if err := e.checkServers(g.deadline, e.config.ServerWait, tree); err != nil || !awaitsMessage {
		return err
	}
	return ErrNotYet
}

func (e *Executor) noteSent(event rosaction.GoalEvent) {
	if event.Stage == rosaction.GoalSent && event.Node != nil {
		e.sent[event.ID] = event.Node
	} else if event.Stage.Final() {
		delete(e.sent, event.ID)
	}
}

// checkNotOwn refuses a goal that the running tree has sent. It would preempt that tree, which would send it again.
func (e *Executor) checkNotOwn(g Goal) error {
	if n := e.sent[g.Describe().GoalID]; n != nil {
		return fmt.Errorf("%s (%s) sent it to the navigator that runs its own tree", n.ID(), n.Pos())
	}
	return nil
}

// accept starts a waiting goal, or stops another tree to make way for it.
func (e *Executor) accept(next *entry) {
	if e.current != nil && e.current.tree != next.tree {
		e.runner.Stop(runner.Preempted, errPreempted)
		return
	}
	e.waiting = slices.DeleteFunc(e.waiting, func(g *entry) bool { return g == next })
	if e.Paused() {
		e.config.Log.Warn("The robot is paused, so the new goal waits for a call of " + ResumeService)
	}
	run := next.Describe()
	run.Tree = next.tree.Tree
	old := e.current
	if e.current = next; old == nil {
		run.Tree.Reset()
		e.runner.Start(run, e.end)
		e.write(run.Tree.StartGoal)
		return
	}
	old.End(runner.Outcome{Verdict: runner.Preempted, Reason: errPreempted})
	e.config.Host.GoalEnded()
	e.runner.Preempt(run)
	answerPreempted(old)
	e.write(run.Tree.Preempt)
}

// answerPreempted does not wait for a stop, since the robot drives on.
func answerPreempted(g Goal) { g.Answer(nil) }

// write puts the current goal on the blackboard, ahead of its first tick.
func (e *Executor) write(stamp func(keys ...string)) {
	switch keys, err := e.current.Write(); {
	case err != nil:
		e.runner.Stop(runner.Faulted, fmt.Errorf("the goal cannot be put on the blackboard: %w", err))
	case len(keys) > 0:
		stamp(keys...)
	}
}

// end holds a finished run's result back until the goals that its tree gave up have ended.
func (e *Executor) end(outcome runner.Outcome) {
	g := e.current
	e.current = nil
	g.End(outcome)
	e.config.Host.GoalEnded()
	e.settling++
	e.task.Reset(0)
	e.config.Host.WhenSettled(func(err error) {
		e.settling--
		if e.onIdle != nil {
			e.task.Reset(0)
		}
		g.Answer(err)
	})
}

package runner

import "github.com/bt-navigator/bt_navigator/pkg/bt"

// A Run is one tree working for one goal.
type Run struct {
	Tree      *bt.Tree
	Navigator string   // the action, such as "navigate_to_pose"; empty for a tree run on its own
	GoalID    [16]byte // zero for a tree run on its own
	Goal      string   // for people: "to (2.00, 1.50) in map"
}

// A Watcher follows runs. Its methods are called on the loop, between ticks, and
// must neither block nor change the tree.
//
// A preemption ends one run and starts another on the same tree, whose nodes
// are then already RUNNING.
type Watcher interface {
	// RunStarted comes before the run's first tick. It is the place for Tree.Observe.
	RunStarted(Run)
	// Ticked follows every tick, the last included.
	Ticked()
	// RunEnded comes once for each RunStarted, after the tree was halted (unless
	// it was Preempted). The tree may be closed once it returns.
	RunEnded(Outcome)
}

// A StepWatcher is a Watcher that also wants to prepare for each tick, and for the halt that ends a run.
type StepWatcher interface {
	BeforeStep()
}

// A RefusalWatcher is a Watcher that also wants to hear of each goal that ends before its tree runs.
type RefusalWatcher interface {
	// GoalRefused gets a Run with no Tree. It may come at any time, even in the middle of another goal's tick.
	GoalRefused(Run, Outcome)
}

// A PauseWatcher is a Watcher that also wants to hear of Runner.Pause and Runner.Resume, with or without a run.
type PauseWatcher interface {
	Paused(paused bool)
}

// Refuse tells the watchers of a goal that will never run.
func (r *Runner) Refuse(run Run, outcome Outcome) {
	for _, watcher := range r.watchers {
		if w, ok := watcher.(RefusalWatcher); ok {
			w.GoalRefused(run, outcome)
		}
	}
}

func (r *Runner) announceStep() {
	for _, watcher := range r.watchers {
		if w, ok := watcher.(StepWatcher); ok {
			w.BeforeStep()
		}
	}
}

func (r *Runner) setPaused(paused bool) {
	if r.paused == paused {
		return
	}
	r.paused = paused
	for _, watcher := range r.watchers {
		if w, ok := watcher.(PauseWatcher); ok {
			w.Paused(paused)
		}
	}
}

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

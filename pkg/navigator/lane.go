package navigator

import (
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A lane is one of the two actions, with the blackboard and the tree that serve it.
type lane struct {
	laneParameters
	board   *board
	library *library
	tree    *loadedTree // the one that ran last; nil if none is loaded
}

// A loadedTree is a tree, and what is known of it.
type loadedTree struct {
	*bt.Tree
	name         string // as goals ask for it
	origin       string // for people
	connected    bool   // whether its servers have all been found once
	errorOutputs []errorOutput
	goalUse      goalUse
}

func (t *loadedTree) String() string { return t.origin }

// idleTree returns the named tree as its files are now, for a lane that runs
// nothing. The caller must install or release it.
func (l *lane) idleTree(name string) (*loadedTree, error) {
	if t := l.tree; t != nil && t.name == name && !l.library.alwaysReload && !t.Document().Changed() {
		return t, nil
	}
	l.install(nil) // first, so that the types that it gave to keys do not bind the next tree
	return l.load(name)
}

// load builds the named tree beside the installed one. The caller must install or release it.
func (l *lane) load(name string) (*loadedTree, error) {
	tree, origin, err := l.library.build(l.action, name, l.board.Blackboard)
	if err != nil {
		return nil, err
	}
	return &loadedTree{Tree: tree, name: name, origin: origin, errorOutputs: errorOutputsOf(tree), goalUse: newGoalUse(tree, l.goalKey)}, nil
}

// install makes t, which may be nil, the lane's tree, and closes the one before.
func (l *lane) install(t *loadedTree) {
	old := l.tree
	l.tree = t
	l.release(old)
}

// release closes t, unless it is nil or installed.
func (l *lane) release(t *loadedTree) {
	if t != nil && t != l.tree {
		t.Close()
	}
}

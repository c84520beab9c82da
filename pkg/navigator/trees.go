package navigator

import "github.com/bt-navigator/bt_navigator/internal/executor"

// A navigator is one of the two actions, with the blackboard and the tree that serve it.
type navigator struct {
	navigatorParameters
	blackboard *blackboard
	library    *library
	tree       *loadedTree // the one that ran last; nil if none is loaded
}

// A loadedTree is closed when neither its navigator nor a goal holds it.
type loadedTree struct {
	*executor.Tree
	name         string // as goals ask for it
	origin       string // for people
	errorOutputs []errorOutput
	holders      int
}

func (t *loadedTree) String() string { return t.origin }

// hold puts t, which may be nil, in a holder's place, and lets go of what was there.
func hold(place **loadedTree, t *loadedTree) {
	if t != nil {
		t.holders++
	}
	if old := *place; old != nil {
		if old.holders--; old.holders == 0 {
			old.Close()
		}
	}
	*place = t
}

// isNamed reports whether a goal that asks for name means t.
func (n *navigator) isNamed(t *loadedTree, name string) bool {
	return t.name == name || n.library.standsFor(n.action, name, t.Document())
}

// idleTree returns the named tree as its files are now, for a navigator that runs nothing.
func (n *navigator) idleTree(name string) (*loadedTree, error) {
	if t := n.tree; t != nil && !n.library.alwaysReload && n.isNamed(t, name) && !t.Document().Changed() {
		return t, nil
	}
	hold(&n.tree, nil) // first, so that the types that it gave to keys do not bind the next tree
	return n.load(name)
}

func (n *navigator) load(name string) (*loadedTree, error) {
	tree, err := n.library.build(n.action, name, n.blackboard.Blackboard)
	if err != nil {
		return nil, err
	}
	return &loadedTree{Tree: tree, name: name, origin: tree.Document().Root.Pos.File, errorOutputs: errorOutputsOf(tree.Tree)}, nil
}

package navigator

import (
	"sync"

	"github.com/bt-navigator/bt_navigator/internal/executor"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// A navigator is an action, with the blackboard and the tree that serve it.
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

// A wantedTree is a tree as a goal names it. Its files are read once, and only if the name does not settle which it is.
type wantedTree struct {
	name string
	read func() (*btxml.Document, error)
}

func (n *navigator) want(name string) *wantedTree {
	return &wantedTree{name, sync.OnceValues(func() (*btxml.Document, error) { return n.library.read(n.action, name) })}
}

// is reports whether t is the wanted tree, by whatever path, link or ID that was named.
func (n *navigator) is(t *loadedTree, wanted *wantedTree) bool {
	if t.name == wanted.name {
		return true
	}
	doc, err := wanted.read()
	return err == nil && n.library.sameTree(doc, t.Document())
}

// idleTree returns the wanted tree as its files are now, for a navigator that runs nothing.
func (n *navigator) idleTree(wanted *wantedTree) (*loadedTree, error) {
	if t := n.tree; t != nil && !n.library.alwaysReload && n.is(t, wanted) && n.library.pins.current(t) {
		n.library.pins.add(wanted.name, t.Document())
		return t, nil
	}
	hold(&n.tree, nil) // first, so that the types that it gave to keys do not bind the next tree
	return n.load(wanted)
}

func (n *navigator) load(wanted *wantedTree) (*loadedTree, error) {
	doc, err := wanted.read()
	if err != nil {
		return nil, err
	}
	tree, err := n.library.build(doc, n.blackboard.Blackboard)
	if err != nil {
		return nil, err
	}
	n.library.pins.add(wanted.name, doc)
	tree.Optional = n.optionalServers
	return &loadedTree{Tree: tree, name: wanted.name, origin: tree.Document().Root.Pos.File, errorOutputs: errorOutputsOf(tree.Tree)}, nil
}

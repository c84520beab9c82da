package navigator

import "github.com/bt-navigator/bt_navigator/pkg/bt/btxml"

// maxPins bounds the memory of a navigator whose goals each name a file of their own. Later trees are not pinned.
const maxPins = 256

// pins are the trees that have loaded since activation, by the names that goals gave them. Without pin_trees they are nil.
type pins map[string]*btxml.Document

// pinAnew forgets the pins, and reads the folders of trees as they are now.
func (l *library) pinAnew() {
	l.pins = pins{}
	if l.search != nil {
		l.search.pinned = new(l.search.readFolders())
	}
}

func (p pins) add(name string, doc *btxml.Document) {
	if p != nil && name != "" && len(p) < maxPins {
		p[name] = doc
	}
}

// current reports whether goals may go on using a tree: it is pinned, or its files are unchanged.
func (p pins) current(t *loadedTree) bool {
	return p[t.name] == t.Document() || !t.Document().Changed()
}

package bt

import (
	"maps"
	"slices"
	"strings"
)

// Blackboard holds the values that nodes exchange, by key. A key keeps the type that it is first given.
//
// Every subtree has a blackboard of its own, which reaches its parent's through the keys that its element remaps.
// The root's belongs to the caller, and may outlive trees and serve several.
type Blackboard struct {
	slots map[string]*slot
	// dialect is that of the tree that was last built on it.
	dialect *dialect
	// provenance is that of the tree that last started a goal on it, until that is closed.
	provenance *provenance
	generation generation
	takesText  bool // see AcceptText

	// The rest is for subtrees.
	root      *Blackboard
	parent    *Blackboard
	children  []*Blackboard
	call      *PlanNode
	remapped  map[string]string
	autoremap bool
}

// NewBlackboard returns an empty root blackboard.
func NewBlackboard() *Blackboard {
	b := &Blackboard{slots: map[string]*slot{}, dialect: Format4.dialect()}
	b.root = b
	return b
}

func (b *Blackboard) newChild(call *PlanNode, remapped map[string]string, autoremap bool, d *dialect) *Blackboard {
	child := &Blackboard{
		slots: map[string]*slot{}, dialect: d,
		root: b.root, parent: b, call: call, remapped: remapped, autoremap: autoremap,
	}
	if b.parent != nil { // the root outlives trees, and must not keep them alive
		b.children = append(b.children, child)
	}
	return child
}

// resolve returns the slot of a key, whether or not the key exists.
func (b *Blackboard) resolve(key string, d *dialect) *slot {
	if d.scopedKeys && strings.HasPrefix(key, "@") {
		b, key = b.root, strings.TrimLeft(key, "@")
	}
	s := b.slots[key]
	if s == nil {
		if up := b.inParent(key, d); up != nil {
			s = &slot{entry: up.entry, up: up}
			b.slots[key] = s
		} else {
			s = b.newEntry(key)
		}
	}
	return s
}

func (b *Blackboard) inParent(key string, d *dialect) *slot {
	if outer, ok := b.remapped[key]; ok {
		return b.parent.resolve(outer, d)
	}
	if b.autoremap && (!d.scopedKeys || !strings.HasPrefix(key, "_")) {
		return b.parent.resolve(key, d)
	}
	return nil
}

func (b *Blackboard) newEntry(key string) *slot {
	s := newSlot()
	s.name, s.owner, s.own = key, b, true
	b.slots[key] = s
	return s
}

// SetText stores a text. If the key has another type the text is converted now, and otherwise when a port reads it.
func (b *Blackboard) SetText(key, text string) error { return Set(b, key, text) }

// AcceptText lets a tree of format 3 write text to the keys that the program has set, as one of format 4 always may.
// BehaviorTree.CPP 3 converts text only for keys that a port has made.
func (b *Blackboard) AcceptText() { b.takesText = true }

// Unset removes a key and its type. As in BehaviorTree.CPP, it follows neither a remapping nor an @.
func (b *Blackboard) Unset(key string) {
	s := b.slots[key]
	if s == nil || s.owner != b {
		return
	}
	s.remove()
	// A literal given to a subtree may have been hiding the parent's key.
	if up := b.inParent(key, b.dialect); up != nil {
		b.repoint(s, up.entry, up)
	}
}

// repoint makes s, and every slot that is remapped to it, stand for another entry.
func (b *Blackboard) repoint(s *slot, to *entry, up *slot) {
	to.version = max(to.version, s.version) + 1 // so that no reader takes it for the version that it has seen
	s.entry, s.up, s.own = to, up, up == nil
	b.refreshChildren()
}

func (b *Blackboard) refreshChildren() {
	for _, child := range b.children {
		for _, s := range child.slots {
			if s.up != nil {
				s.entry = s.up.entry
			}
		}
		child.refreshChildren()
	}
}

// Keys returns the keys that b itself holds a value for, sorted.
func (b *Blackboard) Keys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.slots)), func(key string) bool {
		s := b.slots[key]
		return s.owner != b || s.typ == nil
	})
}

// Versions yields what [Blackboard.Keys] returns, in no order, each key with its [EntryView.Version]. It is the quick way to look for changes.
func (b *Blackboard) Versions(yield func(key string, version uint64) bool) {
	for key, s := range b.slots {
		if s.owner == b && s.typ != nil && !yield(key, s.version) {
			return
		}
	}
}

// EntryView is a look at a key, for viewers and tests.
type EntryView struct {
	// Value may share slices with the entry: do not change it.
	Value any
	// Type is the name of the value's type.
	Type string
	// Version changes whenever the key is written.
	Version uint64
}

// View returns what a key holds. It reports false if the key has no value.
func (b *Blackboard) View(key string) (EntryView, bool) {
	s := b.resolve(key, b.dialect)
	if s.typ == nil {
		return EntryView{}, false
	}
	name := s.typ.name
	if s.declared.same(s.typ) {
		name = s.declared.name // a port knows the registered name, and the program may not
	}
	return EntryView{Value: s.goValue(), Type: name, Version: s.version}, true
}

// snapshot is the state of a blackboard's own entries at one moment.
type snapshot struct {
	blackboard *Blackboard
	saved      map[string]*savedEntry
}

type savedEntry struct {
	live  *entry
	state entry
}

func (b *Blackboard) snapshot() snapshot {
	s := snapshot{blackboard: b, saved: map[string]*savedEntry{}}
	for key, slot := range b.slots {
		if slot.owner == b && slot.exists() {
			s.saved[key] = &savedEntry{live: slot.entry, state: slot.save()}
		}
	}
	return s
}

// restore takes the blackboard back to the snapshot. Ports and keys stay connected.
func (s snapshot) restore() {
	for key, slot := range s.blackboard.slots {
		saved, existed := s.saved[key]
		switch {
		case existed:
			saved.live.restore(&saved.state)
			if slot.entry != saved.live {
				s.blackboard.repoint(slot, saved.live, nil)
			}
		case slot.owner == s.blackboard && slot.exists():
			slot.remove()
		}
	}
}

// clone returns a root blackboard with copies of b's entries.
func (b *Blackboard) clone() *Blackboard {
	c := NewBlackboard()
	for key, saved := range b.snapshot().saved {
		saved.state.owner = c
		*c.newEntry(key).entry = saved.state
	}
	return c
}

package hosted

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
)

// Each node has a blackboard of its own in the host, which holds a copy of each key that it has read or written. A call
// names the copies that no longer hold, and the node fetches one only when it reads it again. A step lists what the node
// has read and written, from any thread. So remapping, types and provenance are the engine's alone.

// copied is what a node's copy of a key holds.
type copied struct {
	key     bt.Key[any]
	value   any // nil if the key was not set
	version uint64
	differs bool // from the key, as the host has been told
}

// drop has the next call say that the copy no longer holds.
func (c *copied) drop() { c.value, c.version, c.differs = errBadValue, ^uint64(0), false }

type entry struct {
	key   string
	value any
}

// boardOf returns the root's blackboard for the keys that Nav2's base classes take to be in every subtree.
func (n *node) boardOf(key string) *bt.Blackboard {
	if key == nav2.KeyRecoveries || key == nav2.KeyInitialPoseReceived {
		return n.root.Blackboard()
	}
	return n.Blackboard()
}

func (n *node) copyOf(key string) *copied {
	c := n.copies[key]
	if c == nil {
		c = &copied{key: bt.KeyOf[any](n.boardOf(key), key), differs: true}
		n.copies[key] = c
	}
	return c
}

func (n *node) changes() (changes []wire.Change) {
	for key, c := range n.copies {
		if c.differs {
			continue
		}
		if now, _ := n.boardOf(key).View(key); now.Version != c.version {
			c.version, c.differs = now.Version, !reflect.DeepEqual(now.Value, c.value)
			changes = append(changes, wire.Change{Key: key, Version: c.version, Differs: c.differs})
		}
	}
	return changes
}

// fetch answers a question of n, which is nil if it has been closed.
func (n *node) fetch(m *wire.Fetch) *wire.Answer {
	answer := &wire.Answer{Question: m.Question}
	if n == nil {
		return answer
	}
	now, _ := n.boardOf(m.Key).View(m.Key)
	c := n.copyOf(m.Key)
	c.value, c.version, c.differs, answer.Version = now.Value, now.Version, false, now.Version
	switch value := now.Value.(type) {
	case nil:
	case private:
		if value.host == n.session.starts { // or else it is gone
			answer.Value = wire.Value{Type: value.typeName, Handle: value.handle}
		}
	default:
		if answer.Value = encode(value, n.session.env.Distro()); typeNamed(answer.Type) == nil {
			n.unreadable = fmt.Errorf("{%s} holds a %T, which cannot be passed to a C++ node", m.Key, value)
		}
	}
	return answer
}

func (n *node) noteReads(keys []string) {
	for _, key := range keys {
		n.copyOf(key).key.Version()
	}
}

// write takes the writes of a step. It also reports a read that failed in it, since getInput lets a plugin overlook that.
func (n *node) write(h *host, writes []wire.Write) (err error) {
	err, n.unreadable = n.unreadable, nil
	for _, w := range writes {
		c := n.copyOf(w.Key)
		if failure := n.writeOne(h, c, w); failure != nil {
			c.drop()
			err = failure
			continue
		}
		now, _ := n.boardOf(w.Key).View(w.Key)
		c.version, c.differs = now.Version, false
	}
	if h.handles.crowded() {
		h.sweep()
	}
	return err
}

func (n *node) writeOne(h *host, c *copied, w wire.Write) (err error) {
	switch {
	case w.Same:
	case w.Handle != 0:
		c.value = private{typeName: w.Type, host: h.number, handle: w.Handle}
		h.handles.newest, h.handles.held = max(h.handles.newest, w.Handle), h.handles.held+1
	case w.Type == "":
		c.value = nil
		n.boardOf(w.Key).Unset(w.Key)
		return nil
	default:
		if c.value, err = decode(w.Value, n.session.env.Distro()); err != nil {
			return fmt.Errorf("{%s}: %w", w.Key, err)
		}
	}
	return c.key.Set(c.value)
}

// lateWrites returns a filter for the writes of a call that the tree has stopped waiting for. The tree goes on, perhaps
// to another goal, so such a write must not replace a value that is newer than the call and that the node has not seen.
func (n *node) lateWrites() func([]wire.Write) []wire.Write {
	version := func(key string) uint64 {
		view, _ := n.boardOf(key).View(key)
		return view.Version
	}
	versions := map[string]uint64{}
	for _, key := range slices.AppendSeq(n.keysInScope(), maps.Keys(n.copies)) {
		versions[key] = version(key)
	}
	return func(writes []wire.Write) []wire.Write {
		return slices.DeleteFunc(writes, func(w wire.Write) bool {
			c, now := n.copyOf(w.Key), version(w.Key)
			if now == versions[w.Key] || now == c.version && !c.differs {
				return false
			}
			c.drop()
			return true
		})
	}
}

// keysInScope returns the keys that the plugin is likely to touch. The host can see the removal only of one that it knows.
func (n *node) keysInScope() []string {
	keys := n.Blackboard().Keys()
	walk(n.root, func(other *bt.Node) {
		if other.Blackboard() == n.Blackboard() {
			for _, access := range other.Plan().Accesses() {
				keys = append(keys, access.Name)
			}
		}
	})
	slices.Sort(keys)
	return slices.Compact(keys)
}

func rootOf(n *bt.Node) *bt.Node {
	for n.Parent() != nil {
		n = n.Parent()
	}
	return n
}

func walk(n *bt.Node, visit func(*bt.Node)) {
	visit(n)
	for _, child := range n.Children() {
		walk(child, visit)
	}
}

// A private stands for a value of a type that only plugins know, which stays in the host.
type private struct {
	typeName string
	host     int // session.starts, when it was written
	handle   uint64
}

func (p private) String() string { return "<" + p.typeName + ">" }

// handles counts the private values that a host holds.
type handles struct {
	newest     uint64
	held, kept int // now, and after the last sweep
}

// crowded lets a few dead values pile up, so that a sweep is rare.
func (h handles) crowded() bool { return h.held > 2*h.kept+4 }

// sweep has the host drop the private values that are on no blackboard.
func (h *host) sweep() {
	s := h.session
	boards, roots := maps.Clone(s.boards), map[*bt.Node]bool{}
	keep := &wire.Keep{Newest: h.handles.newest}
	note := func(value any) {
		if p, ok := value.(private); ok && p.host == h.number {
			keep.Handles = append(keep.Handles, p.handle)
		}
	}
	for _, n := range s.nodes {
		roots[n.root] = true
		for _, e := range n.initial {
			note(e.value)
		}
	}
	for root := range roots {
		walk(root, func(n *bt.Node) { boards[n.Blackboard()] = true })
	}
	for board := range boards {
		for _, key := range board.Keys() {
			view, _ := board.View(key)
			note(view.Value)
		}
	}
	h.handles.held, h.handles.kept = len(keep.Handles), len(keep.Handles)
	h.link.answer(keep)
}

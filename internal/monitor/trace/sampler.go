package trace

import (
	"maps"
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A sampler finds what has changed on a tree's blackboards.
type sampler []*sampledBlackboard

type sampledBlackboard struct {
	*bt.Blackboard
	scope int
	seen  map[string]seenEntry
}

type seenEntry struct {
	version uint64
	write   Write
}

func newSampler(tree *bt.Tree) sampler {
	s := sampler{{Blackboard: tree.Blackboard(), seen: map[string]seenEntry{}}}
	for _, n := range tree.Nodes() {
		if inner := n.Inner(); inner != nil {
			s = append(s, &sampledBlackboard{Blackboard: inner, scope: n.UID(), seen: map[string]seenEntry{}})
		}
	}
	return s
}

// sample returns the entries whose summary differs from the one that it last returned.
func (s sampler) sample() (writes []Write) {
	for _, blackboard := range s {
		writes = blackboard.sample(writes)
	}
	return writes
}

func (b *sampledBlackboard) sample(writes []Write) []Write {
	keys := b.Keys()
	for _, key := range keys {
		view, _ := b.View(key)
		before, known := b.seen[key]
		if known && before.version == view.Version {
			continue
		}
		write := Write{Entry: Entry{Scope: b.scope, Key: key}, Type: view.Type, Value: summarize(view.Value)}
		b.seen[key] = seenEntry{view.Version, write}
		if write != before.write {
			writes = append(writes, write)
		}
	}
	if len(b.seen) == len(keys) {
		return writes
	}
	for _, key := range slices.Sorted(maps.Keys(b.seen)) {
		if _, present := slices.BinarySearch(keys, key); !present {
			delete(b.seen, key)
			writes = append(writes, Write{Entry: Entry{Scope: b.scope, Key: key}})
		}
	}
	return writes
}

package trace

import (
	"cmp"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// restlessPeriod spaces the values of an entry that keeps changing, as a battery's charge or a distance does.
const restlessPeriod = time.Second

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
	resting time.Time // until when a glance passes it over
}

// A look is one pass over the blackboards.
type look struct {
	now    time.Time
	exact  bool
	writes []Write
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
func (s sampler) sample() []Write { return s.take(&look{exact: true}) }

// glance is sample, except that it returns an entry only once in restlessPeriod.
func (s sampler) glance(now time.Time) []Write { return s.take(&look{now: now}) }

func (s sampler) take(l *look) []Write {
	for _, blackboard := range s {
		blackboard.take(l)
	}
	slices.SortFunc(l.writes, compareWrites)
	return l.writes
}

func compareWrites(a, b Write) int { return cmp.Or(a.Scope-b.Scope, cmp.Compare(a.Key, b.Key)) }

func (b *sampledBlackboard) take(l *look) {
	present := 0
	for key, version := range b.Versions {
		present++
		seen, known := b.seen[key]
		if known && (seen.version == version || !l.exact && l.now.Before(seen.resting)) {
			continue
		}
		view, _ := b.View(key)
		if write := (Write{Entry: Entry{Scope: b.scope, Key: key}, Type: view.Type, Value: summarize(view.Value)}); write != seen.write {
			l.writes = append(l.writes, write)
			seen.write, seen.resting = write, l.now.Add(restlessPeriod)
		}
		seen.version = version
		b.seen[key] = seen
	}
	if len(b.seen) == present {
		return
	}
	keys := b.Keys()
	for key := range b.seen {
		if _, kept := slices.BinarySearch(keys, key); !kept {
			delete(b.seen, key)
			l.writes = append(l.writes, Write{Entry: Entry{Scope: b.scope, Key: key}})
		}
	}
}

package web

import (
	"crypto/rand"
	"slices"
	"sync/atomic"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	// A History forgets the oldest runs that have ended beyond these. Every viewer is sent all of it.
	maxRuns         = 50
	maxHistoryBytes = 16 << 20
	bytesPerNode    = 400
)

// A History is a process's latest runs. The zero value is empty. One goroutine may add to it while viewers read.
type History struct {
	listing atomic.Pointer[listing] // nil while there is nothing to show
}

// A listing is a History at one moment, and never changes.
type listing struct {
	runs  []*entry // oldest first
	shown *entry
}

type entry struct {
	id      string // random, since a page outlives processes
	journal *trace.Journal
}

// ShowUntilARun shows a tree that has had no goal, unless there is something else to show.
func (h *History) ShowUntilARun(idle trace.Run) {
	journal := trace.NewJournal(idle, 0)
	journal.Close()
	h.listing.CompareAndSwap(nil, &listing{shown: &entry{rand.Text(), journal}})
}

// Add lists a run, and shows it unless that would hide a mission or a goal that is still running.
func (h *History) Add(journal *trace.Journal) {
	added := &entry{rand.Text(), journal}
	next := &listing{runs: []*entry{added}, shown: added}
	if before := h.listing.Load(); before != nil {
		next.runs = append(slices.Clone(before.runs), added)
		if shown := before.shown.journal; !shown.Ended() && (shown.Run().Mission || journal.Ended()) {
			next.shown = before.shown
		}
	}
	for len(next.runs) > maxRuns || next.size() > maxHistoryBytes {
		i := slices.IndexFunc(next.runs, func(e *entry) bool { return e != added && e != next.shown && e.journal.Ended() })
		if i < 0 {
			break
		}
		next.runs = slices.Delete(next.runs, i, i+1)
	}
	h.listing.Store(next)
}

func (l *listing) size() (size int) {
	var tree []trace.Node
	for _, e := range l.runs {
		size += e.journal.Size()
		if nodes := e.journal.Run().Tree.Nodes; len(nodes) > 0 && !sameTree(nodes, tree) {
			size, tree = size+bytesPerNode*len(nodes), nodes
		}
	}
	return size
}

// sameTree reports whether two runs share one outline, as successive runs of a tree do.
func sameTree(a, b []trace.Node) bool { return len(a) > 0 && len(b) > 0 && &a[0] == &b[0] }

package trace

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Journal holds a run's latest events for readers on other goroutines.
//
// Its writer never waits for a reader. Once it is full, the oldest events are
// folded into a State, and a reader that has missed them gets that instead.
type Journal struct {
	run    Run
	micros atomic.Int64

	mu            sync.Mutex
	limit         int // on size
	size          int
	folded        State
	dropped       int     // events in folded
	events        []Event // only ever appended to or cut at the front, so readers can share it
	ended, closed bool
}

// NewJournal returns a Journal whose events take about limit bytes at most.
func NewJournal(run Run, limit int) *Journal { return &Journal{run: run, limit: limit} }

// Run returns the run, which the caller must not change.
func (j *Journal) Run() Run { return j.run }

// Micros returns how long the run has lasted, which is longer than its events tell while nothing changes.
func (j *Journal) Micros() int64 { return j.micros.Load() }

// Append adds an event, which belongs to the Journal from then on.
func (j *Journal) Append(e Event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.events = append(j.events, e)
	j.size += e.size()
	j.ended = j.ended || e.End != nil
	j.fold()
}

// Shrink lowers the limit, and frees the memory above it.
func (j *Journal) Shrink(limit int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.limit = limit
	j.fold()
	j.events = slices.Clone(j.events)
}

func (j *Journal) fold() {
	for j.size > j.limit {
		oldest := j.events[0]
		j.folded.Apply(oldest)
		j.size -= oldest.size()
		j.events = j.events[1:]
		j.dropped++
	}
}

// Close says that no event follows.
func (j *Journal) Close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
}

// Ended reports whether the run is over. The last stages of its goals may still follow.
func (j *Journal) Ended() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.ended || j.closed
}

// Size estimates the memory that the events take.
func (j *Journal) Size() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.size
}

// A Cursor is a reader's place in a Journal. The zero value is the start.
type Cursor struct{ next int }

// Read returns the events after the cursor, which the caller must not change,
// and moves the cursor past them. It also reports whether they are the last.
func (j *Journal) Read(cursor *Cursor) (events []Event, last bool) {
	j.mu.Lock()
	events, last = slices.Clip(j.events[max(cursor.next-j.dropped, 0):]), j.closed
	missed := cursor.next < j.dropped
	var folded State
	if missed {
		folded = j.folded.Clone()
	}
	cursor.next = j.dropped + len(j.events)
	j.mu.Unlock() // before the sorting and copying, which a tick must not wait for

	if missed {
		events = append([]Event{folded.Gap()}, events...)
	}
	return events, last
}

// size estimates the memory that an event takes.
func (e Event) size() int {
	const event, change, write, message, small = 256, 56, 64, 512, 24
	size := event + change*len(e.Changes) + write*len(e.Writes) + message*(len(e.Goals)+len(e.Traffic)) + small*(len(e.Repeats)+len(e.Path))
	if e.Map != nil {
		size += len(e.Map.PNG)
	}
	for _, c := range e.Changes {
		size += len(c.Reason) + len(c.Values)
	}
	for _, w := range e.Writes {
		size += len(w.Value)
	}
	return size
}

package trace

import (
	"maps"
	"slices"
	"time"
)

// Most ticks do what a tick did a moment ago: a guard is asked, says the same, and is reset. Written out, those fill
// a recording in half an hour. So a tick that is seen twice gets a number, and is from then on only counted. A tick
// that has not been seen lately is news, and is told at once, though by its number if it has one.
const (
	// lately is also the longest that counted ticks wait for an event to carry them.
	lately = int64(time.Second / time.Microsecond)
	// Ticks that are further apart than this each keep their own time.
	maxCountedGap = int64(60 * time.Millisecond / time.Microsecond)
)

// A repeater recognises ticks, and counts those that repeat. Times are microseconds since the run started.
type repeater struct {
	known    [MaxPatterns]knownPattern // by number, from 1
	counted  []Repeat                  // with the time in place of Ago
	since    int64                     // the first of them
	lastTick int64
	even     bool // whether more ticks may join the last of counted
}

type knownPattern struct {
	Pattern
	seen     int64
	numbered bool // readers know it
}

func (p Pattern) equal(q Pattern) bool {
	return slices.Equal(p.Changes, q.Changes) && slices.EqualFunc(p.Traffic, q.Traffic, func(a, b Traffic) bool {
		return a.Kind == b.Kind && a.Name == b.Name && maps.Equal(a.Fields, b.Fields)
	})
}

// note takes a tick that did something, and returns what an event must say of it besides the counted ticks, and whether that can wait.
// The caller may reuse the tick's slices.
func (r *repeater) note(tick Pattern, now int64) (news Event, canWait bool) {
	gap := now - r.lastTick
	r.lastTick = now
	i := slices.IndexFunc(r.known[:], func(k knownPattern) bool { return k.equal(tick) })
	if i < 0 {
		kept := Pattern{slices.Clone(tick.Changes), slices.Clone(tick.Traffic)}
		*r.stalest() = knownPattern{Pattern: kept, seen: now}
		return Event{Changes: kept.Changes, Traffic: kept.Traffic}, false
	}
	known := &r.known[i]
	recent := now-known.seen < lately
	known.seen = now
	if known.numbered {
		r.count(int64(i+1), now, recent && gap <= maxCountedGap)
		return Event{}, recent
	}
	known.numbered = true
	return Event{Changes: known.Changes, Traffic: known.Traffic, Pattern: i + 1}, false
}

func (r *repeater) stalest() *knownPattern {
	stalest := &r.known[0]
	for i := range r.known {
		switch known := &r.known[i]; {
		case len(known.Changes)+len(known.Traffic) == 0:
			return known
		case known.seen < stalest.seen:
			stalest = known
		}
	}
	return stalest
}

func (r *repeater) count(pattern, now int64, soon bool) {
	last := len(r.counted) - 1
	if last >= 0 && r.counted[last].Pattern() == pattern && r.even && soon {
		r.counted[last] = Repeat{pattern, r.counted[last].Count() + 1, now}
		return
	}
	if last < 0 {
		r.since = now
	}
	r.counted, r.even = append(r.counted, Repeat{pattern, 1, now}), soon
}

// overdue reports whether counted ticks have waited long enough for an event.
func (r *repeater) overdue(now int64) bool { return len(r.counted) > 0 && now-r.since >= lately }

// take returns the counted ticks, for an event at that time.
func (r *repeater) take(now int64) []Repeat {
	repeats := r.counted
	for i, repeat := range repeats {
		repeats[i] = Repeat{repeat.Pattern(), repeat.Count(), now - repeat.Ago()}
	}
	r.counted = nil
	return repeats
}

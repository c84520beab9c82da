package web

import (
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	// A live viewer gets this many transitions a second, and this many more at once.
	maxChangeRate  = 20_000
	maxChangeBurst = 20_000
	snapshotPeriod = 200 * time.Millisecond
)

// A throttle replaces a flood of transitions by snapshots, so that neither the network nor the page drowns.
type throttle struct {
	state    trace.State
	backlog  int64 // transitions that the rate has not yet made up for
	skipping bool  // the viewer is owed a snapshot
	snapped  time.Time
}

// pass returns what to send for the next events. Call it regularly, also with none.
func (t *throttle) pass(events []trace.Event, now time.Time) []trace.Event {
	for _, event := range events {
		madeUp := (event.Micros - t.state.Micros) * maxChangeRate / time.Second.Microseconds()
		t.backlog = max(t.backlog-madeUp, 0) + int64(len(event.Changes))
		if t.backlog > maxChangeBurst {
			t.backlog, t.skipping = maxChangeBurst, true
		}
		t.state.Apply(event)
	}
	switch {
	case !t.skipping:
		return events
	case now.Sub(t.snapped) < snapshotPeriod && t.state.End == nil:
		return nil
	default:
		t.skipping, t.snapped = false, now
		return []trace.Event{t.state.Gap()}
	}
}

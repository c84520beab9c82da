package web

import (
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	// A live viewer gets this many transitions a second, and this many more at once.
	maxChangeRate  = 20_000
	maxChangeBurst = 20_000
	snapshotPeriod = int64(200 * time.Millisecond / time.Microsecond)
)

// A throttle replaces a flood of transitions by snapshots, so that neither the network nor the page drowns.
// It goes by the run's own time, so a viewer who comes later sees the same.
type throttle struct {
	state    trace.State
	backlog  int64 // transitions that the rate has not yet made up for
	skipping bool  // the viewer is owed a snapshot
	since    int64
}

// pass returns what to send for the next events, when the run has lasted that long. Call it regularly, also with none.
func (t *throttle) pass(events []trace.Event, micros int64, last bool) (passed []trace.Event) {
	resume := func(now int64, anyway bool) {
		if t.skipping && (anyway || now-t.since >= snapshotPeriod) {
			passed, t.skipping = append(passed, t.state.Gap()), false
		}
	}
	for _, event := range events {
		resume(event.Micros, event.End != nil)
		madeUp := (event.Micros - t.state.Micros) * maxChangeRate / time.Second.Microseconds()
		t.backlog = max(t.backlog-madeUp, 0) + int64(len(event.Changes))
		if t.backlog > maxChangeBurst && !t.skipping && event.End == nil {
			t.skipping, t.since = true, event.Micros
		}
		t.backlog = min(t.backlog, maxChangeBurst)
		if t.state.Apply(event); !t.skipping {
			passed = append(passed, event)
		}
	}
	resume(micros, last)
	return passed
}

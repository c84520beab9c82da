package web

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

func TestAFloodBecomesSnapshotsUntilItEbbs(t *testing.T) {
	var limit throttle
	tick := func(at time.Duration, failures int) []trace.Event {
		changes := slices.Repeat([]trace.Change{{Node: 1, To: trace.Failure}}, failures)
		return limit.pass([]trace.Event{{Micros: at.Microseconds(), Changes: changes}}, at.Microseconds(), false)
	}
	assert.Len(t, tick(0, maxChangeBurst)[0].Changes, maxChangeBurst)

	assert.Empty(t, tick(10*time.Millisecond, 1000))
	assert.Empty(t, tick(20*time.Millisecond, 1000))

	sent := limit.pass(nil, time.Second.Microseconds(), false)
	require.Len(t, sent, 1, "what was held back follows even if the tree goes quiet")
	assert.Equal(t, maxChangeBurst+2000, sent[0].Snapshot.Nodes[0].Failures)
	assert.Len(t, tick(2*time.Second, 1000)[0].Changes, 1000)

	assert.Empty(t, tick(2*time.Second, maxChangeBurst))
	end := trace.Event{Micros: 2e6, End: &trace.End{Node: 1}}
	sent = limit.pass([]trace.Event{end}, end.Micros, false)
	require.Len(t, sent, 2)
	assert.Equal(t, end, sent[1], "the end is never held back")
}

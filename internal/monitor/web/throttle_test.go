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
		return limit.pass([]trace.Event{{Micros: at.Microseconds(), Changes: changes}}, time.Unix(0, 0).Add(at))
	}
	assert.Len(t, tick(0, maxChangeBurst)[0].Changes, maxChangeBurst)

	sent := tick(10*time.Millisecond, 1000)
	require.NotNil(t, sent[0].Snapshot)
	assert.Equal(t, maxChangeBurst+1000, sent[0].Snapshot.Nodes[0].Failures)
	assert.Empty(t, tick(20*time.Millisecond, 1000))

	sent = limit.pass(nil, time.Unix(1, 0))
	require.Len(t, sent, 1, "what was held back follows even if the tree goes quiet")
	assert.Equal(t, maxChangeBurst+2000, sent[0].Snapshot.Nodes[0].Failures)
	assert.Len(t, tick(2*time.Second, 1000)[0].Changes, 1000)
}

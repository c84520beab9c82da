package navigator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
)

func TestAGoalThatOutlastsCleanupIsStillCancelled(t *testing.T) {
	r := active(t, distro.Jazzy)
	r.navigate(10, "")
	r.graph.Intercept = func(p inproc.Packet) []time.Duration {
		if p.Name == "/follow_path/_action/cancel_goal" {
			return nil
		}
		return []time.Duration{0}
	}
	require.NoError(t, r.trigger(lifecycle.Deactivate))
	require.NoError(t, r.trigger(lifecycle.Cleanup))
	require.True(t, r.Driving())

	r.graph.Intercept = nil
	r.loop.RunFor(2 * time.Second)

	assert.False(t, r.Driving())
}

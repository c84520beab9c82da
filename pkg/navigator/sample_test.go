package navigator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestSampleBlackboardFollowsTheDistribution(t *testing.T) {
	humble, err := navigator.SampleBlackboard(distro.Humble)
	require.NoError(t, err)
	assert.Subset(t, humble.Keys(), []string{"goal", "goals", "path", "number_recoveries"})
	assert.NotContains(t, humble.Keys(), "waypoint_statuses")

	unnamed, err := navigator.SampleBlackboard(0)
	require.NoError(t, err)
	assert.Subset(t, unnamed.Keys(), []string{"waypoint_statuses", "tracking_feedback"})
}

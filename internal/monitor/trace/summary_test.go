package trace

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestAMessageHasOnlyTheFieldsOfItsDistribution(t *testing.T) {
	cleared := &nav2_msgs.ClearEntireCostmapResponse{}
	assert.Empty(t, summarizeFields(fieldsOf(cleared, distro.Jazzy)), "no success that is false")
	assert.Equal(t, map[string]string{"success": "false"}, summarizeFields(fieldsOf(cleared, distro.Lyrical)))

	tour := &nav2_msgs.NavigateThroughPosesGoal{PosesList: []geometry_msgs.PoseStamped{monitortest.Pose(1, 2), monitortest.Pose(3, 4)}}
	assert.Equal(t, map[string]string{"poses": "2 poses to (3.00, 4.00)", "behavior_tree": ""}, summarizeFields(fieldsOf(tour, distro.Jazzy)))
}

package navigator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const (
	poseHelper  = "bt_navigator_navigate_to_pose_rclcpp_node:"
	posesHelper = "bt_navigator_navigate_through_poses_rclcpp_node:"
)

func TestSectionsOfNav2sHelperNodesApply(t *testing.T) {
	r := active(t, distro.Humble, poseHelper+"goal_reached_tol:=2.0", posesHelper+"goal_reached_tol:=2.0",
		poseHelper+"use_sim_time:=true", "controller_server:colour:=red")

	assert.Equal(t, succeeded, r.navigate(1, r.tree("tree.xml", `<GoalReached goal="{goal}"/>`)).status, "1 m away is within the tolerance")
	assert.False(t, r.node.Parameters().Overridden("use_sim_time"))
	assert.Empty(t, r.warnings())
}

func TestAHelperNodesValueThatDisagreesIsNamed(t *testing.T) {
	r := active(t, distro.Humble, "goal_reached_tol:=0.1", poseHelper+"goal_reached_tol:=2.0")

	tolerance, err := ros.Declare(r.node.Parameters(), "goal_reached_tol", 0.25, "")
	require.NoError(t, err)
	assert.Equal(t, 0.1, tolerance)
	require.Len(t, r.warnings(), 1)
	assert.Contains(t, r.warnings()[0], "has no effect: both actions use the value from -p goal_reached_tol")
}

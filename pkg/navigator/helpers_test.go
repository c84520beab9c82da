package navigator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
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

func TestRemappingsOfNav2sHelperNodesApplyToTreesAlone(t *testing.T) {
	r := newRig(t, distro.Jazzy, "-r bt_navigator:spin:=nowhere", "-r "+poseHelper+"spin:=turn", "-r "+posesHelper+"spin:=/turn",
		"-r "+poseHelper+"navigate_to_pose:=other/navigate_to_pose", "-r "+posesHelper+"navigate_to_pose:=other/navigate_to_pose")
	require.NoError(t, r.Servers["spin"].Close())
	fakenav2.Serve(r.Nav2, nav2_msgs.SpinAction(), "turn", nil, nil)
	require.NoError(t, r.start())

	assert.Equal(t, succeeded, r.navigate(1, r.tree("tree.xml", "<Spin/>")).status)
	assert.Empty(t, r.warnings())
}

func TestARemappingOfOneHelperNodeIsNamed(t *testing.T) {
	r := active(t, distro.Jazzy, "-r "+posesHelper+"dock_robot:=park")
	assert.Equal(t, []string{"Nav2's two helper nodes remap dock_robot differently: the trees of both actions use /park"}, r.warnings())
}

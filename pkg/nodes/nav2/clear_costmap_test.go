package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestEveryWayToClearACostmap(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<Sequence>
		<ClearEntireCostmap service_name="all" plugins="a;b"/>
		<ClearCostmapExceptRegion service_name="except" reset_distance="2"/>
		<ClearCostmapAroundRobot service_name="robot"/>
		<ClearCostmapAroundPose service_name="pose" pose="`+poseText+`" reset_distance="3"/></Sequence>`)
	all := serve(r, nav2_msgs.ClearEntireCostmapService(), "all", nav2_msgs.ClearEntireCostmapResponse{Success: true})
	except := serve(r, nav2_msgs.ClearCostmapExceptRegionService(), "except", nav2_msgs.ClearCostmapExceptRegionResponse{Success: true})
	nearRobot := serve(r, nav2_msgs.ClearCostmapAroundRobotService(), "robot", nav2_msgs.ClearCostmapAroundRobotResponse{Success: true})
	nearPose := serve(r, nav2_msgs.ClearCostmapAroundPoseService(), "pose", nav2_msgs.ClearCostmapAroundPoseResponse{Success: true})
	r.succeeds()
	assert.Equal(t, []string{"a", "b"}, all.requests[0].Plugins)
	assert.EqualValues(t, 2, except.requests[0].ResetDistance)
	assert.EqualValues(t, 1, nearRobot.requests[0].ResetDistance)
	assert.Equal(t, textPose, nearPose.requests[0].Pose)
	assert.EqualValues(t, 3, nearPose.requests[0].ResetDistance)
	assert.Equal(t, 4, get[int](r, nav2.KeyRecoveries))
}

func TestOnlyLyricalsCostmapCanRefuse(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<ClearEntireCostmap service_name="all"/>`)
		serve(r, nav2_msgs.ClearEntireCostmapService(), "all", nav2_msgs.ClearEntireCostmapResponse{})
		assert.Equal(t, d == distro.Lyrical, r.Run(r.tree) == bt.Failure)
	})
}

package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func TestDockRobot(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<DockRobot use_dock_id="{by_id}" dock_id="home" dock_pose="`+poseText+`" dock_type="plate"
		max_staging_time="60" success="{docked}" num_retries="{retries}"/>`)
	server := actiontest.Serve(r.Rig, nav2_msgs.DockRobotAction(), "dock_robot", nil)
	set(r, "by_id", true)
	r.runs(moment)
	assert.Equal(t, "home", server.Last().Request.DockID)
	assert.EqualValues(t, 60, server.Last().Request.MaxStagingTime)
	server.Last().Succeed(&nav2_msgs.DockRobotResult{Success: true, NumRetries: 2})
	r.succeeds()
	assert.True(t, get[bool](r, "docked"))
	assert.EqualValues(t, 2, get[uint16](r, "retries"))

	set(r, "by_id", false)
	r.runs(moment)
	assert.Equal(t, &nav2_msgs.DockRobotGoal{DockPose: textPose, DockType: "plate", MaxStagingTime: 60, NavigateToStagingPose: true}, server.Last().Request)
	server.Last().Abort(&nav2_msgs.DockRobotResult{Success: true, ErrorCode: 904})
	r.fails("904")
	assert.False(t, get[bool](r, "docked"))
}

func TestUndockRobot(t *testing.T) {
	r := newRobot(t, distro.Kilted, `<UndockRobot dock_type="plate" success="{undocked}"/>`)
	server := answering(r, nav2_msgs.UndockRobotAction(), "undock_robot", nav2_msgs.UndockRobotResult{Success: true})
	r.succeeds()
	assert.Equal(t, &nav2_msgs.UndockRobotGoal{DockType: "plate", MaxUndockingTime: 30}, server.Last().Request)
	assert.True(t, get[bool](r, "undocked"))
}

package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestFollowObject(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<FollowObject tracked_frame="cart" max_duration="10" total_elapsed_time="{took}"/>`)
	server := aborting(r, nav2_msgs.FollowObjectAction(), "follow_object",
		nav2_msgs.FollowObjectResult{TotalElapsedTime: tenSeconds, ErrorCode: 902, ErrorMsg: "lost it"})
	r.fails("lost it")
	assert.Equal(t, &nav2_msgs.FollowObjectGoal{PoseTopic: "dynamic_pose", TrackedFrame: "cart", MaxDuration: tenSeconds}, server.Last().Request)
	assert.Equal(t, tenSeconds, get[builtin_interfaces.Duration](r, "took"))
}

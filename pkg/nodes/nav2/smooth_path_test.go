package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestSmoothPath(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<SmoothPath unsmoothed_path="{path}" smoothed_path="{path}" smoother_id="s" check_for_collisions="true"
		smoothing_duration="{took}" was_completed="{done}"/>`)
	smoother := answering(r, nav2_msgs.SmoothPathAction(), "smooth_path", nav2_msgs.SmoothPathResult{
		Path: pathAlong(0, 0.5, 1), SmoothingDuration: builtin_interfaces.Duration{Nanosec: 25e7}, WasCompleted: true,
	})
	set(r, nav2.KeyPath, pathAlong(0, 1))
	r.succeeds()
	assert.Equal(t, &nav2_msgs.SmoothPathGoal{
		Path: pathAlong(0, 1), SmootherID: "s", MaxSmoothingDuration: builtin_interfaces.Duration{Sec: 3}, CheckForCollisions: true,
	}, smoother.Last().Request)
	assert.Equal(t, pathAlong(0, 0.5, 1), get[nav_msgs.Path](r, nav2.KeyPath))
	assert.Equal(t, 0.25, get[float64](r, "took"))
	assert.True(t, get[bool](r, "done"))
}

func TestAFailedSmootherLeavesThePathAlone(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<SmoothPath unsmoothed_path="{path}" smoothed_path="{path}"/>`)
	aborting(r, nav2_msgs.SmoothPathAction(), "smooth_path", nav2_msgs.SmoothPathResult{ErrorCode: 503})
	set(r, nav2.KeyPath, pathAlong(0, 1))
	r.fails("503")
	assert.Equal(t, pathAlong(0, 1), get[nav_msgs.Path](r, nav2.KeyPath))
}

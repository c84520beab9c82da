package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// answers ticks a lone condition as a parent that never resets it would.
func (r *robot) answers(want bt.Status) {
	r.t.Helper()
	status, err := r.tree.Root().Tick()
	require.NoError(r.t, err)
	require.Equal(r.t, want, status)
}

func TestDistanceTraveled(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<DistanceTraveled distance="2"/>`)
	r.answers(bt.Failure)
	for _, step := range []struct {
		x    float64
		want bt.Status
	}{{10, bt.Failure}, {11.9, bt.Failure}, {12, bt.Success}, {13, bt.Failure}, {10, bt.Success}} {
		r.moveTo(step.x)
		r.answers(step.want)
	}
	r.tree.Reset()
	r.moveTo(20)
	r.answers(bt.Failure)
}

func TestIsGoalNearby(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<IsGoalNearby path="{path}" proximity_threshold="1.5"/>`)
	r.fails("empty")
	set(r, nav2.KeyPath, pathAlong(0, 1, 2, 3))
	r.fails("base_link")
	r.moveTo(1)
	r.fails("proximity_threshold")
	r.moveTo(2)
	r.succeeds()
}

func TestIsGoalNearbyIsNotFooledByALoop(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<IsGoalNearby path="{path}" max_robot_pose_search_dist="1.5"/>`)
	set(r, nav2.KeyPath, pathAlong(0, 1, 2, 1, 0))
	for _, x := range []float64{0, 1, 2, 1} {
		r.moveTo(x)
		r.expect("F")
	}
	r.moveTo(0)
	r.expect("S")
}

func TestIsWithinPathTrackingBounds(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<IsWithinPathTrackingBounds tracking_feedback="{t}" max_error_left="0.25" max_error_right="-1" max_error_heading="1"/>`)
	r.succeeds()
	set(r, "t", nav2_msgs.TrackingFeedback{PositionTrackingError: -1, HeadingTrackingError: 1})
	r.succeeds()
	for reason, feedback := range map[string]nav2_msgs.TrackingFeedback{
		"max_error_left": {PositionTrackingError: 0.5}, "max_error_right": {PositionTrackingError: -1.5}, "max_error_heading": {HeadingTrackingError: -2},
	} {
		set(r, "t", feedback)
		r.fails(reason)
	}
}

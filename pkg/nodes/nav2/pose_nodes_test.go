package nav2_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestGetCurrentPose(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<GetCurrentPose current_pose="{pose}" global_frame="" robot_base_frame="mast"/>`)
	r.fails("mast")
	r.placeFrame("mast", 3)
	r.succeeds()
	assert.Equal(t, poseAt(3).Pose, get[pose](r, "pose").Pose)
	assert.Equal(t, "map", get[pose](r, "pose").Header.FrameID)
}

func TestGoalReachedComparesInTheGoalsFrame(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<GoalReached goal="{goal}"/>`)
		r.fails("goal")
		set(r, nav2.KeyGoal, poseAt(1))
		r.moveTo(0.7)
		r.fails("not at the goal")
		r.moveTo(0.75)
		r.succeeds()

		r.placeFrame("shelf", 5)
		r.moveTo(6)
		r.placeFrame("shelf", 5)
		goal := poseAt(1)
		goal.Header.FrameID = "shelf"
		set(r, nav2.KeyGoal, goal)
		r.succeeds()
	})
}

func TestArePosesNear(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<ArePosesNear ref_pose="{a}" target_pose="{b}"/>`)
	set(r, "a", poseAt(5))
	set(r, "b", poseAt(5.5))
	r.succeeds()
	set(r, "b", poseAt(0))
	r.fails("apart")

	onShelf := poseAt(0)
	onShelf.Header = std_msgs.Header{FrameID: "shelf", Stamp: builtin_interfaces.TimeOf(r.Loop.Now().Add(time.Second))}
	set(r, "b", onShelf)
	r.fails("shelf")
	r.placeFrame("shelf", 5)
	r.succeeds()
}

func TestTransformAvailable(t *testing.T) {
	r := newRobot(t, distro.Humble, `<TransformAvailable child="base_link" parent="map"/>`)
	r.fails("base_link")
	r.moveTo(0)
	r.succeeds()
	r.tree = r.Load(`<TransformAvailable child="base_link"/>`)
	r.faults("must each name a frame")
}

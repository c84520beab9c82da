package nav2_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func TestNavigateToPose(t *testing.T) {
	r := newRobot(t, distro.Humble, `<NavigateToPose goal="{goal}" behavior_tree="t.xml" distance_remaining="{left}"/>`)
	navigator := actiontest.Serve(r.Rig, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose", nil)
	r.preempt(poseAt(4))
	r.runs(moment)
	assert.Equal(t, &nav2_msgs.NavigateToPoseGoal{Pose: poseAt(4), BehaviorTree: "t.xml"}, navigator.Last().Request)
	navigator.Last().Feedback(&nav2_msgs.NavigateToPoseFeedback{DistanceRemaining: 2.5})
	r.runs(moment)
	assert.Equal(t, 2.5, get[float64](r, "left"))

	r.preempt(poseAt(5))
	r.runs(moment)
	assert.Equal(t, poseAt(5), navigator.Last().Request.Pose)
	r.preempt(poseAt(6))
	navigator.Last().Succeed(nil)
	r.runs(moment)
	assert.Equal(t, poseAt(6), navigator.Last().Request.Pose)
	navigator.Last().Succeed(nil)
	r.succeeds()
}

func TestNavigateToPoseWaitsTenSecondsForItsAcknowledgementWithoutBlockingATick(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<NavigateToPose goal="{target_pose}" server_name="navigate_to_pose" server_timeout="10.0"/>`)
	actiontest.Serve(r.Rig, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose", nil)
	r.loseGoals()
	set(r, "target_pose", poseAt(4))
	began := r.Loop.Now()
	r.expect(strings.Repeat("R", 1000))
	assert.Equal(t, 10*time.Second, r.Loop.Now().Sub(began))
	r.expect("F")
}

func TestNavigateThroughPoses(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<NavigateThroughPoses goals="{goals}" distance_remaining="{left}"/>`)
		navigator := actiontest.Serve(r.Rig, nav2_msgs.NavigateThroughPosesAction(), "navigate_through_poses", nil)
		set(r, nav2.KeyGoals, goalsAt(1, 2))
		r.runs(moment)
		request := navigator.Last().Request
		assert.Equal(t, posesAt(1, 2), slices.Concat(request.PosesList, request.Poses.Goals))
		navigator.Last().Feedback(&nav2_msgs.NavigateThroughPosesFeedback{DistanceRemaining: 1.5})
		r.runs(moment)
		assert.Equal(t, 1.5, get[float64](r, "left"))
		navigator.Last().Abort(nil)
		r.fails("aborted")
	})
}

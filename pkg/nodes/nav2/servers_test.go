package nav2_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

// assertCancels starts a goal, and has a Cancel node of another tree end it.
func assertCancels[G, F, R any](t *testing.T, cancel, action string, typ rosidl.Action[G, F, R], name string) {
	t.Run(cancel, func(t *testing.T) {
		r := newRobot(t, distro.Lyrical, action)
		server := actiontest.Serve(r.Rig, typ, name, nil)
		set(r, nav2.KeyPath, pathAlong(0, 1))
		r.runs(moment)
		assert.Equal(t, bt.Success, r.Tick(r.Load("<"+cancel+"/>")))
		assert.Equal(t, 1, server.Cancels)
		r.succeeds()
	})
}

func TestCancelNodes(t *testing.T) {
	assertCancels(t, "CancelControl", follow, nav2_msgs.FollowPathAction(), "follow_path")
	assertCancels(t, "CancelSpin", `<Spin/>`, nav2_msgs.SpinAction(), "spin")
	assertCancels(t, "CancelBackUp", `<BackUp/>`, nav2_msgs.BackUpAction(), "backup")
	assertCancels(t, "CancelDriveOnHeading", `<DriveOnHeading/>`, nav2_msgs.DriveOnHeadingAction(), "drive_on_heading")
	assertCancels(t, "CancelWait", `<Wait/>`, nav2_msgs.WaitAction(), "wait")
	assertCancels(t, "CancelAssistedTeleop", `<AssistedTeleop/>`, nav2_msgs.AssistedTeleopAction(), "assisted_teleop")
	assertCancels(t, "CancelFollowObject", `<FollowObject/>`, nav2_msgs.FollowObjectAction(), "follow_object")
	assertCancels(t, "CancelComputeAndTrackRoute", `<ComputeAndTrackRoute start_id="1" goal_id="2"/>`,
		nav2_msgs.ComputeAndTrackRouteAction(), "compute_and_track_route")
}

func TestOnlyMotionWaitsForTheRobotToStop(t *testing.T) {
	r, controller := following(t, distro.Jazzy, "")
	controller.StopTime = time.Second
	planner := r.planner(0)
	wait := answering(r, nav2_msgs.WaitAction(), "wait", nav2_msgs.WaitResult{})
	spin := answering(r, nav2_msgs.SpinAction(), "spin", nav2_msgs.SpinResult{})
	require.NoError(t, r.tree.Halt())
	set(r, nav2.KeyGoal, poseAt(1))
	r.tree = r.Load(`<Sequence>` + plan + `<Wait/><Spin/></Sequence>`)
	r.runs(time.Second / 2)
	assert.Equal(t, []int{1, 1, 0}, []int{len(planner.Goals), len(wait.Goals), len(spin.Goals)})
	r.succeeds()
}

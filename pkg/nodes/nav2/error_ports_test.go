package nav2_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

const errorPorts = `error_code_id="{code}" error_msg="{message}"`

func TestAnAbortOutputsTheServersError(t *testing.T) {
	r, controller := following(t, distro.Kilted, errorPorts)
	controller.Last().Abort(&nav2_msgs.FollowPathResult{ErrorCode: 105, ErrorMsg: "stuck"})
	r.fails("error code 105: stuck")
	assert.EqualValues(t, 105, get[uint16](r, "code"))
	assert.Equal(t, "stuck", get[string](r, "message"))

	r.runs(moment)
	controller.Last().Succeed(&nav2_msgs.FollowPathResult{ErrorCode: 105})
	r.succeeds()
	assert.Zero(t, get[uint16](r, "code"))
	assert.Empty(t, get[string](r, "message"))
}

func TestACodeWithoutAMessageIsExplained(t *testing.T) {
	r, controller := following(t, distro.Jazzy, errorPorts)
	controller.Last().Abort(&nav2_msgs.FollowPathResult{ErrorCode: 105})
	r.fails("the robot made no progress")
}

func TestAnAbortOnHumbleIsTheUnknownError(t *testing.T) {
	r, controller := following(t, distro.Humble, errorPorts)
	controller.Last().Abort(nil)
	r.fails("aborted")
	assert.EqualValues(t, 100, get[uint16](r, "code"))
}

func TestAFailureWithoutAResultNeverOutputsZero(t *testing.T) {
	const spin = `<Spin ` + errorPorts + `/>`
	codeOf := func(r *robot) uint16 {
		require.Equal(t, bt.Failure, r.Run(r.tree))
		assert.NotEmpty(t, get[string](r, "message"))
		return get[uint16](r, "code")
	}
	for _, d := range []distro.Distro{distro.Jazzy, distro.Lyrical} {
		assert.EqualValues(t, 2, codeOf(newRobot(t, d, `<Spin spin_dist="{unset}" `+errorPorts+`/>`)), "not sent")

		r := newRobot(t, d, spin)
		assert.EqualValues(t, 700, codeOf(r), "absent")

		server := actiontest.Serve(r.Rig, nav2_msgs.SpinAction(), "spin", nil)
		server.Reject = true
		assert.EqualValues(t, 1, codeOf(r), "rejected")

		server.Reject = false
		r.runs(moment)
		r.Graph.Kill("/peer")
		assert.EqualValues(t, 700, codeOf(r), "lost")
	}

	r := newRobot(t, distro.Jazzy, spin)
	actiontest.Serve(r.Rig, nav2_msgs.SpinAction(), "spin", nil)
	r.loseGoals()
	assert.EqualValues(t, 701, codeOf(r), "never acknowledged")
}

// assertReportsErrors has a node's server be absent, and then abort. A halted retry leaves no error behind.
func assertReportsErrors[G, F, R any](t *testing.T, element string, typ rosidl.Action[G, F, R], server string, unknown uint16) {
	t.Run(server, func(t *testing.T) {
		r := newRobot(t, distro.Lyrical, "<"+element+" "+errorPorts+"/>")
		set(r, nav2.KeyGoal, poseAt(1))
		set(r, nav2.KeyGoals, goalsAt(1))
		set(r, nav2.KeyPath, pathAlong(0, 1))
		r.fails(server)
		assert.Equal(t, unknown, get[uint16](r, "code"))

		var result R
		require.NoError(t, json.Unmarshal([]byte(`{"error_code": 42, "error_msg": "no"}`), &result))
		aborting(r, typ, server, result)
		r.fails("error code 42: no")
		assert.EqualValues(t, 42, get[uint16](r, "code"))

		set(r, nav2.KeyPath, pathAlong(0, 1))
		r.expect("R")
		require.NoError(t, r.tree.Halt())
		assert.Zero(t, get[uint16](r, "code"))
		assert.Empty(t, get[string](r, "message"))
	})
}

func TestEveryActionReportsErrors(t *testing.T) {
	assertReportsErrors(t, `FollowPath path="{path}"`, nav2_msgs.FollowPathAction(), "follow_path", 100)
	assertReportsErrors(t, `ComputePathToPose goal="{goal}"`, nav2_msgs.ComputePathToPoseAction(), "compute_path_to_pose", 200)
	assertReportsErrors(t, `ComputePathThroughPoses goals="{goals}"`, nav2_msgs.ComputePathThroughPosesAction(), "compute_path_through_poses", 300)
	assertReportsErrors(t, `ComputeRoute start_id="1" goal_id="2"`, nav2_msgs.ComputeRouteAction(), "compute_route", 400)
	assertReportsErrors(t, `ComputeAndTrackRoute start_id="1" goal_id="2"`, nav2_msgs.ComputeAndTrackRouteAction(), "compute_and_track_route", 400)
	assertReportsErrors(t, `SmoothPath unsmoothed_path="{path}"`, nav2_msgs.SmoothPathAction(), "smooth_path", 500)
	assertReportsErrors(t, `Spin`, nav2_msgs.SpinAction(), "spin", 700)
	assertReportsErrors(t, `BackUp`, nav2_msgs.BackUpAction(), "backup", 710)
	assertReportsErrors(t, `DriveOnHeading`, nav2_msgs.DriveOnHeadingAction(), "drive_on_heading", 720)
	assertReportsErrors(t, `AssistedTeleop is_recovery="true"`, nav2_msgs.AssistedTeleopAction(), "assisted_teleop", 730)
	assertReportsErrors(t, `Wait`, nav2_msgs.WaitAction(), "wait", 740)
	assertReportsErrors(t, `DockRobot dock_id="a"`, nav2_msgs.DockRobotAction(), "dock_robot", 999)
	assertReportsErrors(t, `UndockRobot`, nav2_msgs.UndockRobotAction(), "undock_robot", 999)
	assertReportsErrors(t, `FollowObject`, nav2_msgs.FollowObjectAction(), "follow_object", 999)
	assertReportsErrors(t, `NavigateToPose goal="{goal}"`, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose", 9000)
	assertReportsErrors(t, `NavigateThroughPoses goals="{goals}"`, nav2_msgs.NavigateThroughPosesAction(), "navigate_through_poses", 9100)
}

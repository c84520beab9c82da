package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

var twoNodeRoute = nav2_msgs.Route{
	Header: std_msgs.Header{FrameID: "map"},
	Nodes:  []nav2_msgs.RouteNode{{Position: geometry_msgs.Point{X: 1}}, {Position: geometry_msgs.Point{X: 2}}},
}

func TestComputeRoute(t *testing.T) {
	r := newRobot(t, distro.Kilted, `<ComputeRoute use_poses="{poses}" start_id="3" goal_id="4" goal="`+poseText+`" route="{route}" path="{path}"/>`)
	server := actiontest.Serve(r.Rig, nav2_msgs.ComputeRouteAction(), "compute_route", nil)
	set(r, "poses", false)
	r.runs(moment)
	assert.Equal(t, &nav2_msgs.ComputeRouteGoal{StartID: 3, GoalID: 4}, server.Last().Request)
	server.Last().Succeed(&nav2_msgs.ComputeRouteResult{Route: twoNodeRoute, Path: pathAlong(1, 2)})
	r.succeeds()
	assert.Equal(t, twoNodeRoute.Nodes, get[nav2_msgs.Route](r, "route").Nodes)
	assert.Equal(t, pathAlong(1, 2), get[nav_msgs.Path](r, nav2.KeyPath))

	set(r, "poses", true)
	r.runs(moment)
	assert.Equal(t, &nav2_msgs.ComputeRouteGoal{UsePoses: true, Goal: textPose}, server.Last().Request)
	server.Last().Abort(&nav2_msgs.ComputeRouteResult{ErrorCode: 405})
	r.fails("405")
	assert.Zero(t, get[nav2_msgs.Route](r, "route"))
	assert.Zero(t, get[nav_msgs.Path](r, nav2.KeyPath))
}

func TestComputeAndTrackRoute(t *testing.T) {
	r := newRobot(t, distro.Kilted, `<ComputeAndTrackRoute use_poses="true" goal="{goal}" path="{path}" next_node_id="{next}" execution_duration="{took}"/>`)
	server := actiontest.Serve(r.Rig, nav2_msgs.ComputeAndTrackRouteAction(), "compute_and_track_route", nil)
	report := func(next uint16, path nav_msgs.Path) {
		server.Last().Feedback(&nav2_msgs.ComputeAndTrackRouteFeedback{NextNodeID: next, Path: path})
		r.runs(moment)
	}
	set(r, nav2.KeyGoal, poseAt(1))
	r.runs(moment)
	report(7, pathAlong(0, 1))
	first := get[nav_msgs.Path](r, nav2.KeyPath)
	report(8, pathAlong(5, 6))
	report(9, pathAlong(6, 7))
	assert.Equal(t, pathAlong(0, 1), first, "an earlier output is not overwritten")
	assert.EqualValues(t, 9, get[uint16](r, "next"))

	set(r, nav2.KeyGoal, poseAt(2))
	r.runs(moment)
	set(r, nav2.KeyGoal, poseAt(3))
	server.Last().Succeed(nil)
	r.runs(moment)
	require.Len(t, server.Goals, 3)
	assert.Equal(t, poseAt(3), server.Last().Request.Goal)

	server.Last().Succeed(&nav2_msgs.ComputeAndTrackRouteResult{ExecutionDuration: builtin_interfaces.Duration{Sec: 9}})
	r.succeeds()
	assert.Zero(t, get[uint16](r, "next"))
	assert.Equal(t, builtin_interfaces.Duration{Sec: 9}, get[builtin_interfaces.Duration](r, "took"))
}

func TestComputeAndTrackRouteStartsOverOnPreemptionAndEmptiesItsOutputsOnHalt(t *testing.T) {
	r := newRobot(t, distro.Kilted, `<ComputeAndTrackRoute use_poses="true" goal="{goal}" path="{path}"/>`)
	server := actiontest.Serve(r.Rig, nav2_msgs.ComputeAndTrackRouteAction(), "compute_and_track_route", nil)
	r.preempt(poseAt(1))
	r.runs(moment)
	r.preempt(poseAt(1))
	r.runs(moment)
	require.Len(t, server.Goals, 2)

	server.Last().Feedback(&nav2_msgs.ComputeAndTrackRouteFeedback{Path: pathAlong(0, 1)})
	r.runs(moment)
	assert.Equal(t, pathAlong(0, 1), get[nav_msgs.Path](r, nav2.KeyPath))
	require.NoError(t, r.tree.Halt())
	assert.Zero(t, get[nav_msgs.Path](r, nav2.KeyPath))
}

package nav2_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestComputePathToPose(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<ComputePathToPose goal="{goal}" start="{start}" use_start="{use}" planner_id="Grid" path="{path}"/>`)
		planner := r.planner(0)
		set(r, nav2.KeyGoal, poseAt(3))
		r.succeeds()
		assert.Equal(t, pathAlong(0, 3), get[nav_msgs.Path](r, nav2.KeyPath))
		assert.Equal(t, "Grid", planner.Last().Request.PlannerID)
		assert.False(t, planner.Last().Request.UseStart)

		set(r, "start", poseAt(1))
		r.succeeds()
		assert.True(t, planner.Last().Request.UseStart)
		assert.Equal(t, poseAt(1), planner.Last().Request.Start)

		set(r, "use", false)
		r.succeeds()
		assert.False(t, planner.Last().Request.UseStart)
	})
}

func TestViapointsAreNeverSilentlyDropped(t *testing.T) {
	const xml = `<ComputePathToPose goal="` + poseText + `" viapoints="` + poseText + `"/>`
	r := newRobot(t, distro.Lyrical, xml)
	planner := r.planner(0)
	r.succeeds()
	assert.Equal(t, []pose{textPose}, planner.Last().Request.Viapoints)
	newRobot(t, distro.Jazzy, xml).fails("cannot take viapoints")
}

func TestAPlannerThatGivesNoPlanEmptiesThePath(t *testing.T) {
	for name, end := range map[string]func(*robot, *planGoal){
		"abort": func(r *robot, g *planGoal) {
			g.Abort(&nav2_msgs.ComputePathToPoseResult{ErrorCode: 208})
			r.fails("no valid path")
		},
		"cancel": func(r *robot, g *planGoal) { g.Canceled(nil); r.succeeds() },
		"halt":   func(r *robot, _ *planGoal) { require.NoError(t, r.tree.Halt()) },
	} {
		r := newRobot(t, distro.Jazzy, plan)
		planner := r.planner(time.Hour)
		set(r, nav2.KeyGoal, poseAt(1))
		set(r, nav2.KeyPath, pathAlong(0, 1))
		r.runs(moment)
		end(r, planner.Last())
		assert.Zero(t, get[nav_msgs.Path](r, nav2.KeyPath), name)
	}
}

func TestComputePathThroughPoses(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<ComputePathThroughPoses goals="{goals}" path="{path}" last_reached_index="{last}"/>`)
		planner := answering(r, nav2_msgs.ComputePathThroughPosesAction(), "compute_path_through_poses",
			nav2_msgs.ComputePathThroughPosesResult{Path: pathAlong(0, 1), LastReachedIndex: 0})
		set(r, nav2.KeyGoals, goalsAt(1, 2))
		r.succeeds()
		request := planner.Last().Request
		assert.Equal(t, posesAt(1, 2), slices.Concat(request.GoalsList, request.Goals.Goals))
		assert.Equal(t, pathAlong(0, 1), get[nav_msgs.Path](r, nav2.KeyPath))
		assert.Equal(t, map[bool]int{false: -1, true: 0}[d == distro.Lyrical], get[int](r, "last"))

		planner.Reject = true
		r.fails("rejected")
		assert.Equal(t, -1, get[int](r, "last"))
	})
}

package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestGoalsFromARoute(t *testing.T) {
	r := newRobot(t, distro.Kilted, `<Sequence>
		<ExtractRouteNodesAsGoals route="{route}" goals="{nodes}"/>
		<GetNextFewGoals input_goals="{nodes}" num_goals="{count}" output_goals="{few}"/>
		<AppendGoalPoseToGoals input_goals="{few}" goal_pose="{goal}" output_goals="{goals}"/></Sequence>`)
	set(r, "route", nav2_msgs.Route{})
	r.fails("no nodes")
	set(r, "route", twoNodeRoute)
	set(r, "count", 1)
	r.fails("goal_pose")

	set(r, nav2.KeyGoal, poseAt(9))
	r.succeeds()
	assert.Equal(t, goalsAt(1, 9), get[nav_msgs.Goals](r, nav2.KeyGoals))
	assert.Equal(t, goalsAt(1, 2), get[nav_msgs.Goals](r, "nodes"), "an input is never changed")
	set(r, "count", 5)
	r.succeeds()
	assert.Equal(t, goalsAt(1, 2, 9), get[nav_msgs.Goals](r, nav2.KeyGoals))
	set(r, "count", -1)
	r.faults("negative")
}

func TestGetNextFewGoalsFailsOnAnEmptyList(t *testing.T) {
	r := newRobot(t, distro.Kilted, `<GetNextFewGoals input_goals="{goals}" num_goals="1"/>`)
	set(r, nav2.KeyGoals, goalsAt())
	r.fails("no goals")
}

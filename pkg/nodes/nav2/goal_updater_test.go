package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestGoalUpdaterTakesOnlyNewerGoals(t *testing.T) {
	stamped := func(x float64, sec int32) pose {
		goal := poseAt(x)
		goal.Header.Stamp.Sec = sec
		return goal
	}
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<GoalUpdater input_goal="{goal}" output_goal="{out}"><Sync/></GoalUpdater>`)
		publish := publisher(r, geometry_msgs.PoseStampedType(), "goal_update", sensorQoS)
		set(r, nav2.KeyGoal, stamped(1, 10))
		for sec, taken := range map[int32]bool{0: false, 9: false, 10: d >= distro.Kilted, 11: true} {
			publish(stamped(2, sec))
			r.succeeds()
			assert.Equal(t, taken, get[pose](r, "out").Pose.Position.X == 2, "stamp %d", sec)
		}
	})
}

func TestGoalUpdaterTakesOnlyListsWithGoals(t *testing.T) {
	r := newRobot(t, distro.Kilted, `<GoalUpdater input_goals="{goals}" output_goals="{out}" output_goal="{none}"><Sync/></GoalUpdater>`)
	publish := publisher(r, nav_msgs.GoalsType(), "goals_update", ros.QoS{Depth: 1})
	set(r, nav2.KeyGoals, goalsAt(1))
	publish(nav_msgs.Goals{Header: r.header()})
	r.succeeds()
	assert.Equal(t, goalsAt(1), get[nav_msgs.Goals](r, "out"))
	publish(nav_msgs.Goals{Header: r.header(), Goals: posesAt(2, 3)})
	r.succeeds()
	assert.Equal(t, posesAt(2, 3), get[nav_msgs.Goals](r, "out").Goals)
	assert.NotContains(t, bttest.Contents(r.Blackboard), "none", "no goal is made up")
}

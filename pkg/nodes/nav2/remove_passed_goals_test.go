package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const removePassed = `<RemovePassedGoals input_goals="{goals}" output_goals="{goals}" radius="1"
	input_waypoint_statuses="{statuses}" output_waypoint_statuses="{statuses}"/>`

func TestRemovePassedGoalsDropsLeadingGoalsButNeverTheLast(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, removePassed)
		set(r, nav2.KeyGoals, goalsAt(0, 1, 5, 0))
		r.fails("base_link")
		for _, step := range []struct {
			x    float64
			left nav_msgs.Goals
		}{{0, goalsAt(5, 0)}, {5, goalsAt(0)}, {0, goalsAt(0)}} {
			r.moveTo(step.x)
			r.succeeds()
			assert.Equal(t, step.left, get[nav_msgs.Goals](r, nav2.KeyGoals))
		}
	})
}

func TestRemovePassedGoalsMarksOneWaypointForEachVisit(t *testing.T) {
	r := newRobot(t, distro.Kilted, removePassed)
	before := pendingAt(0, 5, 0)
	set(r, nav2.KeyGoals, goalsAt(0, 5, 0))
	set(r, "statuses", before)
	r.moveTo(0)
	r.succeeds()
	assert.Equal(t, []uint8{nav2_msgs.WaypointStatusCompleted, 0, 0}, statusesOn(r, "statuses"))
	assert.Equal(t, pendingAt(0, 5, 0), before, "an input is never changed")

	set(r, nav2.KeyGoals, goalsAt(0.5, 5))
	r.fails("no pending entry")
}

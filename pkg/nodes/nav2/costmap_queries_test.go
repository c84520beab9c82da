package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func (r *robot) costmap(costs ...float32) *mockService[nav2_msgs.GetCostsRequest, nav2_msgs.GetCostsResponse] {
	return serve(r, nav2_msgs.GetCostsService(), "/global_costmap/get_cost_global_costmap", nav2_msgs.GetCostsResponse{Success: true, Costs: costs})
}

func TestCheckPoseOccupancy(t *testing.T) {
	for _, test := range []struct {
		cost  float32
		ports string
		want  string
	}{{253, "", "F"}, {254, "", "S"}, {255, "", "F"}, {255, `consider_unknown_as_obstacle="true"`, "S"}, {100, `cost_threshold="100"`, "S"}} {
		r := newRobot(t, distro.Lyrical, `<CheckPoseOccupancy pose="`+poseText+`" `+test.ports+`/>`)
		costmap := r.costmap(test.cost)
		r.expect(test.want)
		assert.Equal(t, []nav2_msgs.GetCostsRequest{{UseFootprint: true, Poses: []pose{textPose}}}, costmap.requests)
	}
}

const removeInCollision = `<RemoveInCollisionGoals input_goals="{goals}" output_goals="{goals}"
	input_waypoint_statuses="{statuses}" output_waypoint_statuses="{statuses}"/>`

func TestRemoveInCollisionGoals(t *testing.T) {
	r := newRobot(t, distro.Kilted, removeInCollision)
	r.costmap(0, 254, 255)
	set(r, nav2.KeyGoals, goalsAt(1, 2, 3))
	set(r, "statuses", pendingAt(1, 2, 3))
	r.succeeds()
	assert.Equal(t, goalsAt(1, 3), get[nav_msgs.Goals](r, nav2.KeyGoals))
	assert.Equal(t, []uint8{0, nav2_msgs.WaypointStatusSkipped, 0}, statusesOn(r, "statuses"))

	r.fails("cost of every pose")
	set(r, nav2.KeyGoals, goalsAt())
	r.fails("no goals")
}

func TestASlowCostmapDoesNotBringBackPreemptedGoals(t *testing.T) {
	r := newRobot(t, distro.Kilted, removeInCollision)
	r.costmap(0).delay = 2 * moment
	set(r, nav2.KeyGoals, goalsAt(1))
	r.newGoal(nav2.KeyGoals)
	r.runs(moment)
	set(r, nav2.KeyGoals, goalsAt(2))
	r.newGoal(nav2.KeyGoals)
	r.succeeds()
	assert.Equal(t, goalsAt(2), get[nav_msgs.Goals](r, nav2.KeyGoals))
}

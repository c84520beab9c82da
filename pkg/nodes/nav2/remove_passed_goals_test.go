package nav2_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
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

// drive moves the robot through places on the x axis at 1 m/s, with a transform every 0.25 s and no tick.
func (r *robot) drive(from float64, through ...float64) {
	for _, to := range through {
		for from != to {
			from += math.Copysign(0.25, to-from)
			r.Loop.RunFor(250 * time.Millisecond)
			r.moveTo(from)
			_, err := r.transforms().PoseOf("base_link", "map") // as the navigator does for its feedback
			require.NoError(r.t, err)
		}
	}
}

func (r *robot) transforms() *tf.Listener {
	transforms, err := r.Env.TF()
	require.NoError(r.t, err)
	return transforms
}

func TestRemovePassedGoalsFollowsTheRobotBetweenTicks(t *testing.T) {
	rewrite := func(xs ...float64) func(*robot) { return func(r *robot) { set(r, nav2.KeyGoals, goalsAt(xs...)) } }
	for name, c := range map[string]struct {
		goals, left []float64
		between     func(*robot)
	}{
		"longer than TF remembers":     {[]float64{1.1, 20.1, 40}, []float64{40}, func(r *robot) { r.drive(0, 30) }},
		"a later one, crossed early":   {[]float64{4, 2, 9}, []float64{2, 9}, func(r *robot) { r.drive(0, 5) }},
		"there and back":               {[]float64{4, 2, 9}, []float64{9}, func(r *robot) { r.drive(0, 5, 1) }},
		"none past one that it missed": {[]float64{-3, 2, 9}, []float64{-3, 2, 9}, func(r *robot) { r.drive(0, 5) }},
		"a localiser's jump":           {[]float64{2, 9}, []float64{2, 9}, func(r *robot) { r.moveTo(5) }},
		"a list that came afterwards":  {[]float64{8, 9}, []float64{2, 9}, func(r *robot) { r.drive(0, 5); rewrite(2, 9)(r) }},
		"a list that came on the way":  {[]float64{8, 9}, []float64{1, 9}, func(r *robot) { r.drive(0, 2); rewrite(3, 1, 9)(r); r.drive(2, 5) }},
		"the same list, written again": {[]float64{2, 9}, []float64{9}, func(r *robot) { r.drive(0, 5); rewrite(2, 9)(r) }},
		"another node dropped one":     {[]float64{-3, 2, 9}, []float64{9}, func(r *robot) { r.drive(0, 5); rewrite(2, 9)(r) }},
		"a second visit":               {[]float64{2, 4, 2, 9}, []float64{2, 9}, func(r *robot) { r.drive(0, 5); rewrite(2, 9)(r) }},
		"another lap":                  {[]float64{2, 5}, []float64{2, 5}, func(r *robot) { r.drive(0, 5); rewrite(2, 5)(r) }},
		"the same list, as a new goal": {[]float64{2, 9}, []float64{2, 9}, func(r *robot) { r.drive(0, 5); rewrite(2, 9)(r); r.newGoal(nav2.KeyGoals) }},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRobot(t, distro.Jazzy, `<KeepRunningUntilFailure>
				<RemovePassedGoals input_goals="{goals}" output_goals="{goals}" radius="0.05"/>
			</KeepRunningUntilFailure>`)
			rewrite(c.goals...)(r)
			r.moveTo(0)
			r.expect("R")
			c.between(r)
			r.expect("R")
			assert.Equal(t, goalsAt(c.left...), get[nav_msgs.Goals](r, nav2.KeyGoals))
		})
	}
}

func TestRemovePassedGoalsFollowsTheRobotBeforeItsFirstTick(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<Sequence>
		<Sleep msec="1000"/>
		<KeepRunningUntilFailure><RemovePassedGoals input_goals="{goals}" output_goals="{left}"/></KeepRunningUntilFailure>
	</Sequence>`)
	set(r, nav2.KeyGoals, goalsAt(2, 7, 12))
	r.expect("R")
	r.drive(0, 5)
	r.expect("R")
	assert.Equal(t, goalsAt(7, 12), get[nav_msgs.Goals](r, "left"))
	r.drive(5, 9)
	r.expect("R")
	assert.Equal(t, goalsAt(12), get[nav_msgs.Goals](r, "left"), "though the input still holds them all")
}

package navigator_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	movers = `
Turn: {action: turn, type: nav2_msgs/action/Spin}
Lift: {action: turn, type: nav2_msgs/action/Spin, moves_robot: false}
Creep: {publish: cmd_vel, type: geometry_msgs/msg/Twist, message: {linear.x: 0.1}, rate: 10, wait: 0}
Reach: {publish: cmd_vel, type: geometry_msgs/msg/Twist, message: {linear.x: 0.1}, rate: 10, wait: 0, moves_robot: false}
`
	movingMission = `^a mission is moving the robot with %s \(patrol.xml:3:\d+\); cancel it first$`
)

type dockGoal = rosaction.ServerGoal[nav2_msgs.DockRobotGoal, nav2_msgs.DockRobotFeedback, nav2_msgs.DockRobotResult]

// A moverRig serves a mission whose motions last until they are halted.
type moverRig struct {
	*patrolRig
	moving bool // by Turn, Lift, Creep or Reach
	dock   *dockGoal
}

func moving(t *testing.T, settings, tree string) *moverRig {
	t.Helper()
	type turn = rosaction.ServerGoal[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]
	r := &moverRig{patrolRig: newPatrolRig(t, distro.Jazzy, asMission+settings+movers, tree)}
	fakenav2.Serve(r.Nav2, nav2_msgs.SpinAction(), "turn", func(*turn) { r.moving = true }, func(g *turn) {
		r.moving = false
		g.Canceled(nil)
	})
	fakenav2.Serve(r.Nav2, nav2_msgs.DockRobotAction(), "dock_robot", func(g *dockGoal) { r.dock = g }, nil)
	must(ros.Subscribe(r.peer, geometry_msgs.TwistType(), "cmd_vel", ros.QoS{}, func(m *geometry_msgs.Twist) { r.moving = m.Linear.X != 0 }))
	require.NoError(t, r.start())
	return r
}

func eachMover(t *testing.T, test func(t *testing.T, id string)) {
	for _, id := range []string{"Turn", "Creep"} {
		t.Run(id, func(t *testing.T) { test(t, id) })
	}
}

func TestNoNavigationStartsWhileAMissionMovesTheRobot(t *testing.T) {
	eachMover(t, func(t *testing.T, id string) {
		r := moving(t, "", "<"+id+"/>")
		mission := r.send(1, "", 0)
		assert.Regexp(t, fmt.Sprintf(movingMission, id), r.navigate(3, "").result.ErrorMsg)
		r.ask("pause")
		assert.Equal(t, aborted, r.navigate(3, "").status)
		r.ask("resume")
		assert.True(t, r.moving)
		assert.False(t, r.Driving())

		mission.cancel()
		r.navigate(3, "")
		r.loop.RunFor(100 * ms)
		assert.False(t, r.moving)
		assert.True(t, r.Driving())
	})
}

func TestAMissionThatIsCanceledInAPauseLeavesTheRobotFree(t *testing.T) {
	eachMover(t, func(t *testing.T, id string) {
		r := moving(t, "", "<"+id+"/>")
		mission := r.send(1, "", 0)
		r.ask("pause")
		mission.cancel()
		r.ask("resume")
		assert.Equal(t, running, r.navigate(3, "").status)
	})
}

func TestAMissionDoesNotMoveARobotThatNavigates(t *testing.T) {
	eachMover(t, func(t *testing.T, id string) {
		r := moving(t, "", "<"+id+"/>")
		navigation := r.navigate(3, "")
		tooEarly := r.send(1, "", 0)
		r.loop.RunFor(2800 * ms)
		assert.False(t, r.moving)
		r.loop.RunFor(200 * ms)
		assert.Contains(t, field(tooEarly.result, "error_msg"), "a navigation goal is still running after 3s")

		r.send(1, "", 0)
		r.arriveAndGoOn()
		assert.Equal(t, succeeded, navigation.status)
		assert.True(t, r.moving)
	})
}

func TestAMissionMovesOnlyOnceItsOwnNavigationHasStopped(t *testing.T) {
	eachMover(t, func(t *testing.T, id string) {
		r := moving(t, "", `<Fallback><Timeout msec="1000">`+callsOut+"</Timeout><"+id+"/></Fallback>")
		r.BrakeTime = time.Second
		r.send(1, "", 7)
		r.loop.RunFor(1800 * ms)
		assert.False(t, r.moving)
		r.loop.RunFor(200 * ms)
		assert.True(t, r.moving)
	})
}

func TestWhatLeavesTheWheelsAloneRunsBesideANavigation(t *testing.T) {
	for _, id := range []string{"Lift", "Reach"} {
		t.Run(id, func(t *testing.T) {
			r := moving(t, "", "<Parallel><"+id+"/>"+callsOut+"</Parallel>")
			r.send(1, "", 7)
			assert.True(t, r.moving)
			assert.True(t, r.Driving())
		})
	}
}

func TestAServerThatAMissionNamesMayNavigateForIt(t *testing.T) {
	r := moving(t, "  navigating_servers: [turn]\n", "<Turn/>")
	r.send(1, "", 0)
	r.navigate(3, "")
	r.loop.RunFor(100 * ms)
	assert.True(t, r.Driving())
}

func TestTheDockingServerMayNavigateUntilItHasStaged(t *testing.T) {
	r := moving(t, "", `<DockRobot dock_id="home"/>`)
	r.send(1, "", 0)
	r.dock.Feedback(&nav2_msgs.DockRobotFeedback{State: nav2_msgs.DockRobotFeedbackNavToStagingPose})
	staging := r.navigate(3, "")
	r.loop.RunFor(100 * ms)
	r.arrive()
	assert.Equal(t, succeeded, staging.status)

	r.dock.Feedback(&nav2_msgs.DockRobotFeedback{State: nav2_msgs.DockRobotFeedbackControlling})
	assert.Regexp(t, fmt.Sprintf(movingMission, "DockRobot"), r.navigate(5, "").result.ErrorMsg)
}

package sim

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

// start returns a robot, and a rig whose trees drive it through Nav2's nodes.
func start(t *testing.T, config Config) (*Robot, *actiontest.Rig) {
	rig := actiontest.New(t, distro.Lyrical, nav2.Register)
	robot, err := Start(rig.Peer, config)
	require.NoError(t, err)
	t.Cleanup(robot.Close)
	return robot, rig
}

func driveTo(xy string) string {
	return `<Sequence><ComputePathToPose goal="0;map;` + xy + `;0;0;0;0;1" path="{path}"/><FollowPath path="{path}"/></Sequence>`
}

func TestMotionsEndAtRestWhereTheyShould(t *testing.T) {
	for xml, want := range map[string]pose{
		driveTo("7;1"):                                     {point{7, 1}, 0},
		`<Spin spin_dist="-1.5"/>`:                         {point{1, 1}, -1.5},
		`<Wait wait_duration="2"/>`:                        {point{1, 1}, 0},
		`<BackUp backup_dist="0.3" backup_speed="0.2"/>`:   {point{0.7, 1}, 0},
		`<DriveOnHeading dist_to_travel="1" speed="0.3"/>`: {point{2, 1}, 0},
		`<DockRobot dock_id="home"/>`:                      dockPose(),
		`<Sequence><DockRobot dock_id="home"/><UndockRobot dock_type="any"/></Sequence>`:                                                             {point{1.1, 3}, math.Pi},
		`<Sequence><ComputePathThroughPoses goals="0;map;2;2.5;0;0;0;0;1;0;map;1;1;0;0;0;0;1" path="{path}"/><FollowPath path="{path}"/></Sequence>`: {point{1, 1}, 0},
	} {
		robot, rig := start(t, Config{Battery: 1})
		require.Equal(t, bt.Success, rig.Run(rig.Load(xml)), xml)
		assert.Less(t, robot.base.distance(want.point), 0.1, xml)
		assert.InDelta(t, 0, robot.base.turnTo(want.yaw), 0.1, xml)
		assert.True(t, robot.base.stopped(), xml)
	}
}

func TestFailuresSayWhy(t *testing.T) {
	for xml, want := range map[string]error{
		driveTo("9;1"):   errGoalOffMap,
		driveTo("2.8;1"): errGoalOccupied,
		driveTo("7;1"):   errBlocked, // by the cart
		`<ComputePathToPose goal="0;moon;2;2;0;0;0;0;1" path="{path}"/>`: errFrame,
		`<BackUp backup_dist="2" backup_speed="0.3"/>`:                   errCollision,
		`<Spin spin_dist="6" time_allowance="1"/>`:                       errTimeout,
		`<DriveOnHeading dist_to_travel="1" speed="-0.3"/>`:              errBadInput,
		`<DockRobot dock_id="away"/>`:                                    errUnknownDock,
		`<DockRobot dock_id="home" navigate_to_staging_pose="false"/>`:   errNoDockThere,
		`<UndockRobot dock_type="any"/>`:                                 errNotDocked,
	} {
		robot, rig := start(t, Config{Battery: 1, Cart: true})
		tree := rig.Load(xml)
		require.Equal(t, bt.Failure, rig.Run(tree), xml)
		assert.ErrorContains(t, tree.Decider().Reason(), want.Error(), xml)
		assert.True(t, robot.base.stopped(), xml)
	}
}

func TestTheCartBlocksTheDoorForAWhile(t *testing.T) {
	robot, rig := start(t, Config{Battery: 1, Cart: true})
	require.Equal(t, bt.Failure, rig.Run(rig.Load(driveTo("7;1"))))
	_, err := robot.planToPose(&nav2_msgs.ComputePathToPoseGoal{
		Goal: geometry_msgs.PoseStamped{Header: robot.header(MapFrame), Pose: pose{point: point{7, 1}}.message()},
	})
	assert.ErrorIs(t, err, errNoPath)
	validate := `<ValidatePath path="{path}"/>`
	assert.Equal(t, bt.Failure, rig.Run(rig.Load(validate)))

	rig.Loop.RunFor(cartStay)
	assert.Equal(t, bt.Success, rig.Run(rig.Load(validate)))
	assert.Equal(t, bt.Success, rig.Run(rig.Load(driveTo("7;1"))))
}

func TestACanceledGoalEndsOnceTheRobotHasBraked(t *testing.T) {
	robot, rig := start(t, Config{Battery: 1})
	tree := rig.Load(driveTo("7;1"))
	require.Equal(t, bt.Running, rig.TickFor(tree, 3*time.Second))
	require.InDelta(t, maxSpeed, robot.base.velocity.linear, 0.01)
	require.NoError(t, tree.Halt())
	require.True(t, rig.Loop.Await(time.Second, func() bool { return !rig.Host.Busy() }))
	assert.True(t, robot.base.stopped())
}

func TestTheBatteryChargesOnlyAtTheDock(t *testing.T) {
	robot, rig := start(t, Config{Battery: 0.5})
	on := &std_srvs.SetBoolRequest{Data: true}
	assert.False(t, robot.switchCharger(on).Success)
	rig.Run(rig.Load(driveTo("0.7;3")))
	assert.InDelta(t, 0.5-2*drainPerMetre, robot.battery.charge, 0.01)

	assert.True(t, robot.switchCharger(on).Success)
	rig.Loop.RunFor(5 * time.Second)
	assert.Equal(t, 1.0, robot.battery.charge)
	rig.Run(rig.Load(driveTo("1;1")))
	assert.Less(t, robot.battery.charge, 0.96, "leaving the dock ends the charging")
}

func TestAnImpossibleChargeIsRefused(t *testing.T) {
	for _, charge := range []float64{-0.1, 50, math.NaN()} {
		assert.ErrorContains(t, Config{Battery: charge}.Validate(), "from 0 to 1")
	}
}

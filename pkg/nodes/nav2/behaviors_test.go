package nav2_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

var tenSeconds = builtin_interfaces.Duration{Sec: 10}

func TestSpin(t *testing.T) {
	r := newRobot(t, distro.Kilted, `<Sequence><Spin is_recovery="false"/><Spin spin_dist="-2" disable_collision_checks="true"/></Sequence>`)
	server := answering(r, nav2_msgs.SpinAction(), "spin", nav2_msgs.SpinResult{})
	r.succeeds()
	assert.Equal(t, &nav2_msgs.SpinGoal{TargetYaw: 1.57, TimeAllowance: tenSeconds}, server.Goals[0].Request)
	assert.Equal(t, &nav2_msgs.SpinGoal{TargetYaw: -2, TimeAllowance: tenSeconds, DisableCollisionChecks: true}, server.Goals[1].Request)
	assert.Equal(t, 1, get[int](r, nav2.KeyRecoveries))
}

func TestBackUpIsARecoveryAndDriveOnHeadingIsNot(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<Sequence><BackUp backup_dist="0.3"/><DriveOnHeading speed="0.5" time_allowance="inf"/></Sequence>`)
	back := answering(r, nav2_msgs.BackUpAction(), "backup", nav2_msgs.BackUpResult{})
	ahead := aborting(r, nav2_msgs.DriveOnHeadingAction(), "drive_on_heading", nav2_msgs.DriveOnHeadingResult{ErrorCode: 723})
	r.fails("collision ahead")
	assert.Equal(t, &nav2_msgs.BackUpGoal{Target: geometry_msgs.Point{X: 0.3}, Speed: 0.025, TimeAllowance: tenSeconds}, back.Last().Request)
	assert.Equal(t, &nav2_msgs.DriveOnHeadingGoal{
		Target: geometry_msgs.Point{X: 0.15}, Speed: 0.5, TimeAllowance: builtin_interfaces.Duration{Sec: math.MaxInt32},
	}, ahead.Last().Request)
	assert.Equal(t, 1, get[int](r, nav2.KeyRecoveries))
}

func TestWaitKeepsItsHalfSecondAndDropsItsSign(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRobot(t, d, `<Wait wait_duration="-0.5"/>`)
		server := answering(r, nav2_msgs.WaitAction(), "wait", nav2_msgs.WaitResult{})
		r.succeeds()
		assert.Equal(t, time.Second/2, server.Last().Request.Time.Std())
	})
}

func TestARecoveryInASubtreeIsCounted(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<root main_tree_to_execute="A">
		<BehaviorTree ID="A"><SubTree ID="B"/></BehaviorTree><BehaviorTree ID="B"><Wait/></BehaviorTree></root>`)
	answering(r, nav2_msgs.WaitAction(), "wait", nav2_msgs.WaitResult{})
	set(r, nav2.KeyRecoveries, 4)
	r.succeeds()
	assert.Equal(t, 5, get[int](r, nav2.KeyRecoveries))
}

func TestAnAbortedAssistedTeleopFailsOnlyAsARecovery(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<AssistedTeleop is_recovery="{recovery}" error_code_id="{code}"/>`)
	server := aborting(r, nav2_msgs.AssistedTeleopAction(), "assisted_teleop", nav2_msgs.AssistedTeleopResult{ErrorCode: 731})
	set(r, "recovery", false)
	r.succeeds()
	assert.Equal(t, tenSeconds, server.Last().Request.TimeAllowance)
	assert.EqualValues(t, 731, get[uint16](r, "code"))
	set(r, "recovery", true)
	r.fails("731")
	assert.Equal(t, 1, get[int](r, nav2.KeyRecoveries))
}

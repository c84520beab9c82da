package declared_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func TestAConditionThatReadsNaNFailsEvenIfNegated(t *testing.T) {
	for _, node := range []string{`<IsBatteryOK/>`, `<IsBatteryNotLow/>`} {
		rig := newRig(t)
		publish, tree := battery(t, rig), rig.Load(node)
		publish(sensor_msgs.BatteryState{Percentage: 0.5, Voltage: float32(math.NaN())})
		require.Equal(t, bt.Success, rig.Tick(tree), "it does not read the voltage")
		publish(sensor_msgs.BatteryState{Percentage: float32(math.NaN())})
		require.Equal(t, bt.Failure, rig.Tick(tree), node)
		assert.ErrorContains(t, tree.Decider().Reason(), "percentage is NaN")
	}
}

func TestNoOrderToMoveHoldsNaNOrInfinity(t *testing.T) {
	for xml, field := range map[string]string{
		`<Pick speed="nan"/>`:    "speed",
		`<Pick speed="-inf"/>`:   "speed",
		`<Pick height="inf"/>`:   "target",
		`<Pick via="{detour}"/>`: "via",
		`<MarkHome x="nan"/>`:    "pose",
	} {
		a := newArm(t)
		require.NoError(t, bt.Set(a.Blackboard, "detour", nav_msgs.Goals{Goals: []geometry_msgs.PoseStamped{poseAt(1), poseAt(math.NaN())}}))
		tree := a.Load(xml)
		require.Equal(t, bt.Failure, a.Tick(tree), xml)
		assert.ErrorContains(t, tree.Decider().Reason(), "the field "+field+" holds NaN or infinity", xml)
		assert.Empty(t, a.server.Goals, xml)
	}
}

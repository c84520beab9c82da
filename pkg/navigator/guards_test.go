package navigator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const guarded = `<Sequence><Inverter><IsBatteryLow min_battery="0.2"/></Inverter>
	<ComputePathToPose goal="{goal}" path="{path}"/><FollowPath path="{path}"/></Sequence>`

func (r *rig) battery() *ros.Publisher[sensor_msgs.BatteryState] {
	return must(ros.NewPublisher(r.peer, sensor_msgs.BatteryStateType(), "/battery_status", ros.QoS{BestEffort: true}))
}

func TestTheFirstGoalOfATreeWaitsToHearTheBattery(t *testing.T) {
	r := active(t, distro.Jazzy)
	battery := r.battery()
	r.loop.After(900*ms, func() { require.NoError(t, battery.Publish(&sensor_msgs.BatteryState{Percentage: 0.05})) })
	r.navigate(5, r.tree("guarded.xml", guarded))
	r.loop.RunFor(5 * time.Second)
	assert.Zero(t, r.Plans)
}

func TestAGuardWithNoPublisherDelaysNothingAndASilentOneDelaysOneGoal(t *testing.T) {
	r := active(t, distro.Jazzy)
	tree := r.tree("guarded.xml", guarded)
	delay := func() float64 {
		began := r.loop.Now()
		r.navigate(5, tree)
		require.True(t, r.loop.Await(time.Minute, r.Driving))
		defer r.arrive()
		return r.loop.Now().Sub(began).Seconds()
	}
	assert.InDelta(t, 0, delay(), 0.03)
	r.battery()
	r.settle()
	assert.InDelta(t, 3, delay(), 0.03)
	assert.InDelta(t, 0, delay(), 0.03)
}

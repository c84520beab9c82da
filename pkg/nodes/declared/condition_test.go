package declared_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

// battery returns a function that publishes as a sensor does.
func battery(t *testing.T, rig *actiontest.Rig) func(sensor_msgs.BatteryState) {
	p, err := ros.NewPublisher(rig.Peer, sensor_msgs.BatteryStateType(), "battery_status", ros.QoS{BestEffort: true})
	require.NoError(t, err)
	return func(m sensor_msgs.BatteryState) { require.NoError(t, p.Publish(&m)) }
}

func TestAConditionWaitsForItsFirstMessageThenFails(t *testing.T) {
	rig := newRig(t)
	tree := rig.Load(`<IsBatteryOK/>`)
	assert.Equal(t, bt.Running, rig.TickFor(tree, 2*time.Second))
	assert.Equal(t, bt.Failure, rig.TickFor(tree, 2*time.Second))
	assert.EqualError(t, tree.Decider().Reason(), "no sensor_msgs/msg/BatteryState has arrived on /battery_status")
}

func TestTheLatestMessageOutlivesTheTree(t *testing.T) {
	rig := newRig(t)
	publish := battery(t, rig)
	first := rig.Load(`<IsBatteryOK/>`)
	publish(sensor_msgs.BatteryState{Percentage: 0.5})
	require.Equal(t, bt.Success, rig.Tick(first))
	first.Close()

	second := rig.Load(`<IsBatteryOK topic_name="{where}"/>`)
	require.NoError(t, bt.Set(rig.Blackboard, "where", "/battery_status"))
	assert.Equal(t, bt.Success, rig.Tick(second))
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = second.Tick() }))
}

func TestConstantsArgumentsOutputsAndAge(t *testing.T) {
	rig := newRig(t)
	publish := battery(t, rig)
	lenient, strict := rig.Load(`<IsCharging cell="{volts}"/>`), rig.Load(`<IsCharging min_cell="3.4"/>`)
	state := sensor_msgs.BatteryState{PowerSupplyStatus: sensor_msgs.BatteryStatePowerSupplyStatusCharging}

	publish(state)
	require.Equal(t, bt.Failure, rig.Tick(lenient))
	assert.EqualError(t, lenient.Decider().Reason(), "there is no cell_voltage[0]: the list has 0 elements")

	state.CellVoltage = []float32{3.3} // a little below the double 3.3
	publish(state)
	assert.Equal(t, bt.Success, rig.Tick(lenient))
	assert.Equal(t, bt.Failure, rig.Tick(strict))
	assert.Equal(t, 3.3, get[float64](t, rig, "volts"))

	rig.Loop.RunFor(2 * time.Second)
	require.Equal(t, bt.Failure, rig.Tick(lenient))
	assert.EqualError(t, lenient.Decider().Reason(), "the latest message on /battery_status is older than 2s")
}

func TestOnlyAStreamGoesStaleByItself(t *testing.T) {
	const ms, s, never = time.Millisecond, time.Second, time.Hour
	steady := func(gap time.Duration) []time.Duration { return slices.Repeat([]time.Duration{gap}, 10) }
	for name, test := range map[string]struct {
		node  string
		gaps  []time.Duration // before each message
		holds time.Duration
	}{
		"a sensor":         {`<IsBatteryOK/>`, steady(100 * ms), 5 * s},
		"a slow sensor":    {`<IsBatteryOK/>`, steady(5 * s), 25 * s},
		"a lost message":   {`<IsBatteryOK/>`, append(steady(5*s), 10*s), 50 * s},
		"after an outage":  {`<IsBatteryOK/>`, slices.Concat(steady(s), []time.Duration{never}, steady(s)), 5 * s},
		"sent a few times": {`<IsBatteryOK/>`, steady(100 * ms)[:9], never},
		"sent on a change": {`<IsBatteryOK/>`, slices.Repeat([]time.Duration{3 * s, 40 * s}, 10), never},
		"max_age: 0":       {`<WasBatteryOK/>`, steady(100 * ms), never},
	} {
		rig := newRig(t)
		publish, tree := battery(t, rig), rig.Load(test.node)
		for _, gap := range test.gaps {
			rig.Loop.RunFor(gap)
			publish(sensor_msgs.BatteryState{Percentage: 0.5})
		}
		rig.Loop.RunFor(test.holds - 100*ms)
		assert.Equal(t, bt.Success, rig.Tick(tree), name)
		if rig.Loop.RunFor(200 * ms); test.holds != never {
			require.Equal(t, bt.Failure, rig.Tick(tree), name)
			assert.ErrorContains(t, tree.Decider().Reason(), "was periodic and has stopped", name)
		}
	}
}

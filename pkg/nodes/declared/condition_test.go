package declared_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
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
	assert.Regexp(t, `cell\S* = 3.3, min_cell = 3.4`, strict.Root().Witnessed())
	assert.Equal(t, 3.3, get[float64](t, rig, "volts"))

	rig.Loop.RunFor(2 * time.Second)
	require.Equal(t, bt.Failure, rig.Tick(lenient))
	assert.EqualError(t, lenient.Decider().Reason(), "the latest message on /battery_status is older than 2s")
}

func TestAMessageIsStaleAfterFiveSeconds(t *testing.T) {
	rig := newRig(t)
	publish, guard, lasting := battery(t, rig), rig.Load(`<IsBatteryOK/>`), rig.Load(`<WasBatteryOK/>`)
	publish(sensor_msgs.BatteryState{Percentage: 0.5})
	rig.Loop.RunFor(5 * time.Second)
	assert.Equal(t, bt.Success, rig.Tick(guard))
	require.Equal(t, bt.Failure, rig.Tick(guard))
	assert.ErrorContains(t, guard.Decider().Reason(), "older than 5s: if the topic speaks only on a change, declare it with max_age: 0")

	rig.Loop.RunFor(time.Hour)
	assert.Equal(t, bt.Success, rig.Tick(lasting))
}

func TestAStopThatIsPublishedOnceIsNotMissed(t *testing.T) {
	const ms = time.Millisecond
	// Each list has the delay of the copies in turn, or lost.
	const lost = -1
	unmeasured := float32(math.NaN()) // which is unequal to itself
	for name, test := range map[string]struct {
		sent                 []float32
		reliable, bestEffort []time.Duration
		thenHolds            bool
	}{
		"its best-effort copy is lost":   {[]float32{0.1}, []time.Duration{30 * ms}, []time.Duration{lost}, false},
		"an older copy comes after it":   {[]float32{0.9, 0.1}, []time.Duration{0, 0}, []time.Duration{30 * ms, lost}, false},
		"its copy comes first":           {[]float32{0.1, 0.9}, []time.Duration{ms, 3 * ms}, []time.Duration{0, 2 * ms}, true},
		"another comes in the same tick": {[]float32{0.1, 0.9}, []time.Duration{0, 0}, []time.Duration{0, 0}, true},
	} {
		t.Run(name, func(t *testing.T) {
			rig := newRig(t)
			tree := rig.Load(`<ReactiveSequence><IsBatteryOK/><Sleep msec="60000"/></ReactiveSequence>`)
			p, err := ros.NewPublisher(rig.Peer, sensor_msgs.BatteryStateType(), "battery_status", ros.QoS{Depth: 10})
			require.NoError(t, err)
			rig.Loop.RunFor(0)
			require.NoError(t, p.Publish(&sensor_msgs.BatteryState{Percentage: 0.5}))
			require.Equal(t, bt.Running, rig.TickFor(tree, time.Second))

			packets := 0
			rig.Graph.Intercept = func(inproc.Packet) []time.Duration {
				delay := [][]time.Duration{test.reliable, test.bestEffort}[packets%2][packets/2]
				if packets++; delay == lost {
					return nil
				}
				return []time.Duration{delay}
			}
			for _, charge := range test.sent {
				require.NoError(t, p.Publish(&sensor_msgs.BatteryState{Percentage: charge, Temperature: unmeasured}))
			}
			assert.Equal(t, bt.Failure, rig.TickFor(tree, 100*ms))
			rig.Loop.RunFor(100 * ms)
			assert.Equal(t, test.thenHolds, rig.Tick(tree) == bt.Running)
		})
	}
}

func TestABoolIsReportedAsOne(t *testing.T) {
	rig := newRig(t)
	publish := battery(t, rig)
	tree := rig.Load(`<HasBattery/>`)
	publish(sensor_msgs.BatteryState{})
	require.Equal(t, bt.Failure, rig.Tick(tree))
	assert.Equal(t, "present = false", tree.Root().Witnessed())
}

func TestAGuardJudgesEachMessageSinceItsLastTickByItsOwnFields(t *testing.T) {
	rig := newRig(t)
	publish := battery(t, rig)
	tree := rig.Load(`<ReactiveSequence><IsBatteryOK/><IsCharging cell="{volts}"/><Sleep msec="60000"/></ReactiveSequence>`)
	withCells := func(volts ...float32) {
		for _, v := range volts {
			publish(sensor_msgs.BatteryState{Percentage: 0.5, PowerSupplyStatus: sensor_msgs.BatteryStatePowerSupplyStatusCharging, CellVoltage: []float32{v}})
		}
	}
	withCells(4)
	require.Equal(t, bt.Running, rig.Tick(tree))
	withCells(4.1, 4.2, 4.3)
	require.Equal(t, bt.Running, rig.Tick(tree))
	withCells(4.1, 1, 4.3)
	assert.Equal(t, bt.Failure, rig.Tick(tree))
	assert.Equal(t, 1.0, get[float64](t, rig, "volts"))
}

func TestAGuardSubscribesReliablyAlthoughAnotherChoseBestEffort(t *testing.T) {
	rig := newRig(t)
	rig.Load(`<HasVoltage/>`)
	guard := rig.Load(`<IsBatteryOK/>`)
	p, err := ros.NewPublisher(rig.Peer, sensor_msgs.BatteryStateType(), "battery_status", ros.QoS{Depth: 10})
	require.NoError(t, err)
	rig.Loop.RunFor(0)
	lostOne := false
	rig.Graph.Intercept = func(inproc.Packet) []time.Duration {
		if !lostOne { // to the first subscription, which is best effort
			lostOne = true
			return nil
		}
		return []time.Duration{0}
	}
	require.NoError(t, p.Publish(&sensor_msgs.BatteryState{Percentage: 0.5}))
	assert.Equal(t, bt.Success, rig.Tick(guard))
}

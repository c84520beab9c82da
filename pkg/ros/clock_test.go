package ros_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/rosgraph_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

// simulator returns a function that publishes times on /clock, in milliseconds.
func simulator(r *rig) func(times ...int64) {
	publisher := must(ros.NewPublisher(r.peer, rosgraph_msgs.ClockType(), "/clock", ros.QoS{}))
	return func(times ...int64) {
		for _, ms := range times {
			require.NoError(r, publisher.Publish(&rosgraph_msgs.Clock{Clock: builtin_interfaces.TimeOf(time.UnixMilli(ms))}))
		}
		r.settle()
	}
}

func TestSimulatedTimePausesWhileTimersRunOn(t *testing.T) {
	r := newRig(t, "-p", "use_sim_time:=true")
	clock := r.node.Clock()
	assert.True(t, clock.Simulated())
	assert.Equal(t, time.Unix(0, 0), clock.Now())
	simulator(r)(100, 200)
	fired := false
	r.loop.After(time.Second, func() { fired = true })
	r.loop.RunFor(time.Minute)
	assert.True(t, fired)
	assert.Equal(t, time.UnixMilli(200), clock.Now())
	assert.Zero(t, testing.AllocsPerRun(10, func() { clock.Now() }))
}

func TestJumpsAreReportedBeforeTheNewTimeIsSeen(t *testing.T) {
	r := newRig(t, "-p", "use_sim_time:=true")
	clock, publish := r.node.Clock(), simulator(r)
	var jumps []time.Duration
	stop := clock.OnJump(func(delta time.Duration) {
		jumps = append(jumps, delta)
		assert.Equal(t, time.UnixMilli(300), clock.Now())
	})
	publish(500, 1000, 9000, 100, 300)
	clock.Now()
	stop()
	publish(0)
	clock.Now()
	assert.Equal(t, []time.Duration{8 * time.Second, -8900 * time.Millisecond}, jumps)
}

func TestUseSimTimeCanChangeWhileRunning(t *testing.T) {
	r := newRig(t)
	clock := r.node.Clock()
	var jumps []time.Duration
	clock.OnJump(func(delta time.Duration) { jumps = append(jumps, delta.Round(time.Second)) })
	assert.Equal(t, r.loop.Now(), clock.Now())

	set(r, rcl_interfaces.Parameter{Name: "use_sim_time", Value: param.Of(true)})
	simulator(r)(400)
	assert.Equal(t, time.UnixMilli(400), clock.Now())

	set(r, rcl_interfaces.Parameter{Name: "use_sim_time", Value: param.Of(false)})
	assert.Equal(t, r.loop.Now(), clock.Now())
	assert.Equal(t, []time.Duration{-1000 * time.Second, 1000 * time.Second}, jumps)
}

func TestStepsBackInOneBatchAreOneJump(t *testing.T) {
	r := newRig(t, "-p", "use_sim_time:=true")
	var jumps []time.Duration
	r.node.Clock().OnJump(func(delta time.Duration) { jumps = append(jumps, delta) })

	simulator(r)(900, 800, 900, 100)
	r.node.Clock().Now()

	assert.Equal(t, []time.Duration{-900 * time.Millisecond}, jumps)
}

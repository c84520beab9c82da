package tf

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/rosgraph_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// A rig is a Listener that joined after base→laser was published as static.
type rig struct {
	t *testing.T
	*Listener
	loop    *loop.Loop
	tf      *ros.Publisher[tf2_msgs.TFMessage]
	clock   *ros.Publisher[rosgraph_msgs.Clock]
	console bytes.Buffer
}

func newRig(t *testing.T, rosArgs ...string) *rig {
	t.Helper()
	r := &rig{t: t, loop: loop.NewVirtual(seconds(1000))}
	args, _, err := ros.ParseArgs(append([]string{"--ros-args"}, rosArgs...))
	require.NoError(t, err)
	node, err := ros.NewNode(ros.Config{
		Name: "nav", Distro: distro.Jazzy, Args: args, Driver: inproc.NewGraph(r.loop), Loop: r.loop, Log: ros.NewConsoleLog(&r.console), Bare: true,
	})
	require.NoError(t, err)
	static, err := ros.NewPublisher(node, tf2_msgs.TFMessageType(), "/tf_static", ros.QoS{TransientLocal: true})
	require.NoError(t, err)
	require.NoError(t, static.Publish(message(link("base", "laser", seconds(1), 0.5, 0))))
	r.tf, err = ros.NewPublisher(node, tf2_msgs.TFMessageType(), "/tf", ros.QoS{})
	require.NoError(t, err)
	r.clock, err = ros.NewPublisher(node, rosgraph_msgs.ClockType(), "/clock", ros.QoS{})
	require.NoError(t, err)
	r.Listener, err = NewListener(node)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.Close()) })
	return r
}

func message(t *geometry_msgs.TransformStamped) *tf2_msgs.TFMessage {
	return &tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{*t}}
}

// send publishes a transform, and lets a millisecond pass.
func (r *rig) send(parent, child string, at time.Time, x float64) {
	if err := r.tf.Publish(message(link(parent, child, at, x, 0))); err != nil {
		r.t.Fatal(err)
	}
	r.loop.RunFor(time.Millisecond)
}

func (r *rig) setClock(at time.Time) {
	require.NoError(r.t, r.clock.Publish(&rosgraph_msgs.Clock{Clock: builtin_interfaces.TimeOf(at)}))
	r.loop.RunFor(0)
}

func TestASlowFrameSurvivesAnIdleMinuteBesideAFastOne(t *testing.T) {
	r := newRig(t)
	for ms := range 60_500 {
		if ms%1000 == 0 {
			r.send("map", "odom", r.loop.Now(), float64(ms/1000))
		} else {
			r.send("odom", "base", r.loop.Now(), 100)
		}
	}
	pose, err := r.PoseOf("laser", "map")
	require.NoError(t, err)
	assert.Equal(t, 160.5, pose.Pose.Position.X)
	for second := 50.0; second <= 60; second++ {
		assert.Equal(t, second, xOf(t, r, "map", "odom", seconds(1000+second)))
	}
	assert.Equal(t, 10_000-9, r.buffer.frames["base"].count, "all of the last ten seconds")
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	r := newRig(t)
	frames := [][2]string{{"map", "odom"}, {"odom", "base"}, {"base", "left_wheel"}, {"base", "right_wheel"}}
	sent := 0
	sendNext := func() {
		pair := frames[sent%len(frames)]
		r.send(pair[0], pair[1], r.loop.Now(), 1)
		sent++
	}
	for range 12_000 {
		sendNext()
	}
	// Sending allocates inside inproc, so it stays outside the measurement.
	r.current()
	for range queueDepth / 2 {
		sendNext()
	}
	warmUp := true
	var err error
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		if warmUp {
			warmUp = false
			_, err = r.buffer.PoseOf("laser", "map")
			return
		}
		_, err = r.PoseOf("laser", "map")
	}))
	assert.NoError(t, err)
}

func TestAResetSimulationStartsAfresh(t *testing.T) {
	for _, before := range []float64{6, 500} {
		r := newRig(t, "-p", "use_sim_time:=true")
		r.setClock(seconds(before))
		r.send("map", "base", seconds(before), 70)
		assert.Equal(t, 70.5, xOf(t, r, "map", "laser", time.Time{}))
		r.send("map", "base", seconds(before+0.1), 71)

		r.setClock(seconds(1))
		r.send("map", "base", seconds(1), 3)
		assert.Equal(t, 3.5, xOf(t, r, "map", "laser", time.Time{}))
		r.send("map", "base", seconds(before+0.2), 72) // A straggler.
		assert.Equal(t, 3.5, xOf(t, r, "map", "laser", time.Time{}))
	}
}

func TestUnreadTransformsFromBeforeASmallJumpAreForgotten(t *testing.T) {
	r := newRig(t, "-p", "use_sim_time:=true")
	r.setClock(seconds(2))
	r.send("map", "base", seconds(2), 70)
	r.setClock(seconds(1))
	r.send("map", "base", seconds(1), 3)
	assert.Equal(t, 3.0, xOf(t, r, "map", "base", time.Time{}))
}

func TestAStampFromTheFutureDoesNotFreezeAFrame(t *testing.T) {
	r := newRig(t)
	r.send("map", "base", seconds(9999), 1)
	r.send("map", "base", r.loop.Now(), 2)
	r.send("map", "base", seconds(5), 3)
	assert.Equal(t, 2.0, xOf(t, r, "map", "base", time.Time{}))
}

func TestInvalidTransformsAreReportedOnce(t *testing.T) {
	r := newRig(t)
	for range 10 {
		r.send("map", "base", r.loop.Now(), math.NaN())
	}
	_, err := r.TransformPose(geometry_msgs.PoseStamped{Header: link("base", "", time.Time{}, 0, 0).Header}, "map")
	require.ErrorIs(t, err, ErrUnknownFrame)
	assert.Equal(t, 1, strings.Count(r.console.String(), `Ignored a transform: transform of "base" in "map": it holds NaN`))
}

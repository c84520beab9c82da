package tf

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
)

func seconds(s float64) time.Time { return time.UnixMicro(int64(math.Round(s * 1e6))) }

// link places child at x along parent's x axis, turned by yaw.
func link(parent, child string, at time.Time, x, yaw float64) *geometry_msgs.TransformStamped {
	return &geometry_msgs.TransformStamped{
		Header:       std_msgs.Header{Stamp: builtin_interfaces.TimeOf(at), FrameID: parent},
		ChildFrameID: child,
		Transform:    transform{Translation: vector{X: x}, Rotation: QuaternionFromYaw(yaw)},
	}
}

func bufferOf(t testing.TB, links ...*geometry_msgs.TransformStamped) *Buffer {
	t.Helper()
	b := &Buffer{}
	for _, l := range links {
		require.NoError(t, b.set(l, l.Header.Stamp == builtin_interfaces.Time{}))
	}
	return b
}

type looker interface {
	Lookup(target, source string, at time.Time) (geometry_msgs.TransformStamped, error)
}

func xOf(t *testing.T, b looker, target, source string, at time.Time) float64 {
	t.Helper()
	got, err := b.Lookup(target, source, at)
	require.NoError(t, err)
	return math.Round(got.Transform.Translation.X*1e6) / 1e6
}

func TestInvalidTransformsChangeNothing(t *testing.T) {
	b := bufferOf(t, link("map", "base", seconds(100), 1, 0))
	unnormalised := link("map", "base", seconds(101), 2, 0)
	unnormalised.Transform.Rotation.W = 0
	for want, bad := range map[string]*geometry_msgs.TransformStamped{
		"NaN":                          link("map", "base", seconds(101), 2, math.NaN()),
		"infinity":                     link("map", "base", seconds(101), math.Inf(1), 0),
		"its own parent":               link("/base", "base", seconds(101), 2, 0),
		"no name":                      link("", "base", seconds(101), 2, 0),
		"longer than":                  link(strings.Repeat("a", 300), "base", seconds(101), 2, 0),
		"not a unit quaternion":        unnormalised,
		`"base" in "map": it is older`: link("map", "base", seconds(89), 2, 0),
	} {
		assert.ErrorContains(t, b.Set(bad), want)
	}
	assert.Equal(t, 1.0, xOf(t, b, "map", "base", time.Time{}))
}

func TestARoundedRotationDoesNotScale(t *testing.T) {
	rounded := link("map", "odom", seconds(1), 0, 0)
	rounded.Transform.Rotation.W = 0.998
	assert.Equal(t, 100.0, xOf(t, bufferOf(t, rounded, link("odom", "base", seconds(1), 100, 0)), "map", "base", time.Time{}))
}

func TestHistoryIsTenSeconds(t *testing.T) {
	var b Buffer
	for ms := 1; ms <= 30_000; ms++ {
		require.NoError(t, b.Set(link("map", "base", time.UnixMilli(int64(ms)), float64(ms), 0)))
	}
	assert.Equal(t, 20_000.0, xOf(t, &b, "map", "base", seconds(20)))
	_, err := b.Lookup("map", "base", seconds(19.999))
	assert.ErrorIs(t, err, ErrExpired)
}

func TestAFrameMayChangeBetweenStaticAndMoving(t *testing.T) {
	b := bufferOf(t, link("map", "a", time.Time{}, 1, 0), link("map", "a", seconds(5), 2, 0), link("map", "b", seconds(5), 3, 0), link("map", "b", time.Time{}, 4, 0))
	assert.Equal(t, 2.0, xOf(t, b, "map", "a", time.Time{}))
	b.ClearMoving()
	assert.Equal(t, 4.0, xOf(t, b, "map", "b", seconds(99)))
	_, err := b.Lookup("map", "a", time.Time{})
	assert.ErrorIs(t, err, ErrUnknownFrame)
}

func TestAPausedClockTakesNoMemory(t *testing.T) {
	var b Buffer
	for i := range 1000 {
		require.NoError(t, b.Set(link("map", "base", seconds(5), float64(i), 0)))
	}
	assert.LessOrEqual(t, b.capacity, 2)
	assert.Equal(t, 999.0, xOf(t, &b, "map", "base", time.Time{}))
}

func TestACreepingClockTakesBoundedMemory(t *testing.T) {
	var b Buffer
	const frames = 40
	for f := range frames {
		l := link("map", fmt.Sprint("f", f), seconds(5), 1, 0)
		for range maxRing + 1 {
			l.Header.Stamp.Nanosec++
			if err := b.Set(l); err != nil {
				t.Fatal(err)
			}
		}
	}
	assert.LessOrEqual(t, b.capacity, maxSamples+frames*smallRing)
	assert.Equal(t, 1.0, xOf(t, &b, "map", "f39", time.Time{}))
}

func TestEndlessNamesDoNotPushOutTheRobot(t *testing.T) {
	b := bufferOf(t, link("map", "odom", seconds(1), 1, 0), link("map", "odom", seconds(2), 1, 0), link("odom", "base", time.Time{}, 2, 0))
	for i := range 5 * maxFrames {
		require.NoError(t, b.Set(link("map", fmt.Sprint("object", i), seconds(2), 0, 0)))
	}
	assert.LessOrEqual(t, len(b.frames), maxFrames)
	assert.Equal(t, 3.0, xOf(t, b, "map", "base", time.Time{}))
}

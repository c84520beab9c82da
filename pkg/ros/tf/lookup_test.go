package tf

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

// robot drives along x at 1 m/s from second 10 to 12. Its localiser runs ahead, and corrects by 10 m/s.
func robot(t testing.TB) *Buffer {
	return bufferOf(t,
		link("map", "odom", seconds(13), 120, 0), link("/map", "/odom", seconds(11), 100, 0),
		link("odom", "base", seconds(10), 0, 0), link("odom", "base", seconds(12), 2, 0),
		link("base", "laser", time.Time{}, 0.5, math.Pi/2), link("base", "camera", time.Time{}, 0.2, 0),
		link("world", "moon", seconds(12), 0, 0),
	)
}

func TestLookupInterpolatesEveryLink(t *testing.T) {
	b := robot(t)
	assert.Equal(t, 107.0, xOf(t, b, "map", "laser", seconds(11.5)))
	assert.Equal(t, -106.5, xOf(t, b, "/base", "/map", seconds(11.5)))
}

func TestLatestMeansTheLatestCommonTime(t *testing.T) {
	b := robot(t)
	for _, zero := range []time.Time{{}, time.Unix(0, 0)} {
		got, err := b.Lookup("map", "base", zero)
		require.NoError(t, err)
		assert.Equal(t, *link("map", "base", seconds(12), 112, 0), got)
	}
	for frames, want := range map[[2]string]time.Time{
		{"odom", "map"}: seconds(13), {"camera", "laser"}: {}, {"base", "base"}: seconds(12), {"new", "new"}: {},
	} {
		got, err := b.PoseOf(frames[0], frames[1])
		require.NoError(t, err)
		assert.Equal(t, builtin_interfaces.TimeOf(want), got.Header.Stamp, frames)
	}
}

func TestLinksAboveTheSharedAncestorDoNotMatter(t *testing.T) {
	assert.Equal(t, 0.3, xOf(t, robot(t), "camera", "laser", seconds(999)))
	assert.Equal(t, 0.5, xOf(t, robot(t), "odom", "base", seconds(10.5)))
}

func TestTransformPoseAtItsStamp(t *testing.T) {
	var pose geometry_msgs.PoseStamped
	pose.Header.FrameID, pose.Header.Stamp.Sec = "laser", 11
	pose.Pose.Position.X, pose.Pose.Orientation = 3, QuaternionFromYaw(0.25)
	got, err := robot(t).TransformPose(pose, "map")
	require.NoError(t, err)
	assert.Equal(t, "map", got.Header.FrameID)
	assert.Equal(t, pose.Header.Stamp, got.Header.Stamp)
	assert.InDeltaSlice(t, []float64{101.5, 3, math.Pi/2 + 0.25}, []float64{got.Pose.Position.X, got.Pose.Position.Y, Yaw(got.Pose.Orientation)}, 1e-9)
}

func TestAFrameKeepsItsParentUntilTheNextTransform(t *testing.T) {
	b := bufferOf(t,
		link("map", "shelf", time.Time{}, 10, 0), link("map", "robot", time.Time{}, 20, 0),
		link("shelf", "box", seconds(1), 1, 0), link("robot", "box", seconds(3), 2, 0),
	)
	assert.Equal(t, 11.0, xOf(t, b, "map", "box", seconds(2.9)))
	assert.Equal(t, 22.0, xOf(t, b, "map", "box", time.Time{}))
}

func TestErrorsNameBothFramesAndTheCause(t *testing.T) {
	b := robot(t)
	require.NoError(t, b.Set(link("hen", "egg", seconds(1), 0, 0)))
	require.NoError(t, b.Set(link("egg", "hen", seconds(1), 0, 0)))
	for _, c := range []struct {
		source string
		at     float64
		reason error
		text   string
	}{
		{"bse", 0, ErrUnknownFrame, `unknown frame "bse"`},
		{"", 0, ErrUnknownFrame, "its name is empty"},
		{"moon", 0, ErrNotConnected, `roots "world" and "map"`},
		{"hen", 0, ErrLoop, `loop through "egg"`},
		{"laser", 12.5, ErrTooNew, `time 12.500000 is needed, but "base" in "odom" is known from 10.000000 to 12.000000`},
		{"laser", 10.5, ErrExpired, `"odom" in "map" is known from 11.000000`},
	} {
		_, err := b.Lookup("map", c.source, seconds(c.at))
		require.ErrorIs(t, err, c.reason)
		assert.ErrorContains(t, err, `no transform from "`+c.source+`" to "map"`)
		assert.ErrorContains(t, err, c.text)
	}
}

func BenchmarkPoseOf(b *testing.B) {
	buffer := robot(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := buffer.PoseOf("laser", "map"); err != nil {
			b.Fatal(err)
		}
	}
}

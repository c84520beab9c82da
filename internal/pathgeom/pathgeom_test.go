package pathgeom_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

func along(xs ...float64) (poses pathgeom.Poses) {
	for _, x := range xs {
		poses = append(poses, geometry_msgs.PoseStamped{Pose: geometry_msgs.Pose{Position: at(x)}})
	}
	return poses
}

func at(x float64) geometry_msgs.Point { return geometry_msgs.Point{X: x} }

func TestLengthIgnoresHeight(t *testing.T) {
	poses := along(0, 3, 3)
	poses[1].Pose.Position.Y, poses[2].Pose.Position.Z = 4, 100
	assert.Equal(t, 9.0, pathgeom.Length(poses))
	assert.Zero(t, pathgeom.Length(nil))
}

func TestAround(t *testing.T) {
	poses := along(0, 1, 2, 3, 4)
	for reach, want := range map[float64][2]int{-1: {2, 3}, 0.9: {2, 3}, 1: {1, 4}, math.Inf(1): {0, 5}} {
		first, end := pathgeom.Around(poses, 2, reach, reach)
		assert.Equal(t, want, [2]int{first, end}, reach)
	}
}

func TestNearest(t *testing.T) {
	east, west := geometry_msgs.Quaternion{W: 1}, geometry_msgs.Quaternion{Z: 1}
	poses := along(0, 1, 2, 1, 0)
	poses[1].Pose.Orientation, poses[3].Pose.Orientation = east, west
	everywhere := math.Inf(1)
	for search, want := range map[pathgeom.Search]int{
		{Within: everywhere}:                      3,
		{Within: everywhere, FirstOfEquals: true}: 1,
		{Within: everywhere, TurnWeight: 0.1}:     1,
		{Within: 2.5}:                             1,
		{From: 2, Within: 0.5}:                    2,
	} {
		assert.Equal(t, want, search.Nearest(poses, geometry_msgs.Pose{Position: at(1), Orientation: east}), "%+v", search)
	}
}

func TestStopShortFacesTheOldEnd(t *testing.T) {
	poses := along(3, 2, 1, 0)
	short := pathgeom.StopShort(poses, 1)
	require.Len(t, short, 3)
	assert.InDelta(t, 1, short[2].Pose.Orientation.Z, 1e-9)
	assert.Equal(t, along(3, 2, 1, 0), poses)
	assert.Len(t, pathgeom.StopShort(poses, 99), 2)
	assert.Len(t, pathgeom.StopShort(along(1), 99), 1)
}

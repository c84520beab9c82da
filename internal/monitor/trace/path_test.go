package trace

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

func TestAPathKeepsItsCorners(t *testing.T) {
	var poses []geometry_msgs.PoseStamped
	for i := range 100_001 {
		poses = append(poses, monitortest.Pose(min(float64(i), 50_000)/10_000, max(float64(i)-50_000, 0)/10_000))
	}
	poses[250].Pose.Position.X = math.NaN()
	path := PathOf(poses)
	assert.Len(t, path, 3)
	assert.Equal(t, []Point{{0, 0}, {5, 5}}, []Point{path[0], path[2]})
	assert.InDelta(t, 5, path[1][0], 0.03)
}

func TestOnlyANewCourseIsNews(t *testing.T) {
	older := Path{{0, 0}, {5, 0}, {5, 5}}
	assert.True(t, Path{{2, 0.1}, {5, 0}, {5, 5}}.follows(older))
	assert.False(t, Path{{2, 0}, {5, 5}}.follows(older), "a short cut")
	assert.False(t, Path{{2, 0}, {5, 0}, {5, 4}}.follows(older), "another end")
}

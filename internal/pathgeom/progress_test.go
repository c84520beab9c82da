package pathgeom_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

func TestRemaining(t *testing.T) {
	var progress pathgeom.Progress
	assert.Zero(t, progress.Remaining(at(0)))
	assert.Zero(t, progress.RemainingAhead(at(0), 2))

	progress.SetPath(along(0, 1, 3, 6))
	assert.Equal(t, 6.0, progress.Remaining(at(-1)))
	assert.Equal(t, 3.0, progress.Remaining(at(2.5)))
	progress.SetPath(along(7))
	assert.Zero(t, progress.Remaining(at(0)))
	assert.Zero(t, progress.RemainingAhead(at(0), 2))
}

func TestRemainingAheadStaysOnItsLap(t *testing.T) {
	var progress pathgeom.Progress
	progress.SetPath(along(0, 1, 2, 3, 3, 2, 1, 0))
	var remaining []float64
	for _, x := range []float64{0.5, 1.5, 2.5, 1.5, 0.5} {
		remaining = append(remaining, progress.RemainingAhead(at(x), 2))
	}
	assert.Equal(t, []float64{6, 5, 4, 2, 1}, remaining)
}

func TestRemainingFindsThePoseThatAFullSearchDoes(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		// On a grid, paths cross themselves and ties are common.
		step := func() float64 { return float64(random.IntN(3+int(seed%2))-1) / 10 }
		poses := make(pathgeom.Poses, random.IntN(400)+1)
		var p geometry_msgs.Point
		for i := range poses {
			p.X, p.Y = p.X+step(), p.Y+step()
			poses[i].Pose.Position = p
		}
		var progress pathgeom.Progress
		progress.SetPath(poses)
		for range 20 {
			robot := poses[random.IntN(len(poses))].Pose
			robot.Position.X += 5 * step()
			nearest := pathgeom.Search{Within: math.Inf(1), FirstOfEquals: true}.Nearest(poses, robot)
			require.Equal(t, progress.From(nearest), progress.Remaining(robot.Position), "seed %d", seed)
		}
	}
}

package sim

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestEveryPlanCanBeDriven(t *testing.T) {
	f, random := building(), rand.New(rand.NewPCG(1, 2))
	freePose := func() pose {
		for {
			p := pose{point{8 * random.Float64(), 4 * random.Float64()}, math.Pi * (2*random.Float64() - 1)}
			if f.clearance(cellAt(p.point).center()) >= lethalRadius {
				return p
			}
		}
	}
	for range 200 {
		from, to := freePose(), freePose()
		path, err := f.plan(from, to)
		require.NoError(t, err, "from %v to %v", from, to)
		b := &base{pose: from}
		follower, err := newFollower(path, b.point)
		require.NoError(t, err)
		for done, elapsed := false, time.Duration(0); !done; elapsed += step {
			var command twist
			command, done, err = follower.steer(b, f)
			if err != nil || elapsed > time.Minute {
				t.Fatalf("from %v to %v, the robot is at %v after %v: %v", from, to, b.pose, elapsed, err)
			}
			b.advance(command, f)
		}
		require.Less(t, b.distance(to.point), 0.1, "from %v to %v", from, to)
	}
}

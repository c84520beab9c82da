package tf

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFrameThatNobodyAskedAboutHasTheSameHistory(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var asked, unasked Buffer
		now, parent, x, yaw := 100.0, "map", 0.0, 0.0
		for range random.IntN(300) + 1 {
			now += float64(random.IntN(3)) / 10
			at := now
			switch n := random.IntN(1000); {
			case n < 2:
				parent = "odom"
			case n < 5:
				at -= 12 * random.Float64()
			case n < 300:
				x = random.Float64()
			case n < 600:
				yaw = random.Float64()
			}
			l := link(parent, "joint", seconds(at), x, yaw)
			require.Equal(t, asked.Set(l), unasked.Set(l))
			_, _ = asked.PoseOf("joint", parent)
		}
		for at := now - 11; at < now+1; at += 0.07 {
			want, wantErr := asked.Lookup("map", "joint", seconds(at))
			got, err := unasked.Lookup("map", "joint", seconds(at))
			require.Equal(t, wantErr, err, "seed %d", seed)
			require.Equal(t, want, got, "seed %d", seed)
		}
		unasked.ClearMoving()
		assert.Zero(t, unasked.capacity)
	}
}

// BenchmarkUnaskedJoints is 30 turning joints at 500 Hz. One op is one message.
func BenchmarkUnaskedJoints(b *testing.B) {
	var buffer Buffer
	var names []string
	for i := range 30 {
		names = append(names, fmt.Sprint("joint_", i))
	}
	for i := 0; b.Loop(); i++ {
		l := link("base", "", time.UnixMilli(int64(2*i+1)), 1, float64(i)/1000)
		for _, l.ChildFrameID = range names {
			_ = buffer.Set(l)
		}
	}
}

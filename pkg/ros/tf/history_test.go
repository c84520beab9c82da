package tf

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAHistoryKeepsTheNewestInOrderHoweverTheyArrive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	h := history{ring: make([]sample, 8)}
	model := map[stamp]float64{}
	for i := range 1000 {
		s := sample{stamp: stamp(i/2 + random.IntN(12)), transform: transform{Translation: vector{X: float64(i)}}}
		h.insert(s)
		model[s.stamp] = float64(i)
		if i == 500 {
			h.resize(8) // Unwraps the ring.
		}
		stamps := slices.Sorted(maps.Keys(model))
		stamps = stamps[max(0, len(stamps)-8):]
		require.Equal(t, len(stamps), h.count)
		for j, want := range stamps {
			require.Equal(t, want, h.at(j).stamp)
			require.Equal(t, model[want], h.at(j).transform.Translation.X)
		}
	}
}

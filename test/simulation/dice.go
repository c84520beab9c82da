package simulation

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"time"
)

// dice are a run's only source of chance.
type dice struct{ *rand.Rand }

func newDice(seed uint64) (dice, *rand.ChaCha8) {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	source := rand.NewChaCha8(key)
	return dice{rand.New(source)}, source
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

// span favours no order of magnitude, so that races of every width come up.
func (d dice) span(shortest, longest time.Duration) time.Duration {
	return time.Duration(float64(shortest) * math.Pow(float64(longest)/float64(shortest), d.Float64()))
}

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

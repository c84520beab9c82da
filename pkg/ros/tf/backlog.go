package tf

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// A backlog is a queue of one frame's samples, in time order, which can only be read from its
// start. It keeps just the numbers that differ from the sample before, and so loses nothing.
// A joint at rest takes a ninth of the room that it would in a history, and one that turns a third.
type backlog struct {
	count          int
	oldest, newest words
	changes        bytes.Buffer // for each sample after the oldest: a bit for each word that changed, then those words
}

// words are a sample's stamp, and the bits of its transform.
type words [8]uint64

func (b *backlog) oldestStamp() stamp { return stamp(b.oldest[0]) }

func (b *backlog) push(s *sample) {
	v, q := &s.transform.Translation, &s.transform.Rotation
	next := words{
		uint64(s.stamp), math.Float64bits(v.X), math.Float64bits(v.Y), math.Float64bits(v.Z),
		math.Float64bits(q.X), math.Float64bits(q.Y), math.Float64bits(q.Z), math.Float64bits(q.W),
	}
	if b.count++; b.count == 1 {
		b.oldest, b.newest = next, next
		return
	}
	var room [1 + 8*len(next)]byte
	change := room[:1]
	for i, word := range next {
		if word != b.newest[i] {
			change[0] |= 1 << i
			change = binary.LittleEndian.AppendUint64(change, word)
		}
	}
	b.changes.Write(change)
	b.newest = next
}

func (b *backlog) dropOldest() {
	if b.count--; b.count == 0 {
		return
	}
	for changed := b.changes.Next(1)[0]; changed != 0; changed &= changed - 1 {
		b.oldest[bits.TrailingZeros8(changed)] = binary.LittleEndian.Uint64(b.changes.Next(8))
	}
}

func (b *backlog) pop(parent string) sample {
	defer b.dropOldest()
	number := func(i int) float64 { return math.Float64frombits(b.oldest[i]) }
	return sample{b.oldestStamp(), parent, transform{
		Translation: vector{X: number(1), Y: number(2), Z: number(3)},
		Rotation:    quaternion{X: number(4), Y: number(5), Z: number(6), W: number(7)},
	}}
}

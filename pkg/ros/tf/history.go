package tf

import (
	"fmt"
	"sort"
	"time"
)

// A stamp is nanoseconds since the Unix epoch.
type stamp int64

// latest stands for no particular time, as the zero stamp does in tf2.
const latest stamp = 0

func (s stamp) String() string { return fmt.Sprintf("%.6f", time.Duration(s).Seconds()) }

// A sample places a frame in its parent at one time.
type sample struct {
	stamp     stamp
	parent    string
	transform transform
}

// A history is one frame's samples in time order, in a ring whose size is a power of two.
type history struct {
	ring         []sample
	first, count int
}

func (h *history) at(i int) *sample { return &h.ring[(h.first+i)&(len(h.ring)-1)] }

func (h *history) newest() *sample { return h.at(h.count - 1) }

func (h *history) full() bool { return h.count == len(h.ring) }

// search returns the index of the first sample at or after t.
func (h *history) search(t stamp) int {
	if h.count == 0 || h.newest().stamp < t {
		return h.count
	}
	return sort.Search(h.count, func(i int) bool { return h.at(i).stamp >= t })
}

// insert adds s, in place of a sample with the same stamp, or of the oldest if the ring is full.
func (h *history) insert(s sample) {
	i := h.search(s.stamp)
	if i < h.count && h.at(i).stamp == s.stamp {
		*h.at(i) = s
		return
	}
	if h.full() {
		if i == 0 {
			return
		}
		h.dropOldest()
		i--
	}
	for j := h.count; j > i; j-- {
		*h.at(j) = *h.at(j - 1)
	}
	*h.at(i) = s
	h.count++
}

func (h *history) dropBefore(t stamp) {
	for h.count > 0 && h.at(0).stamp < t {
		h.dropOldest()
	}
}

func (h *history) dropOldest() {
	h.first = (h.first + 1) & (len(h.ring) - 1)
	h.count--
}

func (h *history) resize(size int) {
	ring := make([]sample, size)
	for i := range h.count {
		ring[i] = *h.at(i)
	}
	h.ring, h.first = ring, 0
}

// sampleAt interpolates, and reports false if t is outside the history.
// Across a change of parent, the earlier sample holds until the later one.
func (h *history) sampleAt(t stamp) (sample, bool) {
	i := h.search(t)
	switch {
	case i == h.count:
		return sample{}, false
	case h.at(i).stamp == t:
		return *h.at(i), true
	case i == 0:
		return sample{}, false
	}
	s, next := *h.at(i - 1), h.at(i)
	if s.parent == next.parent {
		s.transform = interpolate(s.transform, next.transform, float64(t-s.stamp)/float64(next.stamp-s.stamp))
	}
	s.stamp = t
	return s, true
}

package declared

import (
	"slices"
	"time"
)

const (
	// A topic is a stream if its last paceMessages came at a steady pace, give or take jitter and a lost message.
	paceMessages = 10
	jitter       = time.Second
	// A stream has stopped after that many of its longest gaps, and no sooner than minSilence.
	missedMessages = 5
	minSilence     = 5 * time.Second
)

// A pace tells a stream, whose silence means that its sensor has died, from a
// topic that is published only on a change, whose silence means nothing.
type pace struct {
	gaps     [paceMessages - 1]time.Duration // a ring
	messages int
	last     time.Time
}

func (p *pace) note(arrival time.Time) {
	p.gaps[p.messages%len(p.gaps)] = arrival.Sub(p.last).Abs()
	p.messages++
	p.last = arrival
}

// maxAge returns how long the last message holds, or 0 if the topic is no stream.
func (p *pace) maxAge() time.Duration {
	shortest, longest := slices.Min(p.gaps[:]), slices.Max(p.gaps[:])
	if p.messages < paceMessages || longest > 2*shortest+jitter {
		return 0
	}
	return max(minSilence, missedMessages*longest)
}

package bt

import (
	"math"
	"time"
)

// Pause stops the work of the running actions, and leaves every other node where it is. The next tick resumes the tree.
//
// A running action is halted, stays [Running], and is started again by that tick. A [Pauser] is told instead, and sees
// to both itself. The time in between counts on no [Stopwatch]. The error is as that of [Tree.Tick].
func (t *Tree) Pause() error {
	if t.closed || t.paused {
		return nil
	}
	t.paused, t.pausedAt, t.halting = true, t.clock.Now(), true
	t.halts++
	for _, n := range t.nodes {
		if err := n.guard(n.pause); err != nil {
			n.raise(err) //nolint:errcheck // returned below
		}
	}
	t.halts--
	return t.endHalting()
}

func (n *Node) pause() error {
	if p, ok := n.behavior.(Pauser); ok {
		p.OnPause()
		return nil
	}
	if n.style != asStateful || n.status != Running {
		return nil
	}
	defer func() { n.interrupted = true }()
	return n.interrupt()
}

func (t *Tree) resume() {
	t.paused = false
	t.pausedFor += max(t.clock.Now().Sub(t.pausedAt), 0)
}

// A Stopwatch measures a wait or a time limit on the tree's clock. It stands still while the tree is paused. It counts only
// steps forward, so a clock that jumps back, as a simulator's does when it restarts, neither ends a wait nor prolongs it.
type Stopwatch struct {
	last    time.Time
	elapsed time.Duration
}

// Start sets the Stopwatch to zero.
func (s *Stopwatch) Start(n *Node) { *s = Stopwatch{last: n.workTime()} }

// Elapsed returns the time since Start.
func (s *Stopwatch) Elapsed(n *Node) time.Duration {
	now := n.workTime()
	s.elapsed += min(max(now.Sub(s.last), 0), math.MaxInt64-s.elapsed)
	s.last = now
	return s.elapsed
}

func (n *Node) workTime() time.Time { return n.Now().Add(-n.tree.pausedFor) }

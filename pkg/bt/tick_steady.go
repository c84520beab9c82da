package bt

import (
	"math"
	"slices"
	"time"
)

// Steady is a node that knows when ticking it is of no use, which lets a test in virtual time leave such ticks out.
// A node without the hook gets every tick, and on a robot all do.
type Steady interface {
	// SteadyFor is asked after a tick. It returns how long more ticks would change nothing, provided that no message
	// comes and that the node's inputs and its children's results stay the same. What the node writes in such a
	// tick must not depend on its inputs, and it must not look at TF or odometry.
	SteadyFor() time.Duration
}

// Indefinitely is the answer of a [Steady] node that does not depend on the time.
const Indefinitely time.Duration = math.MaxInt64

// steadiness compares each tick of a tree with the one before.
//
// One tick proves nothing: a RoundRobin takes another child next time, and a GoalUpdated fires only once. But what a
// steady node remembers follows from the tick that it has just had. So when two ticks in a row visit the same nodes
// with the same results, they leave the same state, and so would a third. A count of retries is the exception, and
// that rises only when a child starts running anew.
type steadiness struct {
	visits, before []visit
	lasts          time.Duration
}

type visit struct {
	uid    int32
	result Status
}

// TrackSteadiness makes [Tree.SteadyFor] work, at a cost for each node ticked. Call it once, between ticks.
// It is for virtual time, in which a tick takes none, so it also ends the timing of nodes.
func (t *Tree) TrackSteadiness() {
	t.steadiness = &steadiness{}
	for _, n := range t.nodes {
		n.unwrap(func(t Ticker) bool { _, timed := t.(*timedTicker); return timed })
		hook, _ := n.behavior.(Steady)
		n.ticker = &steadyTicker{node: n, inner: n.ticker, hook: hook}
	}
}

// SteadyFor returns for how long after the last tick others would change nothing, provided that
// nothing outside the tree has happened since the tick before it, or happens meanwhile.
func (t *Tree) SteadyFor() time.Duration {
	s := t.steadiness
	switch {
	case s == nil, s.lasts <= 0, !slices.Equal(s.visits, s.before), t.provenance != nil && t.provenance.unchecked:
		return 0
	case t.alarm > 0:
		return min(s.lasts, t.alarm)
	}
	return s.lasts
}

func (s *steadiness) beginTick() {
	if s != nil {
		s.visits, s.before, s.lasts = s.before[:0], s.visits, Indefinitely
	}
}

type steadyTicker struct {
	node  *Node
	inner Ticker
	hook  Steady // may be nil
}

func (w *steadyTicker) Tick() (Status, error) {
	n, s := w.node, w.node.tree.steadiness
	before := n.status
	status, err := w.inner.Tick()
	s.visits = append(s.visits, visit{n.uid, status})
	switch {
	case s.lasts <= 0:
	case status == Running && before != Running, n.conditions().mayWrite(status):
		s.lasts = 0
	case n.keepsResult && before.Completed() && status == before:
	case w.hook == nil:
		s.lasts = 0
	default:
		s.lasts = min(s.lasts, w.hook.SteadyFor())
	}
	return status, err
}

// mayWrite reports whether a tick with that result may have run a script that assigns.
func (c *conditions) mayWrite(status Status) bool {
	if c == nil {
		return false
	}
	ran := c.scripts[:]
	if status == Running {
		ran = ran[:onSuccess]
	}
	return slices.ContainsFunc(ran, (*boundScript).assigns)
}

func (s *boundScript) assigns() bool {
	if s != nil {
		for _, v := range s.program.Variables() {
			if v.Written {
				return true
			}
		}
	}
	return false
}

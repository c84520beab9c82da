package bt

import "time"

// Pause stops the work of the running actions, and leaves every other node where it is. The next tick resumes the tree.
//
// A running action is halted, stays [Running], and is started again by that tick. A [Pauser] is told instead, and sees
// to both itself. The time in between does not count as [Node.WorkTime]. The error is as that of [Tree.Tick].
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
	if p, ok := n.behavior.value().(Pauser); ok {
		p.OnPause()
		return nil
	}
	if n.behavior.stateful == nil || n.status != Running {
		return nil
	}
	defer func() { n.interrupted = true }()
	return n.interrupt()
}

func (t *Tree) resume() {
	t.paused = false
	t.pausedFor += max(t.clock.Now().Sub(t.pausedAt), 0)
}

// WorkTime is [Node.Now] less the time that the tree has spent paused. Measure a wait or a time limit with it.
func (n *Node) WorkTime() time.Time { return n.Now().Add(-n.tree.pausedFor) }

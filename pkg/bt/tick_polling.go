package bt

import "slices"

// Polling tells a node that is being asked again from one that the tree has come to anew. Its zero value is ready.
//
// A condition that measures time or distance, or watches for a change, cannot tell the two apart by its status. A reactive
// parent or a decorator resets it after every tick, so it would start counting again on each, and never fire.
type Polling struct {
	tick, runs uint64 // the tree's counts at the node's last tick
	holder     *Node  // the innermost ancestor whose run had lasted since the tick before that
}

// Continues reports whether this tick of n goes on from its last. Call it once in every tick of n.
//
// It does if n was not reset in between. It also does if the ancestor that keeps coming back to n is still in the same
// run, and either is the nearest control node or reached n in the tree's last tick.
func (p *Polling) Continues(n *Node) bool {
	last := *p
	nearest := p.advance(n)
	sameRun := p.holder != nil && (last.holder == nil || last.holder.run <= last.runs)
	return n.status != Idle || sameRun && (nearest || p.tick-last.tick <= 1)
}

// Guards reports whether n was also ticked in the tree's last tick, by an ancestor that has
// another child running, which RUNNING from n might halt. Call it, or else Continues, once in every tick of n.
func (p *Polling) Guards(n *Node) bool {
	last := p.tick
	if p.advance(n); p.holder == nil || p.tick-last > 1 {
		return false
	}
	for n.parent != p.holder {
		n = n.parent
	}
	return slices.ContainsFunc(p.holder.children, func(other *Node) bool { return other != n && other.status == Running })
}

// advance notes a tick of n, and reports whether there is no control node between it and its holder.
func (p *Polling) advance(n *Node) (nearest bool) {
	holder, nearest := n.parent, true
	for ; holder != nil && holder.run > p.runs; holder = holder.parent {
		nearest = nearest && holder.only != nil // a decorator or a subtree
	}
	*p = Polling{tick: n.tree.ticks, runs: n.tree.runs, holder: holder}
	return nearest
}

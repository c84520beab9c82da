package bt

import "slices"

// Preemption: a running tree is given a new goal.
//
// Users rely on three rules, whatever the tree and whoever wrote its nodes:
//
//  1. The result is about the new goal. Work for an older one neither succeeds nor fails it.
//  2. Such work is dropped at once, except that a drive goes on while its replacement is being planned.
//  3. A step that ended before the tree first read its goal, such as undocking, is not repeated.
//
// All three are decided by provenance. Each goal has a generation, with which its keys are stamped. A node carries
// the oldest stamp that it has read, and so does whatever it writes. An older stamp than the goal's is outdated.
//
// After a preemption the tree is ticked as before, so a tree that replans serves the new goal without stopping
// (preempt_leaf.go). After each tick, what is still outdated must be on its way to being replaced (preempt_check.go).
// If it is not, the tree runs again from the start, and its early steps repeat their results (preempt_restart.go).

// A generation numbers the goals of a blackboard. As a stamp, zero means that no goal is involved.
type generation uint32

// discardLimit is how many plans in a row preemptions may discard.
const discardLimit = 3

// provenance is what a tree knows of the goals that its work was done for.
type provenance struct {
	tree   *Tree
	traces []trace // in the order of the nodes

	// Stamps older than base are from before the tree last started, and mean as little as none.
	base, generation generation
	acted, drove     generation // the newest stamp that an action, and a drive, has read
	discarded        int

	current   *trace // of the node that is being ticked, or nil
	halting   bool
	steps     uint64 // ticks of nodes, which puts them in order
	unchecked bool   // something may be outdated
	freshened []restamp
	replaced  map[*entry]bool
	unspread  []*entry            // replaced ones whose makers are yet to be looked at
	makers    map[*entry][]*trace // the nodes that read an entry and write others

	history
}

// StartGoal says that the tree is about to run for the goal that the caller has written to these keys of the root
// blackboard. Only a tree that may be preempted needs it.
func (t *Tree) StartGoal(keys ...string) {
	if t.provenance == nil {
		t.provenance = newProvenance(t)
	}
	p := t.provenance
	t.blackboard.provenance = p
	p.stampGoal(keys)
	p.discarded = 0
	p.begin()
}

// Preempt says that the caller has written a new goal to these keys, between ticks of a tree that
// [Tree.StartGoal] has started. The tree's result will be about that goal.
func (t *Tree) Preempt(keys ...string) {
	p := t.provenance
	if p.drove == p.generation {
		p.discarded = 0
	} else if p.planning() {
		p.discarded++
	}
	p.stampGoal(keys)
	p.unchecked = true
	p.saveHostEntries()
}

// PlanOverdue reports whether goals come faster than the tree plans for them.
// While it does, let the next one wait, or the robot never gets a plan.
func (t *Tree) PlanOverdue() bool {
	p := t.provenance
	return p != nil && p.discarded >= discardLimit && p.drove != p.generation && p.planning()
}

func (p *provenance) stampGoal(keys []string) {
	root := p.tree.blackboard
	root.generation++
	p.generation = root.generation
	for _, key := range keys {
		root.resolve(key, p.tree.dialect).stamp = p.generation
	}
}

func (p *provenance) outdated(stamp generation) bool { return p.base <= stamp && stamp < p.generation }

// MovesRobot marks an asynchronous action as a drive. After a preemption it goes on for as long as the tree is
// replacing its inputs, where any other action is halted at once.
func MovesRobot() Option { return func(m *Manifest) { m.movesRobot = true } }

// MovesRobot reports whether the node was registered with that option.
func (m *Manifest) MovesRobot() bool { return m.movesRobot }

// OnlyReports marks an action that changes nothing, as a log line does. The steps after it are not repeated for its sake.
func OnlyReports() Option { return func(m *Manifest) { m.onlyReports = true } }

// NoteDrive is [MovesRobot] for one node, which learns only as it runs that it moves the robot.
func (n *Node) NoteDrive() {
	if n.isDrive = true; n.trace != nil {
		n.trace.drove = max(n.trace.drove, n.trace.stamp)
	}
}

// KeepResult undoes [Repeater] for one node.
func (n *Node) KeepResult() { n.keepsResult = true }

// Outdated reports whether the node, since it started, has read something that came of an earlier goal.
func (n *Node) Outdated() bool { return n.trace != nil && n.trace.isOutdated() }

// ReadInputs counts as a read of each input port, for a node that stands in for another and has no use for the values.
func (n *Node) ReadInputs() {
	for _, b := range n.ports() {
		if b.info.Direction != Output {
			b.read.noteRead()
		}
	}
}

// Renew is for a drive that can change course without stopping. If the node is outdated and its inputs no longer
// are, it reports true, and the node must read them all again. A drive that does not ask is halted and started anew.
func (n *Node) Renew() bool {
	if !n.Outdated() || n.trace.hasOutdatedInput() {
		return false
	}
	n.trace.stamp = 0
	return true
}

// Preempted reports whether this is a control node's first tick for a new goal, and nodes below it have worked for
// the old one. It should then forget what it has counted or timed. Ask before ticking a child.
func (n *Node) Preempted() bool {
	return n.trace != nil && n.trace.newGoal && n.trace.anyWithin((*trace).isOutdated)
}

// DropWork resets the children of a control node that will run them again, so that nothing rests on their results.
func (n *Node) DropWork() {
	n.ResetChildren()
	if n.trace != nil {
		below := n.trace.within()[1:]
		for i := range below {
			below[i].stamp, below[i].result = 0, Idle
		}
	}
}

// AwaitsInput reports whether the node, or one below it, has an outdated input that the tree is replacing.
func (n *Node) AwaitsInput() bool {
	if n.trace == nil || n.trace.base == n.trace.generation || !n.trace.anyWithin((*trace).hasOutdatedInput) {
		return false
	}
	n.trace.findReplaced(nil)
	return n.trace.anyWithin(func(t *trace) bool { return t.hasOutdatedInput() && t.awaitsInput() })
}

// Replanned reports whether a branch that runs beside the node keeps one of its inputs up to date,
// as a throttled planner does in a pipeline. It is false in a tree that serves no goal.
func (n *Node) Replanned() bool {
	t := n.trace
	if t == nil {
		return false
	}
	clear(t.replaced)
	for i := range t.traces {
		if beside := &t.traces[i]; beside.node.status == Running && !beside.anyWithin(func(below *trace) bool { return below == t }) {
			for _, writer := range beside.within() {
				for _, e := range writer.outputs {
					t.replaced[e] = true
				}
			}
		}
	}
	t.spreadReplaced()
	return slices.ContainsFunc(t.inputs, t.isReplaced)
}

// Generation changes with each goal that the tree is given, even if that equals the last.
func (n *Node) Generation() uint32 { return uint32(n.tree.blackboard.generation) }

// Outdated reports whether the key's value came of a goal that has since been preempted.
func (k Key[T]) Outdated() bool {
	p := k.k.blackboard.root.provenance
	return p != nil && p.outdated(k.k.reader.slot.stamp)
}

package bt

import (
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

// Node is one node of a built tree. Its behaviour gets it in its constructor, and keeps it to reach its children,
// the clock and the blackboard.
type Node struct {
	// A large tree is ticked as fast as it comes from memory. So a Node is two cache lines, and most ticks touch only the first.
	ticker      Ticker
	tree        *Tree
	parent      *Node
	only        *Node  // the child of a decorator
	run         uint64 // the tree's count of runs when this one began
	uid         int32
	failedChild int32 // the UID of the child that last failed in this run
	status      Status
	results     statusSet // what it may return
	style       style
	ticking     bool // to find the node that panicked
	hasReason   bool
	keepsResult bool // until its parent resets it, if it is ticked again
	interrupted bool // by a pause: it is RUNNING, and has to start again
	isDrive     bool // see NoteDrive

	children []*Node
	behavior any    // the user's node, on which the hooks are looked for
	trace    *trace // once the tree serves goals
	plan     *PlanNode
	extras   *extras // nil until it needs any
}

// extras are what few nodes have.
type extras struct {
	reason     error
	conditions *conditions
	worker     *worker // of a threaded action
}

func (n *Node) extend() *extras {
	if n.extras == nil {
		n.extras = &extras{}
	}
	return n.extras
}

func (n *Node) conditions() *conditions {
	if n.extras == nil {
		return nil
	}
	return n.extras.conditions
}

// ports are those of the plan, except that a threaded action has its own.
func (n *Node) ports() []binding {
	if n.Threaded() {
		return n.extras.worker.ports
	}
	return n.plan.ports
}

// Name returns the name attribute, or else the node's ID or that of the tree that it calls.
func (n *Node) Name() string { return n.plan.Name }

// ID returns the name under which the node's type is registered.
func (n *Node) ID() string { return n.plan.Manifest.ID }

// SubTree returns the ID of the tree that n calls, or "".
func (n *Node) SubTree() string { return n.plan.SubTree }

// Path is [PlanNode.Path].
func (n *Node) Path() string { return n.plan.Path() }

// UID numbers the nodes of a tree from 1, depth first, as BehaviorTree.CPP does.
func (n *Node) UID() int { return int(n.uid) }

// Kind returns the node's role.
func (n *Node) Kind() Kind { return n.plan.Manifest.Kind }

// Pos returns where the node is written.
func (n *Node) Pos() diag.Pos { return n.plan.Element.Pos }

// Plan returns what the node was built from: its element and its manifest.
func (n *Node) Plan() *PlanNode { return n.plan }

// Status returns the node's state. Being skipped does not change it.
func (n *Node) Status() Status { return n.status }

// Children returns the node's children, which the caller must not change.
// They are there when the constructor runs, and ready to tick by the time of Init.
func (n *Node) Children() []*Node { return n.children }

// Parent returns nil for the root.
func (n *Node) Parent() *Node { return n.parent }

// Format returns the format of the node's tree.
func (n *Node) Format() Format { return n.tree.dialect.format }

// Blackboard returns the blackboard of the tree or subtree that n is in.
func (n *Node) Blackboard() *Blackboard { return n.plan.blackboard }

// Now reads the tree's clock.
func (n *Node) Now() time.Time { return n.tree.clock.Now() }

// Wake asks the tree's owner for a tick as soon as possible. It is safe from any goroutine.
func (n *Node) Wake() {
	n.tree.wakes.Add(1)
	if wake := n.tree.wake; wake != nil {
		wake()
	}
}

// Fail records why the node fails, and returns [Failure] for the node to return.
func (n *Node) Fail(reason error) Status {
	if n.Threaded() {
		n.extras.worker.reason = reason
	} else {
		n.extend().reason, n.hasReason = reason, reason != nil
	}
	return Failure
}

// FailFor returns [Failure] for a control node to return, and has [Tree.Decider] follow child
// instead of the child that failed last.
func (n *Node) FailFor(child *Node) Status {
	n.failedChild = child.uid
	return Failure
}

// Reason returns what the node gave to [Node.Fail] in its latest run, or nil.
func (n *Node) Reason() error {
	if !n.hasReason {
		return nil
	}
	return n.extras.reason
}

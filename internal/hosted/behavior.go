package hosted

import (
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A behavior is what the engine sees of a node. It does not embed it: the engine would take the methods of bt.Node for hooks.
type behavior struct{ node *node }

// Init implements bt.Initializer.
func (b behavior) Init() error { return checkTypes(b.node.Node, b.node.session.env.Distro()) }

// Reset gives a subtree's blackboard, which has just been emptied, what the constructor wrote there.
func (b behavior) Reset() {
	n := b.node
	n.lost = nil
	for _, e := range n.initial {
		if _, set := n.boardOf(e.key).View(e.key); !set && e.value != nil {
			_ = bt.Set(n.boardOf(e.key), e.key, e.value) // it took this value before
		}
	}
}

// OnPause also stops the goals that were left running. A parent keeps its place, unless it has a goal of its own.
func (b behavior) OnPause() {
	n := b.node
	n.session.left = giveUp(n.session.left)
	if n.Status() == bt.Running && (len(n.Children()) == 0 || len(n.relays) > 0) {
		n.halt()
	}
}

// Close implements bt.Closer.
func (b behavior) Close() {
	n := b.node
	n.haltLater()
	delete(n.session.nodes, n.id)
	if h := n.session.host; h != nil {
		c := n.newCall("in its destructor")
		c.unattended = func(*wire.Step) {}
		h.begin(c, func() wire.Message { return &wire.Call{Verb: wire.Destroy, Node: n.id} })
	}
}

// An action is a hosted leaf that the rules of preemption halt and start again.
type action struct{ behavior }

func (a action) OnStart() (bt.Status, error) {
	// Unless its goals or its class say that it keeps its result, it runs again when it is ticked again.
	return a.node.tick(!a.node.Status().Completed() || a.node.keeps)
}

func (a action) OnRunning() (bt.Status, error) { return a.node.tick(!a.node.ticked) }
func (a action) OnHalted()                     { a.node.halt() }
func (a action) Repeats()                      {}

// A composite is a hosted control node, decorator or condition.
type composite struct{ behavior }

// Tick starts a decorator anew for a new goal if its child is at rest. That is how a throttle is told to replan at once.
func (c composite) Tick() (bt.Status, error) {
	n := c.node
	throttled := n.Kind() == bt.KindDecorator && n.Children()[0].Status() != bt.Running && n.Preempted()
	return n.tick(n.Status() == bt.Idle || !n.ticked || throttled)
}

// Halt spares a decorator that may undo steps which a restart will not repeat, such as lowering the speed limit. It is
// ticked anew instead, or halted at the end of the run if the tree never comes back to it.
func (c composite) Halt() {
	if n := c.node; n.Kind() != bt.KindDecorator || len(n.relays) > 0 || !n.KeepsEarlySteps() {
		n.halt()
	}
}

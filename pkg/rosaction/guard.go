package rosaction

import (
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// FirstMessageWait is long enough for a sensor that speaks once in two seconds.
const FirstMessageWait = 3 * time.Second

// A guardedTopic is one that a condition judges.
type guardedTopic struct {
	subscription *ros.Subscription
	wait         time.Duration
}

// Guard has a goal's first tick wait for the first message on a topic that n judges, if that has a publisher. Otherwise a
// tree that has just been loaded would take "no message yet" for "the battery is not low". Call Unguard when n is closed.
func (e *Env) Guard(n *bt.Node, subscription *ros.Subscription, wait time.Duration) {
	e.guards[n] = guardedTopic{subscription, wait}
}

// Guards reports whether Guard was called for n.
func (e *Env) Guards(n *bt.Node) bool { return e.guards[n].subscription != nil }

// Unguard undoes Guard.
func (e *Env) Unguard(n *bt.Node) { delete(e.guards, n) }

// AwaitsMessage reports whether a guard of tree is about to get its first message. A topic
// that has no publisher counts for the time of discovery, once.
func (h *Host) AwaitsMessage(tree *bt.Tree, discovery time.Duration) bool {
	// Every guard is asked, so that their waits run side by side.
	awaits := false
	for _, n := range tree.Nodes() {
		if g, ok := h.guards[n]; ok && g.subscription.ExpectsFirst(min(discovery, g.wait), g.wait) {
			awaits = true
		}
	}
	return awaits
}

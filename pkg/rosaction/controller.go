package rosaction

import (
	"cmp"
	"slices"
	"time"
)

// A controller that restarts takes its goal with it. Were the node to fail at once, the tree would
// run recoveries for a fault that is about to mend itself. So the node stays RUNNING for the
// StopTimeout, and the tree's newest path goes to the controller when that answers again.
// That a tree replans shows in an update or, before the first, in a planner that runs beside the node.
// A tree that plans only once has no path that is known to be fresh, and its node fails.

// controllerAction is the type of the servers that count as a controller.
const controllerAction = "nav2_msgs/action/FollowPath"

// controller returns the one that a motion on o needs, or nil.
func (o *owner) controller() *owner {
	if e := o.env; e.peer != nil && !e.leadsHere(o.Name()) {
		return cmp.Or(e.controller, e.peer.controller)
	}
	return o.env.controller
}

// checkController has an idle controller answer before another server moves the robot. Discovery
// would report its death only when its lease ends. A busy one has its liveness checked anyway.
func (o *owner) checkController() {
	if c := o.controller(); c != nil && c.Ready() && !slices.ContainsFunc(c.goals, (*goal).awaited) {
		c.apply(c.server.Suspect())
	}
}

// timeToReturn is what a controller has left of the StopTimeout, for a goal that begins to wait during its outage.
func (o *owner) timeToReturn(since time.Time) time.Duration {
	if !o.isController || o.lostAt.IsZero() {
		return 0
	}
	return o.lostAt.Add(o.env.Settings().StopTimeout()).Sub(since).Round(time.Millisecond)
}

// An outage is what a holder knows of the loss of its controller.
type outage struct {
	replans  bool   // Update has been called
	updated  bool   // and an update was sent
	err      *Error // set until the request is sent again
	deadline time.Time
	resumed  bool // the current goal is the first since an outage, and gets no second chance
}

// lose takes the news that the current goal's server has left, has forgotten it or has not acknowledged it.
func (h *holder) lose(err *Error) {
	if !h.outlastsOutage(err) {
		h.fail(err)
		return
	}
	h.giveUpGoals()
	h.outage.err, h.outage.deadline = err, h.owner.loop.Now().Add(h.owner.env.Settings().StopTimeout())
	h.queued = h.queued || h.outage.replans
	h.owner.apply(h.owner.server.Suspect())
	h.resume()
}

// awaitsRequest reports whether the handle will fail for the outage unless it is updated.
func (h *holder) awaitsRequest() bool { return h.outage.err != nil && !h.queued }

// outlastsOutage counts an unanswered update as an outage, since that is the first sign of a crash.
func (h *holder) outlastsOutage(err *Error) bool {
	return h.owner.isController && h.relay == nil && !h.yielded && !h.outage.resumed && (err.Cause == ServerLost || h.outage.updated)
}

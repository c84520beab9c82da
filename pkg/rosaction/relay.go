package rosaction

import (
	"errors"
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/waiting"
)

// A C++ plugin sends its goals itself, from another process, with types that we do not know. That process offers each
// goal before it leaves, and sends it only when told to. From then on the goal is ours like any other: it is in the
// ledger, it holds up other motion, and we cancel it. Cancels and statuses have one type for every action, so that
// takes no more. What only the sender can hear, it passes on.

// A RemoteServer is an action server as another process reaches it. Its names are absolute and remapped.
type RemoteServer struct {
	Type                             string // such as "nav2_msgs/action/Spin"
	Name, CancelService, StatusTopic string
}

// A Relay is a Handle for goals that another process sends.
type Relay struct {
	holder
	actionType string
	offered    rosidl.GoalID
	answer     func(send bool) // nil unless an offer is open
	silent     *goal           // one that a Handle would have sent again by now
}

var errNoResultType = errors.New("only the sender can ask for the result")

// Reach starts looking for a server, so that its first goal need not wait.
func (h *Host) Reach(server RemoteServer) error {
	_, err := h.remoteOwner(server)
	return err
}

func (h *Host) remoteOwner(server RemoteServer) (*owner, error) {
	o, err := Shared(h.Env, server.CancelService, func(*ros.Node) (*owner, error) { return h.openUntyped(server) })
	if err == nil && server.Type == controllerAction {
		o.isController = true
	}
	return o, err
}

// NewRelay returns a Relay that has no goal yet. If it moves the robot, another client's cancel ends the run.
func (h *Host) NewRelay(server RemoteServer, options GoalOptions) (*Relay, error) {
	o, err := h.remoteOwner(server)
	if err != nil {
		return nil, err
	}
	r := &Relay{actionType: server.Type}
	r.open(o, r, options)
	if r.relay = r; h.abortRun != nil && options.Node != nil && !options.Stationary {
		r.onYield = r.abortRun
	}
	return r, nil
}

// Offer takes the first goal, or one that replaces the last, and reports whether it could. answer is called once: to
// send the goal when Client.Send would have, or else when the Relay fails or is released.
func (r *Relay) Offer(id rosidl.GoalID, answer func(send bool)) bool {
	if r.Waiting() || r.ended || r.yielded {
		return false
	}
	r.offered, r.answer = id, answer
	r.Redirect() // the sender no longer listens for the last goal's result
	return true
}

// Hurry is for a sender that holds up the tick. Its goals go out within the tick, as soon as the other rules allow.
func (r *Relay) Hurry() {
	if !r.Waiting() {
		return
	}
	if r.wouldStartOutdated() {
		r.Halt()
		return
	}
	r.task.Stop()
	waiters := r.owner.env.waiters
	timer := r.owner.loop.NewTimer(r.advance)
	waiters[slices.Index(waiters, r.task)], r.task = timer, timer
	r.resume()
}

// Halt gives up the Relay's goals, and refuses the one on offer.
func (r *Relay) Halt() {
	r.ended = true
	r.halt()
}

// Waiting reports whether an offer has yet to be answered.
func (r *Relay) Waiting() bool { return r.answer != nil }

// Ended reports whether the Relay has no goal, and takes none.
func (r *Relay) Ended() bool { return r.ended }

// Cancelled reports whether the tree has asked the server to cancel the present goal.
func (r *Relay) Cancelled() bool { return r.current != nil && r.current.treeCancels > 0 }

// Outcome returns what is known so far of how the goal ended. It has no Result.
func (r *Relay) Outcome() Outcome[struct{}] {
	return Outcome[struct{}]{Stage: r.stage, Err: r.err, ByOtherClient: r.yielded}
}

// CheckSilence fails a goal that its server seems to have stranded, since we cannot send it again.
// Call it after the sender has had the chance to take its feedback.
func (r *Relay) CheckSilence() {
	if g := r.silent; g != nil && g == r.current && g.MayBeStranded() && !r.Waiting() {
		r.fail(&Error{Cause: SendFailed, Err: errors.New("it accepted the goal, and never ran it")})
	}
}

func (r *Relay) settle(send bool) {
	if answer := r.answer; answer != nil {
		r.answer = nil
		answer(send)
	}
}

func (r *Relay) sendGoal(g *goal) error {
	r.settle(true)
	g.announce(GoalEvent{Stage: GoalSent})
	return nil
}

func (r *Relay) askResult(*goal) (forget func(), err error) { return nil, errNoResultType }

func (h *Host) relayed(id rosidl.GoalID) *goal {
	for _, o := range h.owners {
		if g := o.find(id); g != nil && g.holder.relay != nil {
			return g
		}
	}
	return nil
}

// NoteAcknowledgement passes on the server's answer to a Relay's goal.
func (h *Host) NoteAcknowledgement(id rosidl.GoalID, accepted bool) {
	if g := h.relayed(id); g != nil {
		g.onAcknowledgement(&rosidl.SendGoalResponse{Accepted: accepted}, nil)
	}
}

// NoteFeedback passes on that a Relay's goal has given feedback.
func (h *Host) NoteFeedback(id rosidl.GoalID) {
	if g := h.relayed(id); g != nil {
		g.Server.GivesFeedback, g.Facts = true, g.Facts|waiting.GaveFeedback
		g.Server.Heard()
		g.step(goalstate.Alive)
	}
}

// NoteResult passes on the action_msgs/GoalStatus in the result of a Relay's goal.
func (h *Host) NoteResult(id rosidl.GoalID, status int8) {
	if g := h.relayed(id); g != nil {
		g.onResult(status)
	}
}

// NoteCancel comes before the other process cancels a goal of the server, or all of them if id is zero.
// The cancel then counts as the tree's own, and not as another client's.
func (h *Host) NoteCancel(server RemoteServer, id rosidl.GoalID) {
	for _, o := range h.owners {
		for _, g := range o.goals {
			if o.cancel.Name() == server.CancelService && (g.id == id || id == rosidl.GoalID{}) {
				g.treeCancels++
			}
		}
	}
}

// Stopping reports whether the tree is about to be halted.
func (h *Host) Stopping() bool { return h.interrupted() }

// GiveUpIfStopping is for a node that holds up the loop's tasks, and so the halt of its own tree or of one that
// runs beside it. It gives up the goals of such a tree now.
func (h *Host) GiveUpIfStopping() {
	for _, e := range [...]*Env{h.Env, h.peer} {
		if e == nil || !e.interrupted() {
			continue
		}
		for _, o := range e.owners {
			for _, g := range slices.Clone(o.goals) {
				if g.Claim != goalstate.GivenUp {
					g.holder.Release()
				}
			}
		}
	}
}

// AwaitBriefly is Await for a node that is being halted: a stop does not cut it short.
func (h *Host) AwaitBriefly(done func() bool) { h.wait(maxTickWait, done) }

// Prepare has what Shared made get ready for a tree, through its method of this name. It returns ErrNotYet until
// all is ready. While patient is set, a missing server is no error yet; after that it is an Error.
func (h *Host) Prepare(tree *bt.Tree, patient bool) error {
	for _, id := range h.made {
		if p, ok := h.shared[id].(interface{ Prepare(*bt.Tree, bool) error }); ok {
			if err := p.Prepare(tree, patient); err != nil {
				return err
			}
		}
	}
	return nil
}

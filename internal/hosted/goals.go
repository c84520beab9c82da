package hosted

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// The plugin decides what its goals' results mean. We overrule it only where it would wait for ever, as for a server
// that was lost, or drive on, as after an operator's cancel.

// goals is what a node has to do with action servers in its present run.
type goals struct {
	relays    []*relay
	offered   bool // a goal, in this tick
	suspended bool // until that is answered
	refused   bool // a goal, which makes the plugin throw
}

type relay struct {
	*rosaction.Relay
	server rosaction.RemoteServer
	moves  bool
}

// giveUp halts relays, and returns an empty list.
func giveUp(relays []*relay) []*relay {
	for _, r := range relays {
		r.Halt()
	}
	return nil
}

func (h *host) hearGoal(m *wire.Goal) error {
	s := h.session
	server := rosaction.RemoteServer{Type: m.Type, Name: m.Server, CancelService: m.CancelService, StatusTopic: m.StatusTopic}
	switch m.Event {
	case wire.Connects:
		if err := s.env.Reach(server); err != nil {
			s.ros.Logger().Warn(err.Error()) // and its goals will be refused
		}
	case wire.OffersAndYields, wire.OffersAndBlocks:
		h.hearOffer(m, server)
	case wire.Cancels:
		s.env.NoteCancel(server, m.ID)
		h.link.answer(&wire.Answer{Question: m.Question, Yes: true})
	case wire.Accepted, wire.Rejected:
		s.env.NoteAcknowledgement(m.ID, m.Event == wire.Accepted)
	case wire.GaveFeedback:
		s.env.NoteFeedback(m.ID)
	case wire.Ended:
		s.env.NoteResult(m.ID, int8(m.Status))
	default:
		return fmt.Errorf("there is no event %d", m.Event)
	}
	return nil
}

// hearOffer refuses a goal that no run would see to its end.
func (h *host) hearOffer(m *wire.Goal, server rosaction.RemoteServer) {
	s, n := h.session, h.session.nodes[m.Node]
	if m.Node == 0 { // a thread made the client
		n = s.findNode(func(n *node) bool {
			return n.ticked && n.Kind() == bt.KindAction && n.Status() != bt.Failure && (n.keeps || h.attends(n))
		})
	}
	answer := func(send bool) {
		if n != nil && !send {
			n.refused = true
		}
		h.link.answer(&wire.Answer{Question: m.Question, Yes: send})
	}
	if n == nil || !n.ticked && !h.attends(n) || s.env.Stopping() {
		answer(false)
		return
	}
	r, err := n.relayTo(server, m, answer)
	if err != nil {
		s.ros.Logger().Error(fmt.Sprintf("%v may not send its goal: %v", n, err))
		answer(false)
		return
	}
	switch {
	case !n.ticked, !h.attends(n) && n.Status() != bt.Running: // from its halt, or from a thread that outlives its run
		s.left = append(slices.DeleteFunc(s.left, (*relay).Ended), r)
		r.Hurry()
		return
	case !slices.Contains(n.relays, r):
		n.relays = append(n.relays, r)
	}
	if n.offered = true; m.Event == wire.OffersAndBlocks && h.attends(n) {
		n.ReadInputs() // the goal may come of any
		r.Hurry()
	}
}

// attends reports whether the tree is waiting for n's code.
func (h *host) attends(n *node) bool {
	c := h.current()
	return c != nil && c.node == n && c.unattended == nil
}

// relayTo offers the goal as an update of the node's last to that server, or else as a new one.
func (n *node) relayTo(server rosaction.RemoteServer, m *wire.Goal, answer func(send bool)) (*relay, error) {
	n.giveUpCancelled()
	for _, r := range n.relays {
		if r.server == server && n.ticked && r.Offer(m.ID, answer) {
			return r, nil
		}
	}
	if slices.ContainsFunc(n.relays, (*relay).stoppedByOperator) {
		return nil, errors.New("another client has cancelled its last")
	}
	n.relays = slices.DeleteFunc(n.relays, (*relay).Ended) // the plugin has seen how they ended, and goes on
	options := rosaction.GoalOptions{Timeout: n.session.env.Settings().ServerTimeout, Stationary: nav2.IsStationary(server.Type), Node: n.Node}
	if given, err := rosaction.ParseTimeout(n.Plan().Element.Value("server_timeout")); err == nil {
		options.Timeout = max(options.Timeout, given)
	}
	opened, err := n.session.env.NewRelay(server, options)
	if err != nil {
		return nil, err
	}
	opened.Offer(m.ID, answer)
	return &relay{opened, server, !options.Stationary}, nil
}

func (r *relay) stoppedByOperator() bool { return r.moves && r.Outcome().ByOtherClient }

// giveUpCancelled has other motion wait for the goals that the plugin has cancelled itself.
func (n *node) giveUpCancelled() {
	for _, r := range n.relays {
		if r.Cancelled() {
			r.Halt()
		}
	}
}

// hurry is for a tick that is slow, and so may be waiting for a goal that one of its threads has offered.
func (n *node) hurry() {
	for _, r := range n.relays {
		r.Hurry()
	}
}

// wakeOnAcceptance has the plugin ask for the result at once.
func (s *session) wakeOnAcceptance(event rosaction.GoalEvent) {
	if event.Stage == rosaction.GoalAccepted && s.findNode(func(n *node) bool { return n.Node == event.Node }) != nil {
		event.Node.Wake()
	}
}

// judgeGoals reports whether the node's status follows from its goals, whatever the plugin would say.
func (n *node) judgeGoals() (status bt.Status, decided bool) {
	for _, r := range n.relays {
		switch err := r.Outcome().Err; {
		case r.stoppedByOperator():
			return bt.Running, true // the run is ending
		case err != nil && err.Cause != rosaction.Rejected:
			n.halt()
			return n.Fail(err), true
		}
	}
	return bt.Idle, false
}

// conclude takes the last step of a tick.
func (n *node) conclude(step *wire.Step) (bt.Status, error) {
	n.suspended = step.Stage == wire.Suspended
	if n.offered && n.Renew() {
		n.noteReads(step.Reads)
	}
	for _, r := range n.relays {
		if r.CheckSilence(); r.moves && n.Kind() == bt.KindAction {
			n.NoteDrive()
		}
	}
	if status, decided := n.judgeGoals(); decided {
		return status, nil
	}
	switch {
	case step.Stage == wire.Threw && n.refused:
		n.halt()
		return n.Fail(errors.New("its goal was withdrawn before it was sent")), nil
	case step.Stage == wire.Threw:
		return bt.Running, errors.New("the C++ node threw: " + diag.Printable(step.Error))
	case n.suspended, step.Status == bt.Running:
		if len(n.relays) > 0 && n.Kind() == bt.KindAction {
			n.keepResult()
		}
		return bt.Running, nil
	case step.Status == bt.Failure:
		n.explainFailure()
		giveUp(n.relays)
	default: // it may mean to leave its goal running, for another node to watch
		n.giveUpCancelled()
		n.session.left = slices.DeleteFunc(append(n.session.left, n.relays...), (*relay).Ended)
	}
	n.goals = goals{}
	return step.Status, nil
}

func (n *node) explainFailure() {
	for _, r := range n.relays {
		switch outcome := r.Outcome(); {
		case outcome.Err != nil:
			n.Fail(outcome.Err)
		case outcome.Stage == rosaction.GoalAborted:
			n.Fail(fmt.Errorf("%s aborted the goal", r.server.Name))
		}
	}
}

package rosaction

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/waiting"
)

// A SentGoal is all that another process needs to cancel a goal. Its names are absolute and remapped.
type SentGoal struct {
	ID                                 rosidl.GoalID
	Server, CancelService, StatusTopic string
	Moves                              bool
}

// A Ledger lists the goals that may be running, for whoever must stop them if this process cannot.
type Ledger interface {
	// Add comes before the goal is sent.
	Add(SentGoal)
	// Remove comes once it has stopped, and never after Host.Close.
	Remove(rosidl.GoalID)
}

// SetLedger has the goals to come listed in ledger.
func (h *Host) SetLedger(ledger Ledger) {
	if h.ledger = ledger; h.missions != nil {
		h.missions.ledger = ledger
	}
}

// Adopt takes over a goal that another process sent, and gives it up. It is cancelled,
// and holds up other motion, like one of our own that is yet to be acknowledged.
func (h *Host) Adopt(sent SentGoal) error {
	o, err := h.remoteOwner(RemoteServer{Name: sent.Server, CancelService: sent.CancelService, StatusTopic: sent.StatusTopic})
	if err != nil || o.find(sent.ID) != nil {
		return err
	}
	g := (&holder{owner: o, options: GoalOptions{Stationary: !sent.Moves}}).newGoal(sent.ID)
	o.track(g)
	g.step(goalstate.GiveUp)
	g.overdue.Reset(h.Settings().StopTimeout()) // no node gave it up, so none need hear of it
	return nil
}

func (e *Env) openUntyped(server RemoteServer) (*owner, error) {
	o := &owner{drainFeedback: func() {}}
	o.ask = func(onAnswer func()) (func(), error) {
		return o.cancel.Call(cancelByID(e.node.NewUUID()), func(*cancelResponse, error) { onAnswer() })
	}
	if err := o.open(e, server.Name, server.CancelService, server.StatusTopic); err != nil {
		_ = o.endpoints.Close() // the first error says more
		return nil, fmt.Errorf("cancelling on %s: %w", server.Name, err)
	}
	e.owners = append(e.owners, o)
	o.discovered()
	return o, nil
}

// adopted reports whether the goal came from Adopt, and so has no type to ask for a result with.
func (g *goal) adopted() bool { return g.holder.codec == nil }

// list adds the goal to the Ledger or removes it.
func (g *goal) list(wanted bool) {
	ledger, o := g.owner.env.ledger, g.owner
	if ledger == nil || wanted == g.listed || wanted && o.env.leadsHere(o.Name()) {
		return
	}
	if g.listed = wanted; wanted {
		ledger.Add(SentGoal{ID: g.id, Server: o.Name(), CancelService: o.cancel.Name(), StatusTopic: o.status.Name(), Moves: g.Moves})
	} else {
		ledger.Remove(g.id)
	}
}

// relist leaves out an adopted goal that its server has long denied, or one process after another would inherit it.
func (g *goal) relist() {
	g.list(g.MayBeRunning() && (!g.adopted() || !g.Disowned() || g.Facts&waiting.Overdue == 0))
}

// NotStopped returns an error if, at Close, a server that was there had yet to confirm that the robot had stopped.
func (h *Host) NotStopped() error { return h.notStopped }

func (h *Host) noteUnconfirmed() {
	for g := range h.goals {
		if g.Moves && g.Unconfirmed() && !h.leadsHere(g.Server.Name) {
			h.notStopped = fmt.Errorf("the robot may still be moving: %s has not confirmed that its goal has stopped", g.Server.Name)
		}
	}
}

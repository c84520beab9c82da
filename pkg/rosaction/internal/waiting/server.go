package waiting

import "time"

// Presence is how much we know of a server.
type Presence uint8

// The presences.
const (
	Unseen   Presence = iota // none of its endpoints has been known yet
	Absent                   // none is known any more
	Partial                  // some are, so a restarted server may already be running our goal
	Unproven                 // all are, but it has yet to answer
	Ready
)

// Effects is the set of things that the caller must do, in this order.
type Effects uint8

// The effects.
const (
	Forget   Effects = 1 << iota // the open questions: an answer to them would prove nothing
	Ask                          // the harmless question
	Arm                          // call Due after Server.Delay
	Left                         // tell every goal
	Returned                     // tell every goal
	Silent                       // fail the nodes whose goals it runs
)

const firstRetry, lastRetry, checkPeriod = 10 * time.Millisecond, 250 * time.Millisecond, time.Second

// A Server decides whether an action server is there. Each method is an event.
//
// Discovery errs both ways. It is one-sided at first, and a goal sent then would be
// lost, so a server is Ready only once it has answered a harmless question. And it
// takes 10 or 20 s to report a death, so the question is also put to a server that
// runs a goal in silence. A single-threaded server answers nothing while it works,
// so only one that has answered in the middle of a goal is judged by its silence.
type Server struct {
	Name          string
	GivesFeedback bool
	Presence      Presence
	Delay         time.Duration
	// silence is a sum of Delays, so that a stall of our own is not held against the server.
	silence          time.Duration
	asked, answered  bool // since it last accepted a goal
	answersWhileBusy bool
}

// Discovered takes how many of the server's endpoints are known, whenever one
// comes or goes. It may now be another server, so no earlier proof counts.
func (s *Server) Discovered(known, all int) Effects {
	*s = Server{Name: s.Name, GivesFeedback: s.GivesFeedback, Presence: min(s.Presence, Absent)}
	if known == all {
		s.Presence = Unproven
		return s.Suspect()
	} else if known > 0 {
		s.Presence = Partial
	}
	return Forget | Left
}

// Suspect has the server prove itself again before it gets another goal.
func (s *Server) Suspect() Effects {
	if s.Presence < Unproven {
		return 0
	}
	s.Presence, s.Delay = Unproven, 0
	return Forget | Arm
}

// Heard is any sign of life.
func (s *Server) Heard() { s.silence = 0 }

// Answered is an answer to an open question.
func (s *Server) Answered() Effects {
	s.silence, s.answered = 0, true
	if s.Presence != Unproven {
		return Forget
	}
	s.Presence, s.Delay = Ready, checkPeriod
	return Forget | Arm | Returned
}

// Accepted starts the liveness check of a goal that the server has just taken.
func (s *Server) Accepted() Effects {
	s.silence, s.asked, s.answered = 0, false, false
	return Forget | Arm
}

// Due takes whether the server runs a goal that a node awaits, and how long it may then be silent.
func (s *Server) Due(busy bool, limit time.Duration) Effects {
	if s.Presence < Unproven || s.Presence == Ready && !busy {
		return 0
	}
	// An answer counts only now: one that came as the goal ended would prove nothing.
	s.answersWhileBusy = s.answersWhileBusy || busy && s.answered
	if busy && s.answersWhileBusy && s.silence > limit {
		return Silent | s.Suspect()
	}
	effects := Arm
	if s.Presence == Unproven {
		s.Delay = min(max(2*s.Delay, firstRetry), lastRetry)
	}
	if s.Presence == Unproven || s.answersWhileBusy && s.silence > 0 || !s.answersWhileBusy && !s.asked {
		effects, s.asked = Ask|Arm, true
	}
	s.silence += s.Delay
	return effects
}

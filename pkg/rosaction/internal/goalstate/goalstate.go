// Package goalstate holds the rules that keep a goal from being orphaned, from
// the moment it is sent until it is known to have ended.
//
// It is a plain state machine with no clock and no network: an Event goes in
// and Effects come out. Events may come in any order and any number of times.
package goalstate

import (
	"math/bits"
	"time"
)

// Phase is what we know of a goal on its server.
type Phase uint8

// The phases, in the only order that a goal can pass through them.
const (
	Sent     Phase = iota // the server may or may not have it
	Live                  // the server has shown that it has it
	Finished              // it has stopped, and its holder awaits the result
	Ended                 // nothing is left to do
)

// Claim is what our side wants of a goal.
type Claim uint8

// The claims, in the only order that a goal can pass through them.
const (
	Held     Claim = iota // a node awaits its result
	Replaced              // an update took over: it may run on, and its result is ignored
	GivenUp               // it must stop
)

// An Event is something that happened to a goal.
type Event uint8

// What the server says.
const (
	Alive          Event = iota // an acknowledgement, feedback or a live status
	Rejected                    // the answer to the goal itself
	Stopped                     // a terminal status
	Result                      // a result with a terminal status
	Unknown                     // "unknown goal", to a request made once the goal was Live
	CancelMissed                // "unknown goal", to a cancel made earlier: it proves nothing
	CancelAccepted              // it will stop, in its own time
	CancelRefused               // also what a server says of a goal that is stopping or has stopped
)

// What our side does or notices.
const (
	Replace    Event = iota + CancelRefused + 1 // an update was sent
	GiveUp                                      // the holder let go
	AckOverdue                                  // the time for the acknowledgement is up
	RetryDue                                    // the timer armed by ArmRetry fired
	ServerLeft
	ServerBack // a server answers after its endpoints changed: the same one, or a successor
)

// Effects is the set of things that the caller of Step must do.
type Effects uint8

// The effects. A goal's holder is told exactly one of the last four, unless it lets go first.
const (
	AskResult Effects = 1 << iota
	SendCancel
	ArmRetry // for State.RetryDelay
	DeliverResult
	FailRejected
	FailUnacknowledged
	FailLost
)

// Has reports whether e holds any of wanted.
func (e Effects) Has(wanted Effects) bool { return e&wanted != 0 }

const (
	firstRetry = 100 * time.Millisecond
	// patientRetries is how often the retry delay doubles, which brings it to 1.6 s.
	patientRetries = 4
)

// State is one goal. The zero State is a goal that has just been sent.
type State struct {
	Phase           Phase
	Claim           Claim
	retries         uint
	dormant         bool // never acknowledged, and long denied: only a sign of life wakes it
	serverRestarted bool // or may have, since the goal was sent
	disowned        bool
}

// Disowned reports whether the goal was never acknowledged, and its server has since returned and denied it.
func (s State) Disowned() bool { return s.disowned && s.Phase == Sent }

// MayBeRunning reports whether the server could still be acting on the goal.
func (s State) MayBeRunning() bool { return s.Phase <= Live }

// RetryDelay is how long ArmRetry waits.
func (s State) RetryDelay() time.Duration { return firstRetry << min(s.retries, patientRetries) }

// Step applies one event.
func (s *State) Step(e Event) Effects {
	if s.Phase == Ended {
		return 0
	}
	switch e {
	case Alive:
		return s.alive()
	case Rejected:
		if s.Phase == Sent {
			return s.end(FailRejected)
		}
	case Stopped:
		return s.stopped()
	case Result:
		return s.end(DeliverResult)
	case Unknown:
		return s.unknown()
	case CancelMissed:
		return s.cancelMissed()
	case CancelAccepted:
		return s.cancelAccepted()
	case CancelRefused:
		return s.askRarely()
	case Replace:
		s.release(Replaced)
	case GiveUp:
		return s.giveUp(0)
	case AckOverdue:
		if s.Phase == Sent {
			return s.giveUp(FailUnacknowledged)
		}
	case RetryDue:
		return s.retry()
	case ServerLeft:
		return s.serverLeft()
	case ServerBack:
		return s.serverBack()
	}
	return 0
}

func (s *State) alive() Effects {
	if s.Phase != Sent {
		return 0
	}
	s.Phase = Live
	return s.inquire() | s.cancelIfOvertaken()
}

// cancelIfOvertaken repeats a cancel that may have reached the server before the goal did.
func (s *State) cancelIfOvertaken() Effects { return s.cancelAfresh() }

// unknown still cancels, in case a second server of the same name answered.
func (s *State) unknown() Effects { return s.end(FailLost) | SendCancel }

// cancelMissed does not end the goal, which may yet arrive.
func (s *State) cancelMissed() Effects {
	s.dormant, s.disowned = s.Phase == Sent && s.retries > patientRetries, s.serverRestarted && s.Phase == Sent
	return 0
}

// serverLeft does not end the goal, as the server may be cut off rather than dead.
func (s *State) serverLeft() Effects { return s.giveUp(FailLost) }

// inquire asks for the result, which also reveals a successor that does not know the goal.
func (s *State) inquire() Effects {
	if s.serverRestarted {
		return AskResult | ArmRetry
	}
	return AskResult
}

func (s *State) stopped() Effects {
	if s.Claim != Held {
		return s.end(0)
	}
	effects := [...]Effects{Sent: AskResult | ArmRetry, Live: ArmRetry, Finished: 0}[s.Phase]
	s.Phase = Finished
	return effects
}

func (s *State) cancelAccepted() Effects {
	var effects Effects
	if s.Phase == Sent {
		s.Phase, s.dormant, effects = Live, false, AskResult
	}
	s.retries = max(s.retries, patientRetries)
	return effects | ArmRetry
}

// askRarely asks for the result in case we missed the end. Each such
// request stays on a server that is still busy, so they get ever rarer.
func (s *State) askRarely() Effects {
	if s.Phase == Live && bits.OnesCount(s.retries) <= 1 {
		return AskResult
	}
	return 0
}

func (s *State) retry() Effects {
	switch {
	case s.Phase == Finished:
		s.retries++
		return AskResult | ArmRetry
	case s.Claim == GivenUp && !s.dormant:
		s.retries++
		return SendCancel | ArmRetry
	case s.Phase == Live && s.serverRestarted:
		// A healthy server's silence cannot be told from a lost question.
		effects := s.askRarely() | ArmRetry
		s.retries++
		return effects
	default:
		return 0
	}
}

// serverBack asks about the goal again, since only that reveals a restart, and starts its cancels again.
func (s *State) serverBack() Effects {
	s.serverRestarted, s.retries = true, 0
	if s.Phase == Sent {
		return s.cancelAfresh()
	}
	return s.inquire() | s.cancelAfresh()
}

func (s *State) giveUp(verdict Effects) Effects {
	if s.Claim == GivenUp {
		return 0
	}
	verdict = s.ifHeld(verdict)
	s.release(GivenUp)
	if s.Phase == Ended {
		return verdict
	}
	return verdict | s.cancelAfresh()
}

func (s *State) release(claim Claim) {
	s.Claim = max(s.Claim, claim)
	if s.Phase == Finished {
		s.Phase = Ended
	}
}

func (s *State) cancelAfresh() Effects {
	if s.Claim != GivenUp {
		return 0
	}
	s.retries, s.dormant = 0, false
	return SendCancel | ArmRetry
}

func (s *State) end(verdict Effects) Effects {
	s.Phase = Ended
	return s.ifHeld(verdict)
}

func (s *State) ifHeld(verdict Effects) Effects {
	if s.Claim != Held {
		return 0
	}
	return verdict
}

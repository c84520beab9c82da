// Package simulation runs the whole navigator, with Nav2's nodes, against awkward
// servers on a bad network. A run takes place in virtual time and follows from one seed.
//
// Half the runs begin with a trip in fair weather, where the right outcome is known exactly.
// Each run then has a storm, in which goals, cancels, lifecycle changes and faults come
// at random, and a calm, in which everything must come to rest. The invariants
// are listed in judge.go. They are judged by what the servers and a caller see.
package simulation

import (
	"fmt"
	"runtime/debug"
	"time"
)

const ms = time.Millisecond

// A Report is what came of one seed.
type Report struct {
	Violation *Violation // the first one, or nil
	Tally     Tally
	Trace     string // only from Trace
}

// Run plays a seed.
func Run(seed uint64) Report { return play(newWorld(seed, false)) }

// Trace plays a seed exactly as Run does, and writes down all that happens.
func Trace(seed uint64) Report { return play(newWorld(seed, true)) }

func play(w *world) (report Report) {
	defer func() {
		if cause := recover(); cause != nil {
			w.violate(NoPanic, "%v\n%s", cause, debug.Stack())
		}
		report = Report{Violation: w.violation, Tally: w.tally, Trace: w.trace.String()}
	}()
	for _, act := range []func(){w.build, w.travel, w.storm, w.calm, w.endMissions, w.comeToRest, w.navigateOnceMore, w.exit} {
		if act(); w.violation != nil {
			break
		}
	}
	return report
}

// A Situation is something that the simulation exists to bring about.
type Situation string

// The situations.
const (
	MissionAccepted Situation = "navigation goals"
	GoalReceived    Situation = "goals that reached a server"
	GoalPreempted   Situation = "goals that preempted another"
	GoalStranded    Situation = "stranded goals"
	CancelTooEarly  Situation = "cancels of an unknown goal"
	OthersCancelled Situation = "goals of other clients cancelled by a Cancel node"
	PacketLost      Situation = "lost packets"
	ServerRestarted Situation = "server restarts"
	ServerCutOff    Situation = "partitions"
	ClockJumped     Situation = "clock jumps"
	CleanedUp       Situation = "cleanups"
	OverlapAsked    Situation = "overlaps of motion that the tree asked for"
	OverlapUnheard  Situation = "overlaps with a goal that was out of reach"

	CancelledByOther Situation = "goals cancelled by another client"
	RouteSucceeded   Situation = "routes that succeeded"
	TripPreempted    Situation = "preemptions in fair weather"
	OldWorkFailed    Situation = "failures of work for an older goal"
	DroveOn          Situation = "control cycles on an old path while planning"
	TripStopped      Situation = "trips stopped by another client"
	ControllerGone   Situation = "trips that lost their controller"
	ServerMissing    Situation = "goals whose server is missing"
	CalledItself     Situation = "trees that call their own navigator"
)

// A Tally counts situations.
type Tally map[Situation]int

// Add adds other's counts to t.
func (t Tally) Add(other Tally) {
	for situation, count := range other {
		t[situation] += count
	}
}

// A Violation is a broken invariant.
type Violation struct {
	Invariant Invariant
	Detail    string
}

func (v *Violation) String() string { return fmt.Sprintf("%s: %s", v.Invariant, v.Detail) }

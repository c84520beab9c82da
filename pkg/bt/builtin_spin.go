package bt

import (
	"reflect"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// spinRounds is how many rounds in a row an endless loop makes without waiting, before it is taken to be polling.
const spinRounds = 1000

// A spin keeps an endless loop from burning a core while it waits for the world to change.
//
// A retry of a failing condition never has to wait, so it would go round as fast as the processor allows. The engine
// cannot see inside a node, which may be counting its calls, so at first the loop does just that. After spinRounds
// it is polling, until the tree is reset. A round that neither waited nor changed the value of a key is then the last
// of its tick, and asks for no other: the loop looks again when the tree is next ticked, as a guard does.
type spin struct {
	rounds int  // in a row without waiting, up to spinRounds
	waited bool // in the present round
	writes []writtenKey
}

// A writtenKey is one that the loop's body writes, with its value after the last round.
type writtenKey struct {
	slot *slot
	last datum
}

// noteWait says that the body is running, and has not asked for a tick.
func (s *spin) noteWait() {
	s.waited = true
	s.interrupt()
}

// interrupt ends a series of rounds.
func (s *spin) interrupt() {
	if s.rounds < spinRounds {
		s.rounds = 0
	}
}

// idles is called after each round of the loop, and reports whether the next is to wait for another tick.
func (s *spin) idles(loop *Node) bool {
	switch {
	case s.waited:
		s.waited = false
		return false
	case s.rounds < spinRounds:
		if s.rounds++; s.rounds == spinRounds {
			s.writes = keysWrittenBelow(loop)
		}
		return false
	}
	idle := true
	for i := range s.writes {
		if w := &s.writes[i]; !w.last.equals(&w.slot.datum) {
			w.last.copyFrom(&w.slot.datum)
			idle = false
		}
	}
	return idle
}

func keysWrittenBelow(loop *Node) (keys []writtenKey) {
	for _, n := range loop.below() {
		n.plan.eachAccess(func(s *slot, access Access) {
			if access.Write {
				keys = append(keys, writtenKey{slot: s})
			}
		})
	}
	return keys
}

func (d *datum) equals(other *datum) bool {
	return d.Value == other.Value && (d.Kind() != script.KindOpaque || reflect.DeepEqual(d.box, other.box))
}

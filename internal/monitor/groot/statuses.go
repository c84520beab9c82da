package groot

import (
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

const (
	// idleAfter plus its last status is how an idle node is reported.
	idleAfter = 10

	// A transition is six bytes of microseconds, two of uid and one of status. Numbers are little-endian.
	transitionBytes = 9
	maxTransitions  = 1000
)

// statuses passes a tree's status changes from the loop to clients.
type statuses struct {
	mu          sync.Mutex
	byUID       []byte
	recording   bool
	since       time.Time
	transitions []byte
}

func (s *statuses) change(uid int, from, to bt.Status, clock bt.Clock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byUID[uid] = byte(to)
	if to == bt.Idle {
		s.byUID[uid] = idleAfter + byte(from)
	}
	if !s.recording {
		return
	}
	if len(s.transitions) == maxTransitions*transitionBytes {
		s.transitions = s.transitions[transitionBytes:]
	}
	const timeBits = 48
	micros := uint64(clock.Now().Sub(s.since).Microseconds()) % (1 << timeBits)
	s.transitions = append(binary.LittleEndian.AppendUint64(s.transitions, micros|uint64(uid)<<timeBits), byte(to))
}

// encode gives each node two bytes of uid and one of status.
func (s *statuses) encode(order []*bt.Node) []byte {
	s.mu.Lock()
	byUID := slices.Clone(s.byUID)
	s.mu.Unlock()
	out := make([]byte, 0, 3*len(order))
	for _, n := range order {
		out = append(binary.LittleEndian.AppendUint16(out, uint16(n.UID())), byUID[n.UID()])
	}
	return out
}

func (s *statuses) startRecording(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recording, s.since, s.transitions = true, now, nil
}

func (s *statuses) stopRecording() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recording = false
}

func (s *statuses) takeTransitions() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.transitions
	s.transitions = nil
	return taken
}

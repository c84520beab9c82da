package goalstate

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// remote is the truth about the goal on its server.
type remote uint8

const (
	absent remote = iota // not arrived, rejected, or forgotten in a restart
	running
	cancelling
	over
)

// A message on the network. Those below goalRequest are Events on their way to us.
type message uint8

const (
	goalRequest message = iota + message(CancelRefused) + 1
	resultRequest
	earlyCancel // sent while the goal was unacknowledged
	lateCancel
	messageKinds
)

// A world is one goal, its server, and the messages between them.
type world struct {
	State
	server     remote
	network    uint16 // a bit for each message in flight
	retryArmed bool
	cutOff     bool
	verdicts   int
	letGo      bool
}

func (w *world) send(m message)         { w.network |= 1 << m }
func (w *world) carries(m message) bool { return w.network&(1<<m) != 0 }
func (w *world) drop(m message)         { w.network &^= 1 << m }
func (w *world) serverIsBusy() bool     { return w.server == running || w.server == cancelling }

func (w *world) step(e Event) {
	effects := w.Step(e)
	if effects.Has(AskResult) {
		w.send(resultRequest)
	}
	if effects.Has(SendCancel) {
		cancel := lateCancel
		if w.Phase == Sent {
			cancel = earlyCancel
		}
		w.send(cancel)
	}
	if effects.Has(DeliverResult | FailRejected | FailUnacknowledged | FailLost) {
		w.verdicts++
	}
	w.retryArmed = w.retryArmed || effects.Has(ArmRetry)
	// The count matters only as a power of two or not, and as above patientRetries or not.
	// One value of each kind keeps the walk finite.
	w.retries = [...]uint{0, 3, 3, 3, 4, 5, 8, 8, 8, 8}[w.retries]
}

// deliver leaves the message in flight, so that it can come again at any later time.
func (w *world) deliver(m message) {
	switch {
	case m < goalRequest:
		w.step(Event(m))
	case m == goalRequest:
		w.drop(m)
		w.server = running
		w.send(message(Alive))
	case m == resultRequest && w.server == absent:
		w.send(message(Unknown))
	case m == resultRequest && w.server == over:
		w.send(message(Result))
	case m == resultRequest:
	case w.server == running:
		w.server = cancelling
		w.send(message(CancelAccepted))
	case w.server != absent:
		w.send(message(CancelRefused))
	case m == earlyCancel:
		w.send(message(CancelMissed))
	default:
		w.send(message(Unknown))
	}
}

func (w *world) finish() {
	if w.serverIsBusy() {
		w.server = over
		w.send(message(Stopped))
	}
}

func (w *world) fireRetry() {
	if w.retryArmed {
		w.retryArmed = false
		w.step(RetryDue)
	}
}

type move struct {
	name  string
	apply func(*world)
}

func when(possible func(*world) bool, apply func(*world)) func(*world) {
	return func(w *world) {
		if possible(w) {
			apply(w)
		}
	}
}

func moves() []move {
	all := []move{
		{"update", when(func(w *world) bool { return w.Phase != Sent }, func(w *world) { w.step(Replace) })},
		{"halt", func(w *world) { w.letGo = true; w.step(GiveUp) }},
		{"acknowledgement overdue", func(w *world) { w.step(AckOverdue) }},
		{"retry", (*world).fireRetry},
		{"server finishes", (*world).finish},
		{"server sends feedback", when((*world).serverIsBusy, func(w *world) { w.send(message(Alive)) })},
		{"server rejects", when(func(w *world) bool { return w.carries(goalRequest) },
			func(w *world) { w.drop(goalRequest); w.send(message(Rejected)) })},
		{"server refuses a cancel", when(func(w *world) bool { return w.server == running && w.carries(lateCancel) },
			func(w *world) { w.drop(lateCancel); w.send(message(CancelRefused)) })},
		{"server is cut off", func(w *world) { w.cutOff = true; w.step(ServerLeft) }},
		{"server returns", func(w *world) { w.cutOff = false; w.step(ServerBack) }},
		{"server restarts", func(w *world) { w.server, w.cutOff = absent, false; w.step(ServerBack) }},
	}
	for m := range messageKinds {
		all = append(all,
			move{fmt.Sprint("deliver ", m), when(func(w *world) bool { return w.carries(m) && !w.cutOff }, func(w *world) { w.deliver(m) })},
			move{fmt.Sprint("lose ", m), func(w *world) { w.drop(m) }})
	}
	return all
}

// settle ends the faults and lets time pass. The server stops only if it is told to.
func (w world) settle() world {
	if w.cutOff {
		w.cutOff = false
		w.step(ServerBack)
	}
	for range 6 {
		// A server keeps its latest status for its readers.
		if w.serverIsBusy() {
			w.send(message(Alive))
		} else if w.server == over {
			w.send(message(Stopped))
		}
		for m := range messageKinds {
			if w.carries(m) {
				w.deliver(m)
				w.drop(m)
			}
		}
		if w.server == cancelling {
			w.finish()
		}
		w.fireRetry()
	}
	return w
}

func (w world) violation() string {
	settled := w.settle()
	switch {
	case w.verdicts > 1:
		return "the holder was told twice"
	case w.Claim == Held && w.Phase == Ended && w.verdicts == 0:
		return "the holder was never told"
	case !w.MayBeRunning() && w.serverIsBusy():
		return "a running goal counts as stopped"
	case w.Claim != GivenUp && w.server == cancelling:
		return "a wanted goal was cancelled"
	case w.letGo && settled.serverIsBusy():
		return "the goal was orphaned"
	case w.verdicts > 0 && settled.serverIsBusy():
		return "the goal outlived its node"
	case settled.server == absent && settled.Claim == Held && settled.Phase == Live:
		return "the holder waits for a goal that its server has forgotten"
	case settled.server == over && settled.Phase != Ended:
		return "a goal that is over is still tracked"
	default:
		return ""
	}
}

// key packs a world into one word, which makes the walk several times faster.
func (w *world) key() uint64 {
	key := uint64(w.network)
	for _, small := range [...]uint64{uint64(w.Phase), uint64(w.Claim), uint64(w.retries), uint64(w.server), uint64(w.verdicts)} {
		key = key<<4 | small
	}
	for _, flag := range [...]bool{w.dormant, w.serverRestarted, w.Disowned(), w.retryArmed, w.cutOff, w.letGo} {
		if key <<= 1; flag {
			key |= 1
		}
	}
	return key
}

// TestEveryOrdering walks every state that the goal, its server and a network
// that loses, repeats and reorders messages can reach together.
func TestEveryOrdering(t *testing.T) {
	type visit struct {
		world
		from, by int // indices of a visit and a move
	}
	var next world
	next.send(goalRequest)
	visits, seen, all := []visit{{world: next}}, map[uint64]bool{next.key(): true}, moves()
	for i := 0; i < len(visits); i++ {
		w := visits[i].world
		if fault := w.violation(); fault != "" {
			var story []string
			for at := i; at != 0; at = visits[at].from {
				story = append(story, all[visits[at].by].name)
			}
			slices.Reverse(story)
			require.Failf(t, fault, "after %q", story)
		}
		for j, m := range all {
			next = w
			if m.apply(&next); next != w && !seen[next.key()] {
				seen[next.key()] = true
				visits = append(visits, visit{next, i, j})
			}
		}
	}
	t.Logf("%d states", len(visits))
	require.Greater(t, len(visits), 10_000, "the walk no longer reaches the interesting states")
}

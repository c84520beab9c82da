package runcheck

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A Trace is what a Monitor saw.
type Trace struct {
	Plan    []*bt.PlanNode
	Reached []Results // as Plan
	Faults  []Fault
	Points  []Point
	Sensors []*Sensor
	Steps   []Step // the first maxSteps, less the repeats of a success
	// Shape is the same for two runs whose nodes changed alike.
	Shape uint64
	// LongestLull is the longest time after which the tree still did something new.
	LongestLull time.Duration
	// Loop is the UID of the node that a tree which did not end was staying in.
	Loop int
	// MeantToLoop says that the tree did not end, and has a node or an attribute that is there for that.
	MeantToLoop bool
	// KeepsAsking says that it did not end, and kept asking a Sensor.
	KeepsAsking bool
}

// Results are the statuses that a node has had, other than Idle.
type Results uint8

// Has reports whether a status is among them.
func (r Results) Has(status bt.Status) bool { return r&(1<<status) != 0 }

// A Point is the first moment of its kind in a state of the tree: a call, or else any time while the state lasts.
//
// A state is the set of running nodes, together with all the statuses that each node has had so far. So the second
// replan is in the same state as the tenth, while a drive after a spin is in another than the drive before it.
type Point struct {
	At     time.Duration
	Server string // or the name of a mock; empty if it is not a call
	Number int    // of the call, from 1
	Sender int    // the UID of the node that sent a goal, or 0
	state  stateID
}

// A Step is the end of a node that calls a server.
type Step struct {
	UID    int
	Result bt.Status
}

const maxSteps = 400

// A Sensor is a condition whose answer comes from the world.
type Sensor struct {
	UID       int
	answers   []answer // each that differed from the one before
	lastAsked time.Duration
}

type answer struct {
	at    time.Duration
	holds bool
}

// AnswerAt returns what the condition said at a time or else first after it, and whether it was asked from then on.
func (s *Sensor) AnswerAt(at time.Duration) (holds, asked bool) {
	if len(s.answers) == 0 || s.lastAsked < at {
		return false, false
	}
	later := slices.IndexFunc(s.answers, func(a answer) bool { return a.at > at })
	if later < 0 {
		later = len(s.answers)
	}
	return s.answers[max(later-1, 0)].holds, true
}

func (s *Sensor) note(at time.Duration, status bt.Status) {
	s.lastAsked = at
	if holds := status == bt.Success; len(s.answers) == 0 || s.answers[len(s.answers)-1].holds != holds {
		s.answers = append(s.answers, answer{at, holds})
	}
}

type stateID struct {
	running uint64 // a hash of their UIDs
	news    int
}

type state struct {
	live, settled stateID // now, and after the last tick
	since         time.Duration
}

// novelty is about the last time that the tree did something for the first time, and what it has repeated since.
type novelty struct {
	at      time.Duration
	changes int
	failing *watched // the latest call that has failed
	halting *watched // and that was halted
	sensing bool     // a sensor has been asked, or a mock, whose outputs are made up
}

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (m *Monitor) noteChange(w *watched, from, to bt.Status) {
	uid := uint64(w.UID())
	m.Shape = mix(m.Shape + uid<<3 + uint64(to))
	m.novelty.changes++
	if from == bt.Running || to == bt.Running {
		m.state.live.running ^= mix(uid)
		w.movingOn = ""
	}
	if to == bt.Idle {
		if from == bt.Running && callsServer(w.Node) {
			m.novelty.halting = w
		}
		return
	}
	if !w.had.Has(to) {
		w.had |= 1 << to
		m.state.live.news++
		m.Stir()
	}
	if w.sensor != nil {
		w.sensor.note(m.config.Now(), to)
		m.novelty.sensing = true
	}
	m.novelty.sensing = m.novelty.sensing || w.mocked
	if to == bt.Failure && (callsServer(w.Node) || w.mocked && acts(w.Node)) {
		m.novelty.failing = w
	}
	if to.Completed() && callsServer(w.Node) {
		step := Step{w.UID(), to}
		if n := len(m.Steps); n == 0 || n < maxSteps && (to == bt.Failure || m.Steps[n-1] != step) {
			m.Steps = append(m.Steps, step)
		}
	}
}

// Stir says that something new has happened.
func (m *Monitor) Stir() {
	now := m.config.Now()
	m.LongestLull = max(m.LongestLull, now-m.novelty.at)
	m.novelty = novelty{at: now}
}

// Lull returns for how long, and for how many changes of status, the tree has done nothing new.
func (m *Monitor) Lull() (lasted time.Duration, changes int) {
	return m.config.Now() - m.novelty.at, m.novelty.changes
}

// Ticked follows each tick.
func (m *Monitor) Ticked() {
	for _, s := range m.Sensors {
		if status := m.nodes[s.UID].Status(); status != bt.Idle { // a parent that does not reset it asks it unseen
			s.note(m.config.Now(), status)
			m.novelty.sensing = true
		}
	}
	if m.state.live != m.state.settled {
		m.closeState()
	}
}

// closeState makes a Point of the state that has just ended, if that lasted, at a round time early in it.
func (m *Monitor) closeState() {
	from, to := m.state.since, m.config.Now()
	for unit := 100 * time.Millisecond; unit >= time.Millisecond && m.state.settled.running != 0; unit /= 10 {
		if at := min((from+to)/2, from+time.Second/2).Round(unit); from < at && at < to {
			m.addPoint(Point{At: at, state: m.state.settled})
			break
		}
	}
	m.state.settled, m.state.since = m.state.live, to
}

// Called notes a call that a server, or a mock, is about to answer.
func (m *Monitor) Called(server string, number int) {
	p := Point{At: m.config.Now(), Server: server, Number: number, state: m.state.live}
	if sender := m.senders["/"+server]; sender != nil {
		p.Sender = sender.UID()
	}
	m.addPoint(p)
}

func (m *Monitor) addPoint(p Point) {
	if kind := (Point{Server: p.Server, Sender: p.Sender, state: p.state}); !m.known[kind] {
		m.known[kind] = true
		// A state is noted when it ends, after the calls that were made in it.
		i := len(m.Points)
		for i > 0 && m.Points[i-1].At > p.At {
			i--
		}
		m.Points = slices.Insert(m.Points, i, p)
	}
}

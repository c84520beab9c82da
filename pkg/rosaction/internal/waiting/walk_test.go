package waiting

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/rosaction/internal/goalstate"
)

// The walk in goalstate covers one goal on a network that loses, repeats and reorders messages. This one has two
// goals and two servers, the first a controller. A server hears and answers at once, unless it is out of reach.

// truth is what a goal does on its server.
type truth uint8

const (
	unsent   truth = iota
	underWay       // on the network
	nowhere        // lost there, or in a restart
	driving        // this and the next move the robot
	braking        // for as long as it likes
	stranded       // accepted, but never to run
	strandedCancelled
	over
)

// A drive is a goal, and what a judge who sees everything knows of it.
type drive struct {
	Goal
	to       int
	truth    truth
	heardOf  bool // word of it has reached us
	timeIsUp bool // it was given up more than the stop timeout ago
}

// A site is a server, and the truth about it.
type site struct {
	Server
	outOfReach  bool // dead or cut off
	dropped     bool // discovery has none of its endpoints
	shownAbsent bool // by discovery, or by an overdue goal, since it last answered
}

// A world is a value, so its goals point to their servers only within a move.
type world struct {
	sites  [2]site
	drives [2]drive
	fault  string
}

func (w *world) goals(yield func(*Goal) bool) {
	for i := range w.drives {
		if d := &w.drives[i]; d.truth != unsent {
			g := d.Goal
			if g.Server = &w.sites[d.to].Server; !yield(&g) {
				return
			}
		}
	}
}

func (w *world) obstacle(to int) Reason {
	reason, _ := Obstacle(&w.sites[to].Server, true, w.goals, &w.sites[0].Server)
	return reason
}

func (d *drive) moves() bool { return d.truth == driving || d.truth == braking }

// step carries out the effects of an event.
func (w *world) step(d *drive, e goalstate.Event) {
	effects := d.Step(e)
	if w.sites[d.to].outOfReach {
		return
	}
	if effects.Has(goalstate.SendCancel) {
		w.cancel(d)
	}
	if effects.Has(goalstate.AskResult) && d.truth == nowhere {
		d.Step(goalstate.Unknown)
	}
}

func (w *world) cancel(d *drive) {
	switch d.truth {
	case driving:
		d.truth = braking
	case stranded:
		d.truth = strandedCancelled
	case underWay, nowhere:
		if d.Phase == goalstate.Sent {
			d.Step(goalstate.CancelMissed)
		}
	default:
	}
}

// report delivers the goal's status.
func (w *world) report(d *drive) {
	if w.sites[d.to].outOfReach || d.truth <= nowhere {
		return
	}
	if d.heardOf = true; d.truth == over {
		w.step(d, goalstate.Stopped)
		return
	}
	if d.truth == braking || d.truth == strandedCancelled {
		d.Facts |= Cancelling
	}
	if d.moves() { // a controller gives feedback with every step
		d.Facts |= GaveFeedback
	}
	w.step(d, goalstate.Alive)
}

func (w *world) apply(at int, effects Effects) {
	for i := range w.drives {
		if d := &w.drives[i]; d.to == at && d.truth != unsent && effects&Left != 0 {
			w.step(d, goalstate.ServerLeft)
		} else if d.to == at && d.truth != unsent && effects&Returned != 0 {
			w.step(d, goalstate.ServerBack)
		}
	}
}

func (w *world) discover(at, known int) {
	s := &w.sites[at]
	s.dropped, s.shownAbsent = known == 0, true
	w.apply(at, s.Discovered(known, 2))
}

func (w *world) answer(at int) {
	if s := &w.sites[at]; !s.outOfReach && s.Presence == Unproven {
		s.shownAbsent = false
		w.apply(at, s.Answered())
	}
}

// send is where the safety rules are judged.
func (w *world) send(d *drive) {
	if d.truth != unsent || w.obstacle(d.to) != None {
		return
	}
	for i := range w.drives {
		other := &w.drives[i]
		if other.Claim != goalstate.GivenUp || w.sites[other.to].dropped {
			continue
		}
		if other.moves() && other.to != d.to && (other.heardOf || !other.timeIsUp) {
			w.fault = "a motion starts while another brakes"
		} else if other.moves() && other.heardOf && !other.timeIsUp {
			w.fault = "a goal is replaced before it has had its time to stop"
		}
	}
	if w.sites[0].shownAbsent || w.sites[d.to].shownAbsent {
		w.fault = "a motion starts while its server or the controller is gone"
	}
	d.truth = underWay
}

// arrive starts a goal, or strands it. Either way it replaces the one before.
func (w *world) arrive(d *drive, as truth) {
	if d.truth != underWay || w.sites[d.to].outOfReach {
		return
	}
	for i := range w.drives {
		if other := &w.drives[i]; other.to == d.to && other.truth > nowhere {
			other.truth = over
		}
	}
	if d.truth = as; as == stranded {
		d.Facts |= Raced
	}
}

func (w *world) passStopTimeout(d *drive) {
	if s := &w.sites[d.to]; d.Claim == goalstate.GivenUp && d.Phase != goalstate.Ended && !d.timeIsUp {
		d.timeIsUp, d.Facts, s.shownAbsent = true, d.Facts|Overdue, true
		w.apply(d.to, s.Suspect())
	}
}

func (w *world) restart(at int) {
	for i := range w.drives {
		if d := &w.drives[i]; d.to == at && d.truth != unsent {
			d.truth = nowhere
		}
	}
	w.sites[at].outOfReach = false
	w.discover(at, 2)
}

func (d *drive) change(from, to truth) {
	if d.truth == from {
		d.truth = to
	}
}

type move struct {
	name  string
	apply func(*world)
}

func moves() (all []move) {
	for i := range 2 {
		ofGoal := func(name string, apply func(*world, *drive)) {
			all = append(all, move{fmt.Sprintf("goal %d %s", i, name), func(w *world) {
				if d := &w.drives[i]; d.truth != unsent || name == "is sent" {
					apply(w, d)
				}
			}})
		}
		ofGoal("is sent", (*world).send)
		ofGoal("is lost", func(_ *world, d *drive) { d.change(underWay, nowhere) })
		ofGoal("starts", func(w *world, d *drive) { w.arrive(d, driving) })
		ofGoal("is stranded", func(w *world, d *drive) { w.arrive(d, stranded) })
		ofGoal("races with an end", func(_ *world, d *drive) { d.Facts |= Raced })
		ofGoal("ends", func(_ *world, d *drive) { d.change(driving, over); d.change(braking, over) })
		ofGoal("is reported", (*world).report)
		ofGoal("is given up", func(w *world, d *drive) { w.step(d, goalstate.GiveUp) })
		ofGoal("is overdue", (*world).passStopTimeout)

		ofServer := func(name string, apply func(*world)) {
			all = append(all, move{fmt.Sprintf("server %d %s", i, name), apply})
		}
		ofServer("is out of reach", func(w *world) { w.sites[i].outOfReach = true })
		ofServer("is in reach", func(w *world) { w.sites[i].outOfReach = false })
		ofServer("restarts", func(w *world) { w.restart(i) })
		ofServer("answers", func(w *world) { w.answer(i) })
		for known := range 3 {
			ofServer(fmt.Sprintf("shows %d of 2 endpoints", known), func(w *world) { w.discover(i, known) })
		}
	}
	return all
}

// stuck ends the faults, halts the tree and lets time pass. Then a motion must be able to start on either server.
func (w world) stuck() bool {
	for at := range w.sites {
		w.sites[at].outOfReach = false
		w.discover(at, 2)
	}
	for range 3 {
		for i := range w.drives {
			if d := &w.drives[i]; d.truth != unsent {
				w.answer(d.to)
				w.step(d, goalstate.GiveUp)
				d.change(underWay, nowhere)
				d.change(braking, over)
				w.report(d)
				w.passStopTimeout(d)
			}
		}
		w.answer(0)
		w.answer(1)
	}
	return w.obstacle(0) != None || w.obstacle(1) != None
}

// TestEveryStateOfTwoGoalsOnTwoServers checks that no motion starts too early, and that none is held up for ever.
func TestEveryStateOfTwoGoalsOnTwoServers(t *testing.T) {
	type visit struct {
		world
		from, by int // indices of a visit and a move
	}
	all, states := moves(), 0
	for _, servers := range [][2]int{{0, 0}, {0, 1}} {
		var start world
		for i := range 2 {
			start.sites[i] = site{Server: Server{Name: fmt.Sprint(i), GivesFeedback: true}, dropped: true, shownAbsent: true}
			start.drives[i] = drive{Goal: Goal{Moves: true}, to: servers[i]}
		}
		visits, seen := []visit{{world: start}}, map[uint64]bool{start.key(): true}
		next := new(world)
		for i := 0; i < len(visits); i++ {
			w := visits[i].world
			if w.fault == "" && w.stuck() {
				w.fault = "motion is held up after the faults have ended"
			}
			if w.fault != "" {
				var story []string
				for at := i; at != 0; at = visits[at].from {
					story = append(story, all[visits[at].by].name)
				}
				slices.Reverse(story)
				require.Failf(t, w.fault, "with the goals for servers %v, after %q", servers, story)
			}
			for j, m := range all {
				*next = w
				if m.apply(next); !seen[next.key()] {
					seen[next.key()] = true
					visits = append(visits, visit{*next, i, j})
				}
			}
		}
		states += len(visits)
	}
	t.Logf("%d states", states)
	require.Greater(t, states, 100_000, "the walk no longer reaches the interesting states")
}

// key packs what can still matter of a world into one word.
func (w *world) key() (key uint64) {
	add := func(value uint8, bits int) { key = key<<bits | uint64(value) }
	flags := func(all ...bool) {
		for _, flag := range all {
			if key <<= 1; flag {
				key |= 1
			}
		}
	}
	for i := range 2 {
		s, d := &w.sites[i], w.drives[i]
		if d.Phase == goalstate.Ended {
			d = drive{truth: d.truth, Goal: Goal{State: goalstate.State{Phase: d.Phase}}}
		} else if d.Facts&GaveFeedback != 0 {
			d.Facts &^= Raced | Cancelling
		}
		if w.drives[1].to == 0 {
			s = &w.sites[0] // the other server plays no part
		}
		add(uint8(s.Presence), 2)
		add(uint8(d.Phase), 2)
		add(uint8(d.Claim), 2)
		add(uint8(d.Facts), 4)
		add(uint8(d.truth), 3)
		missed := d.State
		missed.Step(goalstate.CancelMissed)
		flags(s.outOfReach, s.dropped, s.shownAbsent, d.heardOf, d.timeIsUp, d.Disowned(), missed.Disowned(), w.fault != "")
	}
	return key
}

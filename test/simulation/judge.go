package simulation

import (
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// An Invariant is something that holds in every run. That no goroutine leaks is left to the tests.
type Invariant string

// The invariants.
const (
	OneResult    Invariant = "every accepted goal gets exactly one result"
	NoOrphan     Invariant = "once faults stop, no goal of ours stays live"
	OneMover     Invariant = "two motion goals never run at once, unless the tree asks for it"
	OwnGoalsOnly Invariant = "only a Cancel node cancels another client's goal"
	BoundedTick  Invariant = "no tick blocks past its bound"
	StoppedFirst Invariant = "a result waits for the robot to stop"
	Recovers     Invariant = "once faults stop, the navigator works"
	NoLeak       Invariant = "no endpoint outlives cleanup"
	NoPanic      Invariant = "nothing panics"

	Arrived       Invariant = "success means that the robot was driven to that goal"
	NotFailed     Invariant = "work for an older goal does not fail the new one"
	Dropped       Invariant = "work for an older goal is dropped at once"
	DrivesOn      Invariant = "a drive goes on while its replacement is planned"
	NotRepeated   Invariant = "a step before the first read of the goal runs once"
	Yields        Invariant = "another client's cancel of a motion ends the run"
	NoBlindMotion Invariant = "nothing spins or backs up while the controller is gone"
	Resumes       Invariant = "a tree that replans arrives if the controller returns in time"
	NoQueue       Invariant = "goals whose server is missing do not delay a good one"
	NoSelfLoop    Invariant = "a tree cannot preempt itself for ever"
)

// An origin says which node sent a goal, and when. It is all that the judge takes the navigator's word for.
type origin struct {
	node *bt.Node
	step string // the node's name
	sent time.Time
}

// A cancelRequest is one of the operator's that the network will deliver.
type cancelRequest struct {
	action  string
	mission rosidl.GoalID // zero for all
	arrives time.Time
}

// A judge holds the navigator to the invariants.
type judge struct {
	w         *world
	origins   map[rosidl.GoalID]*origin
	nodesSeen map[string]bool // the IDs in every tree that has run
	overlaps  map[[2]*goal]bool

	running   runner.Run
	cancels   []cancelRequest // since the navigator was configured
	lastTick  time.Time
	tickBound time.Duration
	stopWatch func()
}

func newJudge(w *world) *judge {
	return &judge{w: w, origins: map[rosidl.GoalID]*origin{}, nodesSeen: map[string]bool{}, overlaps: map[[2]*goal]bool{}}
}

func (j *judge) watch(host navigator.Host) (runner.Watcher, error) {
	j.stopWatch = host.Env.WatchGoals(func(e rosaction.GoalEvent) {
		if e.Stage == rosaction.GoalSent {
			j.origins[e.ID] = &origin{node: e.Node, step: e.Node.Name(), sent: j.w.loop.Now()}
		}
		if j.w.tracing {
			j.w.note("navigator: goal %x for %s: %s", e.ID[:2], e.Server, e.Stage)
		}
	})
	return j, nil
}

// Close is called at cleanup.
func (j *judge) Close() error {
	j.stopWatch()
	j.cancels = nil // they were sent to endpoints that are gone
	return nil
}

// RunStarted implements runner.Watcher.
func (j *judge) RunStarted(run runner.Run) {
	j.running, j.lastTick, j.tickBound = run, j.w.loop.Now(), j.mayBlock(run.Tree.Root())
	for _, n := range run.Tree.Nodes() {
		j.nodesSeen[n.ID()] = true
	}
}

// mayBlock is how long one tick of n may wait for replies.
func (j *judge) mayBlock(n *bt.Node) (bound time.Duration) {
	const longestServerTimeout, mostAttempts = time.Second, 7
	for _, child := range n.Children() {
		bound += j.mayBlock(child)
	}
	switch id := n.ID(); {
	case id == "IsPathValid", id == "ValidatePath", strings.HasPrefix(id, "Cancel"):
		return longestServerTimeout
	case id == "ClearEntireCostmap":
		return j.w.period / 2
	case id == "RecoveryNode", id == "RetryUntilSuccessful":
		return mostAttempts * bound
	default:
		return bound
	}
}

// Ticked implements runner.Watcher.
func (j *judge) Ticked() {
	now := j.w.loop.Now()
	if gap := now.Sub(j.lastTick); gap > j.w.period+j.tickBound {
		j.w.violate(BoundedTick, "%v passed between two ticks of a tree that may wait %v", gap, j.tickBound)
	}
	m := j.w.operator.find(j.running.GoalID)
	for _, c := range j.cancels {
		named := m != nil && c.action == j.running.Navigator && (c.mission == m.id || c.mission == rosidl.GoalID{})
		if named && c.arrives.After(m.accepted) && now.After(c.arrives) {
			j.w.violate(BoundedTick, "%v was still ticked %v after its cancel arrived", m, now.Sub(c.arrives))
		}
	}
	j.lastTick = now
}

// RunEnded implements runner.Watcher.
func (j *judge) RunEnded(runner.Outcome) {}

// listed takes a mission's entry on the navigator's status topic.
func (j *judge) listed(m *mission, status int8) {
	switch {
	case status == m.status:
		return
	case m.status >= succeeded:
		j.w.violate(OneResult, "%v was %s, and is now %s", m, statusName(m.status), statusName(status))
	}
	j.w.note("witness: %v is %s", m, statusName(status))
	if m.status = status; status >= succeeded {
		m.ended = j.w.loop.Now()
		j.w.trip.ended(m)
	}
	j.checkAgreement(m)
}

// answered takes a mission's result.
func (j *judge) answered(m *mission, status int8) {
	if status < succeeded {
		j.w.violate(OneResult, "the result of %v is %s", m, statusName(status))
	}
	m.result = status
	j.checkAgreement(m)
	if status == succeeded {
		j.checkArrival(m)
	}
	for _, s := range j.w.servers {
		g := s.mover()
		if g == nil || m.hadCompany || g.origin.sent.Before(m.accepted) || j.outOfReach(g) {
			continue
		}
		if waited := j.w.loop.Now().Sub(j.lastTick); status == succeeded || waited < stopTimeout {
			j.w.violate(StoppedFirst, "%v is %s %v after its last tick, while %v runs on %v", m, statusName(status), waited, g, s)
		}
	}
}

// checkArrival is for a mission that succeeded. Only a route promises to go anywhere.
func (j *judge) checkArrival(m *mission) {
	choice, destinations := treeChoice{toPose, ""}, j.w.operator.clicks
	if m.request != nil {
		choice, destinations = m.request.treeChoice, []float64{m.request.destination}
	}
	if !j.w.routes[choice] || len(destinations) == 0 {
		return
	}
	j.w.tally[RouteSucceeded]++
	if !slices.ContainsFunc(j.w.robot.deeds, func(d deed) bool { return slices.Contains(destinations, d.to) }) {
		j.w.violate(Arrived, "%v succeeded, but the robot never came to x=%v", m, destinations)
	}
}

func (j *judge) checkAgreement(m *mission) {
	if !m.open() && m.status != m.result {
		j.w.violate(OneResult, "%v is listed as %s, but its result is %s", m, statusName(m.status), statusName(m.result))
	}
}

// cancelled is told of each goal whose cancel a server accepts.
func (j *judge) cancelled(s *server, g *goal) {
	switch {
	case g.ours():
		j.w.trip.cancelled(s, g)
	case j.nodesSeen[s.cancelNode]:
		j.w.tally[OthersCancelled]++
	default:
		j.w.violate(OwnGoalsOnly, "%v was cancelled on %v", g, s)
	}
}

// moving is told each time that a server drives the robot a little further.
func (j *judge) moving(s *server) {
	g := s.mover()
	if g == nil {
		return
	}
	j.w.trip.moving(s, g)
	for _, rival := range j.w.servers {
		other := rival.mover()
		if other == nil || other == g || j.overlaps[[2]*goal{g, other}] {
			continue
		}
		j.overlaps[[2]*goal{g, other}], j.overlaps[[2]*goal{other, g}] = true, true
		older := g
		if other.origin.sent.Before(g.origin.sent) {
			older = other
		}
		switch {
		case sideBySide(g.origin.node, other.origin.node):
			j.w.tally[OverlapAsked]++
		case j.outOfReach(older):
			j.w.tally[OverlapUnheard]++
		default:
			j.w.violate(OneMover, "%v runs on %v while %v runs on %v", g, s, other, rival)
		}
	}
}

// outOfReach reports whether the navigator could not know that g was running: it saw g's
// server leave, or no word of g reached it in all the time that it waits.
func (j *judge) outOfReach(g *goal) bool {
	heard := g.heardAt
	if heard.IsZero() {
		heard = j.w.loop.Now()
	}
	return g.lostFrom || heard.Sub(g.origin.sent) >= stopTimeout
}

// sideBySide reports whether the nearest node above both a and b runs its children at the same time.
func sideBySide(a, b *bt.Node) bool {
	for above := a; above != nil; above = above.Parent() {
		for n := b; n != nil; n = n.Parent() {
			if n == above {
				return n.ID() == "Parallel" || n.ID() == "PipelineSequence"
			}
		}
	}
	return false
}

// orphan returns a goal of ours that is live, if there is one. A goal that its server has
// stranded never runs and no client can end it, so it need only have been cancelled.
func (j *judge) orphan() (*server, *goal) {
	for _, s := range j.w.servers {
		if s.activity == idle && s.pending == nil {
			continue
		}
		for _, g := range s.goals {
			if g.ours() && g.active() && (!g.stranded || g.status != canceling) {
				return s, g
			}
		}
	}
	return nil, nil
}

func (j *judge) transitioned(t lifecycle.Transition) {
	if t == lifecycle.Cleanup {
		j.w.tally[CleanedUp]++
	}
}

// released is called when the navigator has stopped, and its node is yet to be closed.
func (j *judge) released() {
	left := slices.DeleteFunc(j.w.graph.Endpoints(), func(e inproc.Endpoint) bool {
		looksForRivals := e.Name == "/navigate_to_pose/_action/navigator" || e.Role == inproc.Client && e.Name == "/navigate_to_pose"+getResultSuffix
		lastsWithNode := strings.HasPrefix(e.Name, "/"+navigatorName+"/") || slices.Contains([]string{"/clock", "/bond", "/diagnostics"}, e.Name)
		return e.Node != "/"+navigatorName || looksForRivals || lastsWithNode
	})
	if len(left) > 0 {
		j.w.violate(NoLeak, "%v", left)
	}
}

package trace

import (
	"encoding/hex"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

const (
	// journalLimit holds minutes of a Nav2 tree.
	journalLimit = 4 << 20
	// samplePeriod spaces the looks at the blackboard, which cost more than a tick does.
	samplePeriod = 100 * time.Millisecond
)

// A Tap is the runner.Watcher that writes a Journal for each run.
type Tap struct {
	clock   bt.Clock
	publish func(*Journal)
	unwatch func()

	tree      *bt.Tree
	outline   Tree
	unobserve func()

	journal     *Journal // nil once the run and its goals have ended
	started     time.Time
	ended       bool
	changes     []Change // since the last event
	halted      []int    // leaves, since the last tick
	cut         []int    // leaves that the last tick halted
	live        []Goal
	blackboards sampler
	sampled     time.Time
}

// NewTap returns a Tap that hands each run's Journal to publish, which must not block.
func NewTap(clock bt.Clock, env *rosaction.Env, publish func(*Journal)) *Tap {
	t := &Tap{clock: clock, publish: publish}
	t.unwatch = env.WatchGoals(t.goalAdvanced)
	return t
}

// RunStarted implements runner.Watcher.
func (t *Tap) RunStarted(run runner.Run) {
	t.closeJournal()
	if run.Tree != t.tree {
		t.tree, t.outline = run.Tree, Outline(run.Tree)
		for i := range t.live {
			t.live[i].Node = 0
		}
	}
	t.started, t.sampled, t.ended = t.clock.Now(), time.Time{}, false
	t.blackboards = newSampler(run.Tree)
	about := Run{Started: t.started.UTC(), Navigator: run.Navigator, Goal: run.Goal, Tree: t.outline}
	if run.GoalID != [16]byte{} {
		about.GoalID = hex.EncodeToString(run.GoalID[:])
	}
	t.journal = NewJournal(about, journalLimit)
	t.inherit()
	t.unobserve = run.Tree.Observe(t.changed)
	t.publish(t.journal)
}

// inherit notes the nodes and goals that the previous run left running.
func (t *Tap) inherit() {
	snapshot := Snapshot{Goals: slices.Clone(t.live)}
	for _, n := range t.tree.Nodes() {
		if status := Status(n.Status().String()); status != Idle {
			snapshot.Nodes = append(snapshot.Nodes, NodeState{Node: n.UID(), Status: status, Last: status})
		}
	}
	if len(snapshot.Goals)+len(snapshot.Nodes) > 0 {
		t.journal.Append(Event{Snapshot: &snapshot})
	}
}

func (t *Tap) changed(n *bt.Node, from, to bt.Status) {
	change := Change{Node: n.UID(), To: Status(to.String())}
	if to == bt.Failure {
		change.Reason = reasonText(n.Reason())
	}
	t.changes = append(t.changes, change)
	if from == bt.Running && to == bt.Idle && len(n.Children()) == 0 {
		t.halted = append(t.halted, n.UID())
	}
}

// Ticked implements runner.Watcher.
func (t *Tap) Ticked() {
	t.cut, t.halted = t.halted, t.cut[:0]
	var writes []Write
	if now := t.clock.Now(); now.Sub(t.sampled) >= samplePeriod {
		t.journal.micros.Store(now.Sub(t.started).Microseconds())
		t.sampled, writes = now, t.blackboards.sample()
	}
	if len(t.changes)+len(writes) > 0 {
		t.append(Event{Writes: writes})
	}
}

// RunEnded implements runner.Watcher.
func (t *Tap) RunEnded(outcome runner.Outcome) {
	t.unobserve()
	end := &End{Verdict: outcome.Verdict.String(), Reason: reasonText(outcome.Reason), Running: slices.Clone(t.halted)}
	if outcome.Verdict == runner.Failed { // as by a timeout or a guard, which halts them within the tick
		end.Running = append(end.Running, t.cut...)
	}
	if outcome.Node != nil {
		end.Node = outcome.Node.UID()
	}
	for _, n := range t.tree.Nodes() {
		if n.Status() == bt.Running && len(n.Children()) == 0 { // a preemption halts nothing
			end.Running = append(end.Running, n.UID())
		}
	}
	end.Running = slices.Compact(slices.Sorted(slices.Values(end.Running)))
	t.append(Event{Writes: t.blackboards.sample(), End: end})
	t.ended, t.halted = true, t.halted[:0]
	t.closeIfSettled()
}

func (t *Tap) goalAdvanced(event rosaction.GoalEvent) {
	goal := Goal{ID: hex.EncodeToString(event.ID[:]), Stage: string(event.Stage), Final: event.Stage.Final(), Server: event.Server}
	if t.tree != nil && event.Node != nil {
		if nodes, uid := t.tree.Nodes(), event.Node.UID(); uid <= len(nodes) && nodes[uid-1] == event.Node {
			goal.Node = uid
		}
	}
	switch i := slices.IndexFunc(t.live, func(g Goal) bool { return g.ID == goal.ID }); {
	case event.Stage == rosaction.GoalSent:
		goal.Request = summarizeFields(event.Goal)
		t.live = append(t.live, goal)
	case i < 0:
	case goal.Final:
		t.live = slices.Delete(t.live, i, i+1)
	default:
		t.live[i].Stage = goal.Stage
	}
	if t.journal != nil {
		t.append(Event{Goals: []Goal{goal}})
		t.closeIfSettled()
	}
}

func (t *Tap) append(e Event) {
	e.Micros = t.clock.Now().Sub(t.started).Microseconds()
	if len(t.changes) > 0 {
		e.Changes, t.changes = slices.Clone(t.changes), t.changes[:0]
	}
	t.journal.Append(e)
}

// closeIfSettled waits for the goals that the run gave up: whether the robot stopped is part of the account.
func (t *Tap) closeIfSettled() {
	if t.ended && len(t.live) == 0 {
		t.closeJournal()
	}
}

func (t *Tap) closeJournal() {
	if t.journal != nil {
		t.journal.Close()
		t.journal = nil
	}
}

// Close ends the last Journal.
func (t *Tap) Close() error {
	t.unwatch()
	t.closeJournal()
	return nil
}

package trace

import (
	"encoding/hex"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

const (
	// journalLimit holds about a quarter of an hour of driving.
	journalLimit = 4 << 20
	// glancePeriod spaces the looks at the blackboard and the robot while ticks bring no news.
	glancePeriod = 100 * time.Millisecond
)

// TapConfig describes a Tap.
type TapConfig struct {
	Loop     *loop.Loop
	Env      *rosaction.Env
	World    World // may be nil
	Missions bool
	// Publish gets each run's Journal, and must not block.
	Publish func(*Journal)
}

// A Tap is the runner.Watcher that writes a Journal for each run.
type Tap struct {
	config  TapConfig
	unwatch [2]func()
	glances *loop.Timer
	paused  bool
	live    []Goal // the goals that have not ended, whichever run sent them

	tree      *bt.Tree
	outline   Tree
	unobserve func()

	journal     *Journal // nil once the run and its goals have ended
	started     time.Time
	ended       bool
	tick        tickLog
	goals       []Goal  // steps that came in the middle of a tick
	atFailure   []Write // what had changed when an action failed in this tick
	latest      int64   // the time of the last event
	repeats     repeater
	blackboards sampler
	tracker     tracker
}

// NewTap returns a Tap, which the caller closes.
func NewTap(config TapConfig) *Tap {
	t := &Tap{config: config}
	t.glances = config.Loop.NewTask(t.glance)
	t.unwatch = [2]func(){config.Env.WatchGoals(t.goalAdvanced), config.Env.WatchTraffic(t.sent)}
	return t
}

func (t *Tap) describe(run runner.Run) Run {
	about := Run{Started: t.config.Loop.Now().UTC(), Navigator: run.Navigator, Goal: run.Goal, Mission: t.config.Missions}
	if run.GoalID != [16]byte{} {
		about.GoalID = hex.EncodeToString(run.GoalID[:])
	}
	return about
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
	t.started, t.latest, t.ended = t.config.Loop.Now(), 0, false
	t.tick, t.repeats = newTickLog(run.Tree), repeater{}
	t.blackboards, t.tracker = newSampler(run.Tree), newTracker(t.config.World)
	about := t.describe(run)
	about.Tree = t.outline
	t.journal = NewJournal(about, journalLimit)
	t.inherit()
	t.tracker.look(t.started, true)
	t.unobserve = run.Tree.Observe(t.changed)
	t.glances.Reset(glancePeriod)
	t.config.Publish(t.journal)
}

// inherit notes the nodes and goals that the previous run left running, and a pause.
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
	if t.paused {
		t.journal.Append(Event{Paused: new(true)})
	}
}

// GoalRefused implements runner.RefusalWatcher.
func (t *Tap) GoalRefused(run runner.Run, outcome runner.Outcome) {
	end := &End{Verdict: outcome.Verdict.String(), Reason: reasonText(outcome.Reason)}
	if outcome.Verdict == runner.Aborted {
		end.Verdict = Refused
	}
	event := Event{End: end}
	if t.config.World != nil { // without the map, which a client that keeps asking would fill the folder with
		event.Robot = t.config.World.Look().Robot
	}
	journal := NewJournal(t.describe(run), journalLimit)
	journal.Append(event)
	journal.Close()
	t.config.Publish(journal)
}

// Paused implements runner.PauseWatcher.
func (t *Tap) Paused(paused bool) {
	t.paused = paused
	if t.journal != nil && !t.ended {
		t.append(Event{Paused: &paused})
	}
}

// changed samples as an action fails, since a retry in the same tick clears its error code again.
func (t *Tap) changed(n *bt.Node, from, to bt.Status) {
	t.tick.changed(n, from, to)
	if from == bt.Running && to == bt.Failure && len(n.Children()) == 0 {
		t.atFailure = append(t.atFailure, t.blackboards.sample()...)
	}
}

// Ticked implements runner.Watcher.
func (t *Tap) Ticked() {
	t.tell()
	t.tick.next()
}

// tell reports what has happened since it was last called. News comes with the blackboard as it then was.
func (t *Tap) tell() {
	if len(t.tick.Changes)+len(t.tick.Traffic) == 0 {
		return
	}
	now := t.micros() // for the tick and its writes alike
	event, canWait := t.repeats.note(t.tick.Pattern, now)
	t.tick.clear()
	var overwritten []Write
	if !canWait || len(t.atFailure) > 0 {
		event.Writes, overwritten = t.sample()
	}
	if !canWait || len(event.Writes)+len(t.goals) > 0 {
		t.appendAt(now, event)
	}
	if len(overwritten) > 0 {
		t.latest++ // so that the failure has a moment of its own
		t.append(Event{Writes: overwritten})
	}
}

// sample returns what has changed on the blackboard, and apart from that, what has changed again since an action failed.
func (t *Tap) sample() (writes, overwritten []Write) {
	atFailure := t.atFailure
	writes, t.atFailure = atFailure, nil
	for _, write := range t.blackboards.sample() {
		if slices.ContainsFunc(atFailure, func(w Write) bool { return w.Entry == write.Entry }) {
			overwritten = append(overwritten, write)
		} else {
			writes = append(writes, write)
		}
	}
	return writes, overwritten
}

// glance has a timer of its own, since a tree may be ticked slowly or be paused.
func (t *Tap) glance() {
	t.glances.Reset(glancePeriod)
	t.tell()
	now := t.config.Loop.Now()
	t.journal.micros.Store(t.micros())
	t.tracker.look(now, false)
	if writes := t.blackboards.glance(now); len(writes) > 0 || !t.tracker.news.empty() || t.repeats.overdue(t.micros()) {
		t.append(Event{Writes: writes})
	}
}

// RunEnded implements runner.Watcher.
func (t *Tap) RunEnded(outcome runner.Outcome) {
	t.unobserve()
	t.glances.Stop()
	t.tracker.look(t.config.Loop.Now(), true)
	t.append(Event{Changes: slices.Concat(t.tick.Changes), Traffic: slices.Concat(t.tick.Traffic), Writes: slices.Concat(t.sample()), End: t.tick.end(outcome)})
	t.ended, t.tick = true, tickLog{}
	t.closeIfSettled()
}

func (t *Tap) sent(message ros.Traffic) {
	if t.journal == nil {
		return
	}
	traffic := Traffic{Kind: string(message.Kind), Name: message.Name, Fields: summarizeFields(fieldsOf(message.Message, t.config.Env.Distro()))}
	if t.ended {
		t.append(Event{Traffic: []Traffic{traffic}})
	} else {
		t.tick.Traffic = append(t.tick.Traffic, traffic)
	}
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
		request := fieldsOf(event.Goal, t.config.Env.Distro())
		goal.Request = summarizeFields(request)
		t.live = append(t.live, goal)
		t.tracker.goalSent(goal.ID, request)
	case i < 0:
	case goal.Final:
		t.live = slices.Delete(t.live, i, i+1)
		if event.Moves {
			t.tracker.driveEnded(goal.ID)
		}
	default:
		t.live[i].Stage = goal.Stage
	}
	if t.journal == nil {
		return
	}
	if t.goals = append(t.goals, goal); len(t.tick.Changes) == 0 { // else it waits, so that a tick stays one event
		t.append(Event{})
		t.closeIfSettled()
	}
}

func (t *Tap) micros() int64 { return max(t.config.Loop.Now().Sub(t.started).Microseconds(), t.latest) }

func (t *Tap) append(e Event) { t.appendAt(t.micros(), e) }

// appendAt adds to an event all that was waiting for one.
func (t *Tap) appendAt(micros int64, e Event) {
	t.latest, e.Micros = micros, micros
	e.Repeats, e.Scene = t.repeats.take(e.Micros), t.tracker.take()
	e.Goals, t.goals = t.goals, nil
	t.journal.Append(e)
}

// closeIfSettled waits for the goals that the run gave up and for its clean-up: whether the robot stopped is part of the account.
func (t *Tap) closeIfSettled() {
	if journal := t.journal; t.ended && len(t.live) == 0 {
		t.config.Env.WhenDelivered(func() {
			if t.journal == journal {
				t.closeJournal()
			}
		})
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
	for _, unwatch := range t.unwatch {
		unwatch()
	}
	if t.journal != nil && !t.ended {
		t.unobserve()
		t.glances.Stop()
		t.append(Event{})
	}
	t.closeJournal()
	t.tick = tickLog{}
	return nil
}

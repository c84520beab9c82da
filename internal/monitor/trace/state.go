package trace

import (
	"cmp"
	"maps"
	"slices"
)

// maxEndedGoals is how many ended goals a State remembers. The others are never forgotten.
const maxEndedGoals = 32

// A State is what a run's events add up to. The zero value is a run's start.
type State struct {
	Micros  int64 // of the last event
	Entries map[Entry]Write
	Scene   Scene
	Paused  bool
	End     *End
	// OnChange, if set, is called before a change is applied. For a Repeat it is called once, with the time of its last tick.
	OnChange func(change Change, micros int64, times int)

	nodes    []NodeState // by uid; zero for those that have not changed
	goals    map[string]sentGoal
	sent     int
	ended    []string // IDs in goals, oldest first
	traffic  map[channel]Traffic
	patterns []Pattern
}

type sentGoal struct {
	Goal
	order int
}

type channel struct{ kind, name string }

// Node returns what is known of a node.
func (s *State) Node(uid int) NodeState {
	if uid < len(s.nodes) {
		return s.nodes[uid]
	}
	return NodeState{}
}

// Goals returns the goals that the tree has sent, oldest first.
func (s *State) Goals() (goals []Goal) {
	for _, goal := range slices.SortedFunc(maps.Values(s.goals), func(a, b sentGoal) int { return a.order - b.order }) {
		goals = append(goals, goal.Goal)
	}
	return goals
}

// Traffic returns the latest of each kind and name, with its Count.
func (s *State) Traffic() []Traffic {
	return slices.SortedFunc(maps.Values(s.traffic), func(a, b Traffic) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind)) })
}

// slot returns the item at an index, and first makes the list that long.
func slot[T any](list *[]T, index int) *T {
	if missing := index + 1 - len(*list); missing > 0 {
		*list = append(*list, make([]T, missing)...)
	}
	return &(*list)[index]
}

// Apply adds an event.
func (s *State) Apply(e Event) {
	if s.Entries == nil || e.Snapshot != nil {
		s.restore(cmp.Or(e.Snapshot, &Snapshot{}))
	}
	s.Micros = e.Micros
	for _, repeat := range e.Repeats {
		s.tick(*slot(&s.patterns, int(repeat.Pattern())-1), e.Micros-repeat.Ago(), int(repeat.Count()))
	}
	s.tick(Pattern{e.Changes, e.Traffic}, e.Micros, 1)
	if e.Pattern != 0 {
		*slot(&s.patterns, e.Pattern-1) = Pattern{e.Changes, e.Traffic}
	}
	for _, goal := range e.Goals {
		s.advance(goal)
	}
	for _, write := range e.Writes {
		if write.Type == "" {
			delete(s.Entries, write.Entry)
		} else {
			s.Entries[write.Entry] = write
		}
	}
	s.Scene.update(e.Scene)
	if e.Paused != nil {
		s.Paused = *e.Paused
	}
	s.End = cmp.Or(e.End, s.End)
}

func (s *State) restore(snapshot *Snapshot) {
	*s = State{
		End: s.End, OnChange: s.OnChange, patterns: slices.Clone(snapshot.Patterns),
		Entries: map[Entry]Write{}, goals: map[string]sentGoal{}, traffic: map[channel]Traffic{},
	}
	for _, node := range snapshot.Nodes {
		*slot(&s.nodes, node.Node) = node
	}
	for _, goal := range snapshot.Goals {
		s.advance(goal)
	}
	for _, write := range snapshot.Entries {
		s.Entries[write.Entry] = write
	}
	for _, traffic := range snapshot.Traffic {
		s.traffic[channel{traffic.Kind, traffic.Name}] = traffic
	}
}

func (s *State) tick(pattern Pattern, micros int64, times int) {
	for _, change := range pattern.Changes {
		if s.OnChange != nil {
			s.OnChange(change, micros, times)
		}
		node := slot(&s.nodes, change.Node)
		node.Node, node.Status, node.Values = change.Node, change.To, cmp.Or(change.Values, node.Values)
		if change.To != Idle {
			node.Last = change.To
		}
		if change.To == Failure {
			node.Reason = change.Reason
			node.Failures += times
		}
	}
	for _, traffic := range pattern.Traffic {
		id := channel{traffic.Kind, traffic.Name}
		traffic.Count = s.traffic[id].Count + times
		s.traffic[id] = traffic
	}
}

func (s *State) advance(step Goal) {
	goal, known := s.goals[step.ID]
	if !known {
		s.sent++
		goal = sentGoal{step, s.sent}
	}
	goal.Stage, goal.Final = step.Stage, step.Final
	s.goals[step.ID] = goal
	if step.Final {
		s.ended = append(s.ended, step.ID)
	}
	if len(s.ended) > maxEndedGoals {
		delete(s.goals, s.ended[0])
		s.ended = s.ended[1:]
	}
}

// Gap returns one event that stands for all those applied so far.
func (s *State) Gap() Event {
	gap := Event{Micros: s.Micros, Scene: s.Scene, End: s.End, Snapshot: &Snapshot{
		Gap:      true,
		Nodes:    slices.DeleteFunc(slices.Clone(s.nodes), func(n NodeState) bool { return n.Node == 0 }),
		Goals:    s.Goals(),
		Entries:  slices.SortedFunc(maps.Values(s.Entries), compareWrites),
		Traffic:  s.Traffic(),
		Patterns: slices.Clone(s.patterns),
	}}
	if s.Paused {
		gap.Paused = new(true)
	}
	return gap
}

// Clone returns a State that later events do not reach.
func (s *State) Clone() State {
	c := *s
	c.nodes, c.ended, c.patterns = slices.Clone(s.nodes), slices.Clone(s.ended), slices.Clone(s.patterns)
	c.Entries, c.goals, c.traffic = maps.Clone(s.Entries), maps.Clone(s.goals), maps.Clone(s.traffic)
	return c
}

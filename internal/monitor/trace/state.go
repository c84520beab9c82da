package trace

import (
	"cmp"
	"maps"
	"slices"
)

// maxGoals is how many goals a State remembers. Those that have not ended are never forgotten.
const maxGoals = 32

// A State is what a run's events add up to. The zero value is a run's start.
type State struct {
	Micros  int64  // of the last event
	Goals   []Goal // oldest first
	Entries map[Entry]Write
	End     *End

	nodes []NodeState // by uid; zero for those that have not changed
}

// Node returns what is known of a node.
func (s *State) Node(uid int) NodeState {
	if uid < len(s.nodes) {
		return s.nodes[uid]
	}
	return NodeState{}
}

func (s *State) slot(uid int) *NodeState {
	if missing := uid + 1 - len(s.nodes); missing > 0 {
		s.nodes = append(s.nodes, make([]NodeState, missing)...)
	}
	return &s.nodes[uid]
}

// Apply adds an event.
func (s *State) Apply(e Event) {
	if s.Entries == nil || e.Snapshot != nil {
		s.restore(cmp.Or(e.Snapshot, &Snapshot{}))
	}
	s.Micros = e.Micros
	for _, change := range e.Changes {
		s.change(change)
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
	s.End = cmp.Or(e.End, s.End)
}

func (s *State) restore(snapshot *Snapshot) {
	s.nodes, s.Entries, s.Goals = nil, map[Entry]Write{}, slices.Clone(snapshot.Goals)
	for _, node := range snapshot.Nodes {
		*s.slot(node.Node) = node
	}
	for _, write := range snapshot.Entries {
		s.Entries[write.Entry] = write
	}
}

func (s *State) change(change Change) {
	node := s.slot(change.Node)
	node.Node, node.Status = change.Node, change.To
	if change.To != Idle {
		node.Last = change.To
	}
	if change.To == Failure {
		node.Reason = change.Reason
		node.Failures++
	}
}

func (s *State) advance(goal Goal) {
	if i := slices.IndexFunc(s.Goals, func(g Goal) bool { return g.ID == goal.ID }); i >= 0 {
		s.Goals[i].Stage, s.Goals[i].Final = goal.Stage, goal.Final
		return
	}
	s.Goals = append(s.Goals, goal)
	if i := slices.IndexFunc(s.Goals, func(g Goal) bool { return g.Final }); i >= 0 && len(s.Goals) > maxGoals {
		s.Goals = slices.Delete(s.Goals, i, i+1)
	}
}

// Gap returns one event that stands for all those applied so far.
func (s *State) Gap() Event {
	return Event{Micros: s.Micros, End: s.End, Snapshot: &Snapshot{
		Gap:   true,
		Nodes: slices.DeleteFunc(slices.Clone(s.nodes), func(n NodeState) bool { return n.Node == 0 }),
		Goals: slices.Clone(s.Goals),
		Entries: slices.SortedFunc(maps.Values(s.Entries), func(a, b Write) int {
			return cmp.Or(a.Scope-b.Scope, cmp.Compare(a.Key, b.Key))
		}),
	}}
}

// Clone returns a State that later events do not reach.
func (s *State) Clone() State {
	return State{Micros: s.Micros, nodes: slices.Clone(s.nodes), Goals: slices.Clone(s.Goals), Entries: maps.Clone(s.Entries), End: s.End}
}

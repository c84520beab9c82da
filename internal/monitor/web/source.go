package web

import (
	"math"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A Watcher is the runner.Watcher that shows runs as they happen. Closing it leaves the Server open.
type Watcher struct {
	*trace.Tap
	server *Server
}

// Watch returns a Watcher for the runs that use env.
func (s *Server) Watch(clock bt.Clock, env *rosaction.Env) *Watcher {
	show := func(journal *trace.Journal) {
		if !s.reserved.Load() {
			s.shown.Store(&showing{journal: journal})
		}
	}
	return &Watcher{Tap: trace.NewTap(clock, env, show), server: s}
}

// TreeLoaded shows the first tree that is loaded, until there is a run.
func (w *Watcher) TreeLoaded(navigator string, tree *bt.Tree) {
	if w.server.shown.Load() == nil {
		w.server.shown.Store(&showing{journal: trace.NewJournal(trace.Run{Navigator: navigator, Tree: trace.Outline(tree)}, 0)})
	}
}

// Replay shows a recorded run.
func (s *Server) Replay(run trace.Run, events []trace.Event) {
	journal := trace.NewJournal(run, math.MaxInt)
	for _, event := range events {
		journal.Append(event)
	}
	s.shown.Store(&showing{journal: journal, replay: true})
}

// A MissionWatcher is a Watcher whose runs stay on show while others start beside them.
type MissionWatcher struct{ *Watcher }

// WatchMissions returns a MissionWatcher for the runs that use env.
func (s *Server) WatchMissions(clock bt.Clock, env *rosaction.Env) MissionWatcher {
	return MissionWatcher{s.Watch(clock, env)}
}

// RunStarted implements runner.Watcher.
func (w MissionWatcher) RunStarted(run runner.Run) {
	w.server.reserved.Store(false)
	w.Watcher.RunStarted(run)
	w.server.reserved.Store(true)
}

// RunEnded implements runner.Watcher.
func (w MissionWatcher) RunEnded(outcome runner.Outcome) {
	w.Watcher.RunEnded(outcome)
	w.server.reserved.Store(false)
}

package navigator

import (
	"errors"
	"io"
	"slices"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A Host is what trees run in, as a Watcher needs to know it.
type Host struct {
	Loop *loop.Loop
	Log  *zap.Logger
	Env  *rosaction.Env
	Node *ros.Node // nil for a tree that is run on its own and has no use for ROS
	// Served names the users' own actions among those that the Watcher will follow.
	Served []string
	// Missions says that it will follow the missions, whose runs overlap those of the navigators.
	Missions bool
}

// A WatcherFactory makes a Watcher, or returns nil if it is switched off. The
// navigator calls it at each configure, so it may read parameters of its own,
// and closes a Watcher that is an io.Closer at cleanup. If it serves missions, it
// then calls the factory again for those.
type WatcherFactory func(Host) (runner.Watcher, error)

// Watchers are told and closed together.
type Watchers []runner.Watcher

// OpenWatchers calls each factory. After an error, nothing is left open.
func OpenWatchers(host Host, factories []WatcherFactory) (Watchers, error) {
	var all Watchers
	for _, create := range factories {
		watcher, err := create(host)
		if err != nil {
			return nil, errors.Join(err, all.Close())
		}
		if watcher != nil {
			all = append(all, watcher)
		}
	}
	return all, nil
}

// RunStarted implements runner.Watcher.
func (all Watchers) RunStarted(run runner.Run) {
	for _, watcher := range all {
		watcher.RunStarted(run)
	}
}

// Ticked implements runner.Watcher.
func (all Watchers) Ticked() {
	for _, watcher := range all {
		watcher.Ticked()
	}
}

// RunEnded implements runner.Watcher.
func (all Watchers) RunEnded(outcome runner.Outcome) {
	for _, watcher := range all {
		watcher.RunEnded(outcome)
	}
}

// A TreeWatcher is a Watcher that also wants to see each action's default tree, before any goal runs it.
type TreeWatcher interface {
	TreeLoaded(navigator string, tree *bt.Tree)
}

// TreeLoaded tells those that are a TreeWatcher.
func (all Watchers) TreeLoaded(navigator string, tree *bt.Tree) {
	for _, watcher := range all {
		if w, ok := watcher.(TreeWatcher); ok {
			w.TreeLoaded(navigator, tree)
		}
	}
}

// Close closes those that are an io.Closer.
func (all Watchers) Close() error {
	var errs []error
	for _, watcher := range slices.Backward(all) {
		if closer, ok := watcher.(io.Closer); ok {
			errs = append(errs, closer.Close())
		}
	}
	return errors.Join(errs...)
}

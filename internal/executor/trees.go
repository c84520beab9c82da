package executor

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// pollPeriod paces the bounded waits of a goal that is not ready.
const pollPeriod = 5 * time.Millisecond

// ErrServersMissing is matched by the error of a tree that did not find its servers in time.
var ErrServersMissing = errors.New("servers missing")

var errInterrupted = errors.New("interrupted while waiting for servers")

// A Tree is one that an Executor can run.
type Tree struct {
	*bt.Tree
	// Connected says that goals need not wait for its servers. It is set once they have all
	// been found: one that goes missing later fails only the node that needs it.
	Connected bool
	// Optional has the full names of the servers that nothing waits for.
	Optional []string
}

// Build makes a tree that wakes the Executor. The caller closes it.
func (e *Executor) Build(registry *bt.Registry, doc *btxml.Document, options bt.Options) (*Tree, error) {
	options.Wake, options.TimeNodes = e.runner.Wake, e.config.Loop
	tree, err := registry.Build(doc, options)
	if err != nil {
		return nil, err
	}
	return &Tree{Tree: tree}, nil
}

// AwaitServers calls done from a loop task once the trees have all their servers, or with an error.
func (e *Executor) AwaitServers(trees []*Tree, timeout time.Duration, interrupted func() bool, done func(error)) {
	deadline := e.config.Loop.Now().Add(timeout)
	for _, tree := range trees {
		tree.Connected = false
	}
	var poll *loop.Timer
	poll = e.config.Loop.NewTask(func() {
		switch err := e.checkServers(deadline, timeout, trees...); {
		case interrupted():
			done(errInterrupted)
		case errors.Is(err, ErrNotYet):
			poll.Reset(pollPeriod)
		default:
			done(err)
		}
	})
	poll.Reset(0)
}

// checkServers returns ErrNotYet while a server is missing, and after the deadline lists them with the nodes that need them.
func (e *Executor) checkServers(deadline time.Time, waited time.Duration, trees ...*Tree) error {
	missing := map[string][]string{}
	for _, tree := range trees {
		if err := e.prepare(tree, deadline); err != nil {
			return err
		}
		if tree.Connected {
			continue
		}
		servers := slices.DeleteFunc(e.config.Host.MissingServers(tree.Tree), func(s rosaction.MissingServer) bool {
			return slices.Contains(tree.Optional, s.Name)
		})
		tree.Connected = len(servers) == 0
		for _, server := range servers {
			for _, node := range server.Nodes {
				if !slices.Contains(missing[server.Name], node.ID()) {
					missing[server.Name] = append(missing[server.Name], node.ID())
				}
			}
		}
	}
	switch {
	case len(missing) == 0:
		return nil
	case e.config.Loop.Now().Before(deadline):
		return ErrNotYet
	}
	var list []string
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		list = append(list, fmt.Sprintf("%s (needed by %s)", name, strings.Join(missing[name], ", ")))
	}
	return fmt.Errorf("%w after %v: %s", ErrServersMissing, waited, strings.Join(list, ", "))
}

// prepare waits for the nodes that are constructed elsewhere, as C++ plugins are. Their constructors look for servers.
func (e *Executor) prepare(tree *Tree, deadline time.Time) error {
	err := e.config.Host.Prepare(tree.Tree, e.config.Loop.Now().Before(deadline))
	if _, absent := errors.AsType[*rosaction.Error](err); absent {
		return fmt.Errorf("%w: %w", ErrServersMissing, err)
	}
	if errors.Is(err, rosaction.ErrNotYet) {
		return ErrNotYet
	}
	return err
}

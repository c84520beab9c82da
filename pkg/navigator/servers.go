package navigator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// pollPeriod paces the bounded waits for a server or a transform.
const pollPeriod = 5 * time.Millisecond

// ErrInterrupted ends a ServerWait whose Interrupted said so.
var ErrInterrupted = errors.New("interrupted while waiting for servers")

var errServersMissing = errors.New("servers missing")

// A ServerWait waits for the action and service servers that trees need, without blocking the loop.
type ServerWait struct {
	Loop        *loop.Loop
	Env         *rosaction.Host
	Trees       []*bt.Tree
	Timeout     time.Duration
	Interrupted func() bool
}

// Start calls done from a loop task once every server is there. After Timeout,
// the error lists all that are missing and the nodes that need them.
func (w ServerWait) Start(done func(error)) {
	deadline := w.Loop.Now().Add(w.Timeout)
	var poll *loop.Timer
	poll = w.Loop.NewTask(func() {
		missing := missingServers(w.Env, w.Trees...)
		switch {
		case w.Interrupted():
			done(ErrInterrupted)
		case len(missing) == 0:
			done(nil)
		case w.Loop.Now().Before(deadline):
			poll.Reset(pollPeriod)
		default:
			done(missing.after(w.Timeout))
		}
	})
	poll.Reset(0)
}

// absentees maps each missing server to the IDs of the nodes that need it.
type absentees map[string][]string

func missingServers(env *rosaction.Host, trees ...*bt.Tree) absentees {
	missing := absentees{}
	for _, tree := range trees {
		for _, server := range env.MissingServers(tree) {
			for _, node := range server.Nodes {
				if !slices.Contains(missing[server.Name], node.ID()) {
					missing[server.Name] = append(missing[server.Name], node.ID())
				}
			}
		}
	}
	return missing
}

func (a absentees) after(waited time.Duration) error {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(a)) {
		list = append(list, fmt.Sprintf("%s (needed by %s)", name, strings.Join(a[name], ", ")))
	}
	return fmt.Errorf("%w after %v: %s", errServersMissing, waited, strings.Join(list, ", "))
}

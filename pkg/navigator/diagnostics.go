package navigator

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/diagnostic_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// overrunMemory is how long an overrun keeps the status at WARN.
const overrunMemory = 10 * time.Second

// health is what the navigator has to say on /diagnostics, beyond its present state. It outlives cleanup.
type health struct {
	failure     string // of the last goal or transition that failed
	failedAt    time.Time
	goalFailed  bool // the latest to end
	startFailed bool // the latest configure or activate

	overruns  int
	overranAt time.Time
}

func (h *health) noteGoal(node *ros.Node, line string, verdict runner.Verdict) {
	if verdict == runner.Canceled || verdict == runner.Preempted {
		return
	}
	if h.goalFailed = verdict != runner.Succeeded; h.goalFailed {
		h.failure, h.failedAt = line, node.Loop().Now()
	}
}

// noting has the outcome of a transition noted.
func (n *Navigator) noting(verb string, transition lifecycle.Callback) lifecycle.Callback {
	return func(done func(error)) {
		transition(func(err error) {
			if n.health.startFailed = err != nil; err != nil {
				n.health.failure, n.health.failedAt = fmt.Sprintf("It failed to %s: %v", verb, err), n.config.Node.Loop().Now()
			}
			done(err)
		})
	}
}

// reportEvery publishes the status for as long as the node lasts.
func (n *Navigator) reportEvery(period time.Duration) error {
	node := n.config.Node
	publisher, err := ros.NewPublisher(node, diagnostic_msgs.DiagnosticArrayType(), "/diagnostics", ros.QoS{Depth: 1})
	if err != nil {
		return err
	}
	var task *loop.Timer
	var unsent ros.Throttle
	task = node.Loop().NewTask(func() {
		if n.lifecycle.State() == lifecycle.Finalized {
			return
		}
		task.Reset(period)
		n.countOverruns()
		if !publisher.HasSubscribers() {
			return
		}
		report := diagnostic_msgs.DiagnosticArray{Status: []diagnostic_msgs.DiagnosticStatus{n.status()}}
		report.Header.Stamp = builtin_interfaces.TimeOf(node.Clock().Now())
		if err := publisher.Publish(&report); err != nil {
			unsent.Warn(node, "Could not report on "+publisher.Name(), err)
		}
	})
	task.Reset(period)
	return nil
}

// states returns the configured state, and that of the missions.
func (n *Navigator) states() (all []*configured) {
	for c := n.configured; c != nil; c = c.missions {
		all = append(all, c)
	}
	return all
}

func (n *Navigator) countOverruns() {
	count := 0
	for _, c := range n.states() {
		count += c.executor.Overruns()
	}
	if count > n.health.overruns {
		n.health.overranAt = n.config.Node.Loop().Now()
	}
	n.health.overruns = count
}

func (n *Navigator) status() diagnostic_msgs.DiagnosticStatus {
	var goals, needed, optional []string
	for _, c := range slices.Backward(n.states()) {
		if goal := c.executor.Running(); goal != nil {
			run := goal.Describe()
			goals = append(goals, strings.TrimSpace(run.Navigator+" "+run.Goal))
		}
		needed, optional = c.addMissingServers(needed, optional)
	}
	h, state := &n.health, n.state(len(goals) > 0)
	status := diagnostic_msgs.DiagnosticStatus{
		Name: n.config.Node.Name() + ": Navigator", HardwareID: n.config.Node.FullName(), Message: state,
		Values: []diagnostic_msgs.KeyValue{
			{Key: "State", Value: state},
			{Key: "Goal", Value: strings.Join(goals, "; ")},
			{Key: "Last failure", Value: h.failure},
			{Key: "Last failure time", Value: timeOrEmpty(h.failedAt)},
			{Key: "Missing servers", Value: strings.Join(slices.Concat(needed, optional), ", ")},
			{Key: "Tick overruns", Value: strconv.Itoa(h.overruns)},
		},
	}
	const warn, grave = diagnostic_msgs.DiagnosticStatusWarn, diagnostic_msgs.DiagnosticStatusError
	for _, concern := range []struct {
		holds bool
		level byte
		text  string
	}{
		{h.startFailed, grave, "it failed to start"},
		{len(needed) > 0, grave, "a server is missing"},
		{len(optional) > 0, warn, "an optional server is missing"},
		{h.goalFailed, warn, "the last goal failed"},
		{n.config.Node.Loop().Now().Sub(h.overranAt) < overrunMemory, warn, "ticks overrun"},
		{state != stateIdle && state != stateRunning, warn, ""},
	} {
		if concern.holds {
			status.Level, status.Message = max(status.Level, concern.level), joinReasons(status.Message, concern.text)
		}
	}
	return status
}

// The states of an active navigator. Any other has the name of its lifecycle state.
const stateIdle, stateRunning, statePaused = "idle", "running", "paused"

func (n *Navigator) state(busy bool) string {
	switch {
	case n.lifecycle.State() != lifecycle.Active:
		return n.lifecycle.State().String()
	case n.configured.executor.Paused():
		return statePaused
	case busy:
		return stateRunning
	}
	return stateIdle
}

// addMissingServers adds those of the loaded trees.
func (c *configured) addMissingServers(needed, optional []string) (_, _ []string) {
	for _, n := range c.navigators {
		if n.tree == nil {
			continue
		}
		for _, server := range c.env.MissingServers(n.tree.Tree.Tree) {
			list := &needed
			if slices.Contains(n.optionalServers, server.Name) {
				list = &optional
			}
			if !slices.Contains(*list, server.Name) {
				*list = append(*list, server.Name)
			}
		}
	}
	return needed, optional
}

func timeOrEmpty(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

// maxListed bounds each list of an explanation.
const maxListed = 3

// An explanation is built line by line from what a recording adds up to.
type explanation struct {
	run   trace.Run
	state trace.State
	ended time.Duration
	gap   time.Duration  // up to which events are missing, if any are
	sent  map[string]int // goals, by server
	lines []string
}

// Explain says in a few lines why the run ended as it did. They are safe to print.
func (r *Recording) Explain() []string {
	x := &explanation{run: r.Run, sent: map[string]int{}}
	for _, event := range r.Events {
		x.apply(event)
	}
	x.headline()
	x.cause()
	x.otherFailures()
	x.goals()
	if x.gap > 0 {
		x.say("Some transitions and goals before %s were dropped to save space.", seconds(x.gap))
	}
	return x.lines
}

func (x *explanation) apply(event trace.Event) {
	if x.state.End == nil {
		x.ended = event.Elapsed()
	}
	if event.Snapshot != nil && event.Snapshot.Gap {
		x.gap = event.Elapsed()
	}
	for _, goal := range event.Goals {
		if goal.Stage == "sent" {
			x.sent[goal.Server]++
		}
	}
	x.state.Apply(event)
}

func (x *explanation) say(format string, args ...any) {
	x.lines = append(x.lines, diag.Printable(fmt.Sprintf(format, args...)))
}

func (x *explanation) headline() {
	subject := "The run of " + x.run.Goal
	if x.run.Navigator != "" {
		subject = "The goal " + x.run.Goal
	}
	started := x.run.Started.UTC().Format("2006-01-02 15:04:05 MST")
	if x.state.End == nil {
		x.say("%s, started %s, has no end: the last event is at %s.", subject, started, seconds(x.ended))
		x.say("Either it is still running, or the process or its disk failed.")
		return
	}
	verdict := x.state.End.Verdict
	if slices.Contains([]string{"canceled", "preempted", "aborted"}, verdict) {
		verdict = "was " + verdict
	}
	x.say("%s, started %s, %s after %s.", subject, started, verdict, seconds(x.ended))
}

func (x *explanation) cause() {
	end := cmp.Or(x.state.End, &trace.End{Running: x.runningLeaves()})
	switch {
	case end.Node != 0:
		x.say("Decided by %s: %s", x.describe(end.Node), cmp.Or(end.Reason, "it returned FAILURE"))
	case end.Reason != "":
		x.say("Reason: %s", end.Reason)
	}
	var running []string
	for _, uid := range end.Running {
		running = append(running, x.describe(uid))
	}
	if len(running) > 0 {
		x.say("Running at the time: %s", list(running))
	}
}

func (x *explanation) runningLeaves() (uids []int) {
	for _, n := range x.run.Tree.Nodes {
		if n.Kind == "Action" && x.state.Node(n.UID).Status == trace.Running {
			uids = append(uids, n.UID)
		}
	}
	return uids
}

// otherFailures names the actions that failed most, since recoveries often hide the first cause.
// Conditions fail all the time, so they are named only if no action did.
func (x *explanation) otherFailures() {
	var actions, others []trace.NodeState
	for _, n := range x.run.Tree.Nodes {
		state := x.state.Node(n.UID)
		switch onlyDecided := x.state.End != nil && x.state.End.Node == n.UID && state.Failures == 1; {
		case state.Failures == 0 || onlyDecided:
		case n.Kind == "Action":
			actions = append(actions, state)
		case state.Reason != "":
			others = append(others, state)
		}
	}
	failed := actions
	if len(failed) == 0 {
		failed = others
	}
	slices.SortStableFunc(failed, func(a, b trace.NodeState) int { return b.Failures - a.Failures })
	for _, state := range failed[:min(len(failed), maxListed)] {
		line := fmt.Sprintf("%s failed %d×", x.describe(state.Node), state.Failures)
		if state.Reason != "" && (x.state.End == nil || x.state.End.Node != state.Node) {
			line += ": " + state.Reason
		}
		x.say("Along the way, %s", line)
	}
}

func (x *explanation) goals() {
	var sent, open []string
	for server, count := range x.sent {
		sent = append(sent, fmt.Sprintf("%s %d×", server, count))
	}
	slices.Sort(sent)
	if len(sent) > 0 {
		x.say("Goals sent: %s", strings.Join(sent, ", "))
	}
	for _, goal := range x.state.Goals {
		if !goal.Final {
			open = append(open, fmt.Sprintf("%s (%s)", goal.Server, goal.Stage))
		}
	}
	switch {
	case len(open) == 0:
	case x.state.End != nil && x.state.End.Verdict == "preempted":
		x.say("Goals left to the next recording: %s", list(open))
	default:
		x.say("Goals not ended when the recording stops: %s", list(open))
	}
}

func (x *explanation) describe(uid int) string {
	n := x.run.Tree.Nodes[uid-1]
	if n.Name == n.Type {
		return fmt.Sprintf("%s (%s:%d)", n.Type, n.File, n.Line)
	}
	return fmt.Sprintf("%s %q (%s:%d)", n.Type, n.Name, n.File, n.Line)
}

func list(items []string) string {
	if more := len(items) - maxListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), more)
	}
	return strings.Join(items, ", ")
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

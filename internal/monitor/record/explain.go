package record

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	// maxListed bounds each list of nodes in an explanation, and maxCounted each list of servers or topics.
	maxListed  = 3
	maxCounted = 12

	dateLayout = "2006-01-02 15:04:05 MST"
)

// Explain says in a few lines why a recording's run ended as it did, or why those of a folder failed. The lines are safe to print.
func Explain(path string) ([]string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return summarize(path)
	}
	a, err := readAccount(path, nil)
	if err != nil {
		return nil, err
	}
	x := &explanation{account: a}
	x.headline()
	x.cause()
	x.guards()
	x.otherFailures()
	x.traffic()
	x.openGoals()
	if x.gap > 0 {
		x.say("Some transitions and goals before %s were dropped to save space.", seconds(x.gap))
	}
	return x.lines, nil
}

type lines []string

func (l *lines) say(format string, args ...any) {
	*l = append(*l, diag.Printable(fmt.Sprintf(format, args...)))
}

type explanation struct {
	*account
	lines
}

func (x *explanation) headline() {
	subject := "The goal " + x.run.Goal
	switch {
	case x.run.Navigator == "":
		subject = "The run of " + x.run.Goal
	case x.run.Goal == "" || x.run.Mission:
		subject = strings.TrimSpace("The goal of " + x.run.Navigator + " " + x.run.Goal)
	}
	started := x.run.Started.UTC().Format(dateLayout)
	switch end := x.state.End; {
	case end == nil:
		x.say("%s, started %s, has no end: the last event is at %s.", subject, started, seconds(x.ended))
		x.say("Either it is still running, or the process or its disk failed.")
	case len(x.run.Tree.Nodes) == 0:
		x.say("%s was %s at %s, before its tree ran.", subject, end.Verdict, started)
	case slices.Contains([]string{"canceled", "preempted", "aborted"}, end.Verdict):
		x.say("%s, started %s, was %s after %s.", subject, started, end.Verdict, seconds(x.ended))
	default:
		x.say("%s, started %s, %s after %s.", subject, started, end.Verdict, seconds(x.ended))
	}
}

func (x *explanation) cause() {
	end := cmp.Or(x.state.End, &trace.End{Running: x.runningLeaves()})
	switch {
	case end.Node != 0:
		x.say("Decided by %s: %s", x.describe(end.Node), cmp.Or(end.Reason, "it returned FAILURE"))
		x.values(end.Values)
	case end.Reason != "":
		x.say("Reason: %s", end.Reason)
	}
	if len(end.Running) > 0 {
		x.say("Running at the time: %s", x.listNodes(end.Running))
	}
}

func (x *explanation) values(values string) {
	if values != "" {
		x.say("  with %s", values)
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

// guards names those that last interrupted the tree's work, in the order of time.
func (x *explanation) guards() {
	detours := slices.SortedFunc(maps.Values(x.detours), func(a, b *detour) int { return cmp.Or(cmp.Compare(a.at, b.at), a.Node-b.Node) })
	for _, d := range detours[max(len(detours)-maxListed, 0):] {
		turned := "turned false"
		if d.To == trace.Success {
			turned = "turned true"
		}
		line := fmt.Sprintf("At %s the guard %s %s and interrupted %s", seconds(d.at), x.describe(d.Node), turned, x.listNodes(d.halted))
		if d.Reason != "" {
			line += ": " + d.Reason
		}
		x.say("%s", line)
		x.values(d.Values)
		if d.occasions.count > 1 {
			x.say("  It did so %d×, first at %s.", d.occasions.count, seconds(d.occasions.first))
		}
	}
}

// otherFailures names the actions that failed most, since recoveries often hide the first cause.
// Conditions fail all the time, so they are named only if no action did.
func (x *explanation) otherFailures() {
	var actions, others []trace.NodeState
	end := cmp.Or(x.state.End, &trace.End{})
	for _, n := range x.run.Tree.Nodes {
		switch state := x.state.Node(n.UID); {
		case state.Failures == 0 || end.Node == n.UID && state.Failures == 1:
		case n.Kind == "Action":
			actions = append(actions, state)
		case x.detours[n.UID] == nil && (state.Reason != "" || state.Values != "" && n.Kind != "SubTree"):
			others = append(others, state)
		}
	}
	failed := actions
	if len(failed) == 0 {
		failed = others
	}
	slices.SortStableFunc(failed, func(a, b trace.NodeState) int { return b.Failures - a.Failures })
	for _, state := range failed[:min(len(failed), maxListed)] {
		verb := "failed"
		if x.node(state.Node).Kind == "Condition" {
			verb = "was false"
		}
		line := fmt.Sprintf("%s %s %d×%s", x.describe(state.Node), verb, state.Failures, x.whenItFailed(state))
		if state.Reason != "" && end.Node != state.Node {
			line += ": " + state.Reason
		}
		x.say("Along the way, %s", line)
		if len(actions) == 0 && end.Node != state.Node {
			x.values(x.nodes[state.Node].failedWith)
		}
	}
}

func (x *explanation) whenItFailed(state trace.NodeState) string {
	switch seen := x.nodes[state.Node].failures; {
	case seen.count == 0:
		return ""
	case seen.count < state.Failures: // the others are in a gap
		return ", last at " + seconds(seen.last)
	case seconds(seen.first) == seconds(seen.last):
		return ", at " + seconds(seen.last)
	default:
		return fmt.Sprintf(", from %s to %s", seconds(seen.first), seconds(seen.last))
	}
}

func (x *explanation) traffic() {
	counts := map[string]map[string]int{"called": {}, "published": {}}
	for _, traffic := range x.state.Traffic() {
		if byName := counts[traffic.Kind]; byName != nil {
			byName[traffic.Name] = traffic.Count
		}
	}
	x.sayCounts("Goals sent", x.sent)
	x.sayCounts("Services called", counts["called"])
	x.sayCounts("Messages published", counts["published"])
}

func (x *explanation) sayCounts(heading string, counts map[string]int) {
	if names := slices.Sorted(maps.Keys(counts)); len(names) > 0 {
		x.say("%s: %s", heading, list(names, maxCounted, func(name string) string { return fmt.Sprintf("%s %d×", name, counts[name]) }))
	}
}

func (x *explanation) openGoals() {
	open := slices.DeleteFunc(x.state.Goals(), func(goal trace.Goal) bool { return goal.Final })
	goals := list(open, maxListed, func(goal trace.Goal) string { return fmt.Sprintf("%s (%s)", goal.Server, goal.Stage) })
	switch {
	case len(open) == 0:
	case x.state.End != nil && x.state.End.Verdict == "preempted":
		x.say("Goals left to the next recording: %s", goals)
	default:
		x.say("Goals not ended when the recording stops: %s", goals)
	}
}

func (x *explanation) listNodes(uids []int) string { return list(uids, maxListed, x.describe) }

func list[T any](items []T, limit int, name func(T) string) string {
	var names []string
	for _, item := range items[:min(len(items), limit)] {
		names = append(names, name(item))
	}
	if more := len(items) - limit; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// seconds writes a time as the web view's clock does.
func seconds(d time.Duration) string {
	if d < 10*time.Minute {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%d:%02d:%02d", int(d.Hours()), int(d.Minutes())%60, int(d.Seconds())%60)
}

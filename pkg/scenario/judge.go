package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// An order follows the expected calls through the actual ones, which may have others in between.
type order struct {
	world    *world
	matched  int
	since    time.Duration // when the last match was
	nearMiss string        // the first call that differs from the next expected one only in its fields
}

func (o *order) see(call *entry, message dynamic.Value) {
	expected := o.world.expect.calls
	if o.matched == len(expected) || expected[o.matched].deed != call.deed {
		return
	}
	if wrong := o.world.patternOf(expected[o.matched]).mismatch(message); wrong != "" {
		o.nearMiss = cmp.Or(o.nearMiss, fmt.Sprintf("the one at %s has %s", seconds(call.at), wrong))
		return
	}
	o.matched, o.since, o.nearMiss = o.matched+1, call.at, ""
}

// patternOf reads the fields of an expected call, once the tree has shown its type.
func (w *world) patternOf(call expectedCall) pattern {
	if _, read := w.patterns[call.key]; !read && !yamlnode.IsNull(call.fields) && w.outputs[call.endpoint] != nil {
		w.patterns[call.key] = w.pattern(w.outputs[call.endpoint], ".", call.key, call.fields)
	}
	return w.patterns[call.key]
}

// A judge gathers the differences between a run and what was expected of it.
type judge struct {
	*trial
	failures []Failure
}

func (j *judge) fail(n *yaml.Node, expected, actual string) {
	pos := j.Pos
	if n != nil {
		pos = j.problems.Pos(n)
	}
	j.failures = append(j.failures, Failure{Pos: pos, Expected: expected, Actual: actual})
}

func (t *trial) judge(result *Result) {
	j := &judge{trial: t}
	result.RobotTime = t.history.now()
	result.Trace = t.trace()
	j.faults(result.Trace)
	if t.over() {
		j.ending()
		j.leftovers()
	} else if t.expect.result == nil || flow(t.expect.result) != running {
		j.stuck()
	}
	j.whereabouts()
	j.calls()
	j.blackboard()
	result.Failures, result.Timeline = j.failures, t.history.lines()
	result.nodes = coverageOf(t.tree, t.reached)
}

// faults judges the rules, and what the scenario is to be free of.
func (j *judge) faults(trace *Trace) {
	for _, n := range j.expect.freeOf {
		for _, fault := range trace.Faults {
			if string(fault.Kind) == flow(n) {
				j.fail(n, "no "+flow(n), fmt.Sprintf("%s: %s", fault.Pos, fault.Message))
			}
		}
	}
	for _, w := range j.wardens {
		if fault, broken := w.verdict(); broken {
			trace.Faults = append(trace.Faults, fault)
			j.fail(w.Key, w.Name, w.breach)
		}
	}
	if n := j.expect.dependsOn; n != nil && j.ignores(flow(n), j.limits) {
		j.fail(n, flow(n)+" to make a difference", "the tree does the same whether it is true or false")
	}
}

func (j *judge) stuck() {
	var running []string
	for _, n := range j.treeNodes() {
		if isRunning(n) && !slices.ContainsFunc(n.Children(), isRunning) {
			running = append(running, fmt.Sprintf("%s (%s)", runcheck.Label(n.Plan()), n.Pos()))
		}
	}
	actual := "it is still running " + strings.Join(running, " and ")
	if len(running) == 0 {
		actual = "the goal has no result yet"
	}
	j.fail(nil, fmt.Sprintf("the tree to end within %v", j.timeout), actual)
}

func isRunning(n *bt.Node) bool { return n.Status() == bt.Running }

// treeNodes is empty if the navigator refused the goal.
func (t *trial) treeNodes() []*bt.Node {
	if t.tree == nil {
		return nil
	}
	return t.tree.Nodes()
}

func (j *judge) ending() {
	e, end := j.expect, j.trial.ending
	reason := cmp.Or(end.reason, j.outcome.Explain())
	if reason != "" {
		reason = ": " + reason
	}
	actual := end.result + " at " + seconds(j.endedAt) + reason
	j.history.note("result: %s%s", end.result, reason)
	switch {
	case j.faulted.Verdict != 0: // never what a failure was meant to test
		j.fail(e.result, "no node to fault", j.faulted.Explain())
	case j.tree == nil && end.result == failure:
		j.fail(e.result, "the navigator to run the tree", actual)
	case e.result != nil && flow(e.result) != end.result:
		j.fail(e.result, flow(e.result), actual)
	}
	if n := j.outcome.Node; e.failedNode != nil && (n == nil || !isCalled(n, yamlnode.Resolve(e.failedNode).Value)) {
		j.fail(e.failedNode, flow(e.failedNode)+" to decide the failure", actual)
	}
	if e.errorCode != nil && e.code != end.code {
		j.fail(e.errorCode, fmt.Sprint("error code ", e.code), fmt.Sprint("error code ", end.code))
	}
	if e.time != nil && !e.took.holds(j.endedAt) {
		j.fail(e.time, "the result at "+e.took.text, "at "+j.endedAt.String())
	}
	if j.played < len(j.events) {
		next := j.events[j.played]
		j.fail(next.source, fmt.Sprintf("the tree to be running at %v, when this happens", next.at), actual)
	}
}

// leftovers objects to a goal that has neither ended nor been canceled.
func (j *judge) leftovers() {
	for _, name := range slices.Sorted(maps.Keys(j.servers)) {
		if j.servers[name].busy() {
			j.fail(nil, "no goal to outlive the tree", name+" still has one")
		}
	}
}

// whereabouts checks where the robot ended up, and which way it faces only if the scenario gives a yaw.
func (j *judge) whereabouts() {
	n, want := j.expect.robot, j.expect.place
	if n == nil {
		return
	}
	if hasYaw := len(yamlnode.Resolve(n).Content) == 3; !hasYaw {
		want.yaw = j.robot.yaw
	}
	if !j.robot.matches(want) {
		j.fail(n, "the robot at "+flow(n), "it is at "+j.robot.String())
	}
}

func (j *judge) calls() {
	if o, calls := j.order, j.expect.calls; o.matched < len(calls) {
		missing := calls[o.matched]
		expected := "the call " + missing.String()
		if !yamlnode.IsNull(missing.fields) {
			expected += " with " + flow(missing.fields)
		}
		if o.matched > 0 {
			expected += fmt.Sprintf(", after %s at %s", calls[o.matched-1], seconds(o.since))
		}
		j.fail(missing.key, expected, cmp.Or(o.nearMiss, "there is none"))
	}
	for _, c := range j.expect.counts {
		if count := j.history.counts[c.deed]; !c.count.holds(count) {
			j.fail(c.key, fmt.Sprintf("a count of %s for %s", c.count.text, c.deed), strconv.Itoa(count))
		}
	}
}

func (j *judge) blackboard() {
	if j.tree == nil {
		return
	}
	for _, pair := range j.expect.blackboard {
		expected := fmt.Sprintf("{%s} to be %s", pair.Name, flow(pair.Value))
		if yamlnode.IsNull(pair.Value) {
			expected = fmt.Sprintf("{%s} to have no value", pair.Name)
		}
		if wrong := j.keyMismatch(pair); wrong != "" {
			j.fail(pair.Key, expected, wrong)
		}
	}
}

// keyMismatch returns what a key holds if that is not what the scenario gives, or "".
func (t *trial) keyMismatch(pair yamlnode.Pair) string {
	switch entry, set := t.tree.Blackboard().View(pair.Name); {
	case yamlnode.IsNull(pair.Value) && set:
		return cmp.Or(bt.Summarize(entry.Value), `""`)
	case yamlnode.IsNull(pair.Value):
		return ""
	case !set:
		return "it has no value"
	default:
		return t.entryMismatch(pair, entry.Value)
	}
}

// flow writes a value of the scenario on one line.
func flow(n *yaml.Node) string {
	bare := *yamlnode.Resolve(n)
	if bare.Kind == yaml.ScalarNode {
		return bare.Value
	}
	bare.Style, bare.Anchor, bare.HeadComment, bare.LineComment, bare.FootComment = yaml.FlowStyle, "", "", "", ""
	text, _ := yaml.Marshal(&bare) // it was parsed, so it can be written
	return strings.Join(strings.Fields(string(text)), " ")
}

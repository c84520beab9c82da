package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// What the explore command needs of scenarios: to derive one from another, and to see inside a run.

// Read is Load for a file that has been parsed.
func (c Config) Read(file string, document *yaml.Node) ([]*Scenario, error) {
	return c.read(&reader{yamlnode.Reader{File: file}}, document)
}

// With returns a scenario that adds keys to this one, as a scenario adds to the top of its file.
func (s *Scenario) With(keys *yaml.Node) (*Scenario, error) {
	r := &reader{yamlnode.Reader{File: s.Pos.File}}
	derived, _ := r.scenario(*s, yamlnode.Pair{Name: s.Name, Key: keys, Value: keys})
	derived.Pos, derived.derived = s.Pos, true
	return &derived, r.err()
}

// Limits end a run before its timeout, once the tree has done nothing new for a time or for a number of
// changes of status. Zero is no limit.
type Limits struct {
	Lull    time.Duration
	Changes int
}

// A Trace is a run as explore sees it.
type Trace struct {
	*runcheck.Trace
	// Result is as under "expect".
	Result string
	// Conduct is the calls, and then the result: all that can be seen of the tree from outside, less the times.
	// It has the calls only with Config.ShowSent.
	Conduct []string
	// Mocks are the names of all that there are, in order.
	Mocks []string
	// Answerers are the servers and mocks that were called.
	Answerers map[string]Answerer
}

// An Answerer is a server or a mock, with what it could answer instead.
type Answerer struct {
	IsMock   bool
	IsAction bool            // it is an action server, or the mock of an action node
	Codes    []string        // the names of its error codes
	Flags    map[string]bool // its reply's fields of type bool, with their usual values
}

// Trace is Run, with all of the result's Trace filled in.
func (s *Scenario) Trace(limits Limits) *Result { return s.run(&limits) }

func (t *trial) startMonitor() {
	config := runcheck.Config{
		Now: t.history.now, Hears: t.hears, FromGoal: func() float64 { return t.fromGoal(t.latestGoal()) },
		Mocked: func(n *bt.Node) bool { return t.mocks[n.Name()] != nil || t.mocks[n.ID()] != nil },
	}
	if g := t.events[0].goal; g != nil && g.through {
		config.GoalKey = nav2.KeyGoals
	} else if g != nil && g.served == nil {
		config.GoalKey = nav2.KeyGoal
	}
	t.monitor = runcheck.New(t.tree, config)
	t.env.WatchGoals(t.monitor.OnGoalEvent)
}

// hears reports whether a condition judges a topic, by a subscription of its own or, as some of Nav2's do, at second hand.
func (t *trial) hears(n *bt.Node) bool {
	return t.env.Guards(n) || slices.Contains([]string{"TransformAvailable", "InitialPoseReceived", "IsWithinPathTrackingBounds"}, n.ID())
}

// beyondLimits reports whether a run has become a repetition that nothing is going to change.
func (t *trial) beyondLimits() bool {
	if t.limits == nil || t.monitor == nil {
		return false
	}
	lull, changes := t.monitor.Lull()
	return t.limits.Changes > 0 && changes > t.limits.Changes ||
		t.limits.Lull > 0 && lull > t.limits.Lull && t.played == len(t.events) && !slices.ContainsFunc(t.wardens, (*warden).waits)
}

func (t *trial) trace() *Trace {
	trace := &Trace{Trace: &runcheck.Trace{}, Result: running, Answerers: map[string]Answerer{}, Mocks: slices.Sorted(maps.Keys(t.mocks))}
	if t.over() {
		trace.Result = t.ending.result
	}
	if t.monitor != nil {
		trace.Trace = t.monitor.End(t.end())
	}
	for _, e := range t.history.entries {
		if e.note == "" && t.config.ShowSent {
			trace.Conduct = append(trace.Conduct, e.deed.String()+e.sent)
		}
	}
	trace.Conduct = append(trace.Conduct, "result: "+trace.Result)
	if t.over() && t.ending.code != 0 {
		trace.Conduct = append(trace.Conduct, fmt.Sprint("error code ", t.ending.code))
	}
	for _, p := range trace.Points {
		if _, known := trace.Answerers[p.Server]; !known && p.Server != "" {
			trace.Answerers[p.Server] = t.answerer(p.Server)
		}
	}
	return trace
}

func (t *trial) end() runcheck.End {
	end := runcheck.End{Decider: t.outcome.Node, FromEarlierGoal: math.Inf(1)}
	if t.over() {
		end.Result = t.ending.result
	}
	if fault, ok := errors.AsType[*bt.Fault](t.faulted.Reason); ok && t.faulted.Verdict == runner.Faulted {
		end.Decider, end.Fault = fault.Node, fault.Err
	}
	for _, e := range t.events[:t.played] {
		if e.goal != t.latestGoal() {
			end.FromEarlierGoal = min(end.FromEarlierGoal, t.fromGoal(e.goal))
		}
	}
	for _, s := range t.servers {
		end.Busy = end.Busy || s.busy()
		end.Unanswered = end.Unanswered || s.gone || s.latest == hang
	}
	for _, m := range t.mocks {
		end.Unanswered = end.Unanswered || m.latest == running
	}
	return end
}

// latestGoal returns nil if the tree runs on its own.
func (t *trial) latestGoal() (latest *goal) {
	for _, e := range t.events[:t.played] {
		latest = cmp.Or(e.goal, latest)
	}
	return latest
}

func (t *trial) fromGoal(g *goal) float64 {
	if g == nil || len(g.poses) == 0 {
		return math.Inf(1)
	}
	return t.robot.distance(g.poses[len(g.poses)-1])
}

func (t *trial) answerer(name string) Answerer {
	s := t.servers[name]
	if s == nil {
		return Answerer{IsMock: true, IsAction: slices.ContainsFunc(t.treeNodes(), func(n *bt.Node) bool {
			return n.Kind() == bt.KindAction && isCalled(n, name)
		})}
	}
	a := Answerer{IsAction: s.action != nil, Flags: map[string]bool{}}
	for field, typ := range s.reply.Fields() {
		switch {
		case field == "error_code" && a.IsAction:
			a.Codes = codesOf(typ)
		case typ.GoType().Kind() == reflect.Bool && field != "was_completed":
			a.Flags[field] = field == "success" || field == "is_valid"
		}
	}
	if usual := s.scripted(); usual.verb == succeed {
		for _, pair := range (&reader{}).Pairs(usual.fields, "") {
			if _, isFlag := a.Flags[pair.Name]; isFlag {
				a.Flags[pair.Name] = strings.EqualFold(flow(pair.Value), "true")
			}
		}
	}
	return a
}

// codesOf leaves out the codes that only a client reports.
func codesOf(field *dynamic.Type) (names []string) {
	for name, value := range field.Constants() {
		if value.Type().GoType() == field.GoType() && !value.Reflect().IsZero() && name != "GOAL_REJECTED" && name != "SEND_GOAL_FAILURE" {
			names = append(names, name)
		}
	}
	return names
}

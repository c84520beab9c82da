package scenario

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

const (
	// settleTime bounds the start and the end of a run.
	settleTime = time.Minute
	// maxRealTime is how long a run keeps to the wall clock for the sake of threaded actions.
	maxRealTime = 10 * time.Second
)

// A trial is one run of a scenario. It is the runner.Watcher of the tree.
type trial struct {
	*world
	tested    *ros.Node
	subject   subject
	order     order
	played    int             // events
	unwritten []yamlnode.Pair // blackboard entries that wait for the tree
	mocks     map[string]*playback
	wardens   []*warden
	limits    *Limits           // nil unless the run is traced
	monitor   *runcheck.Monitor // nil unless it is traced, or is to be free of faults
	env       *rosaction.Env

	tree     *bt.Tree
	threaded []*bt.Node
	realTime time.Duration  // spent on them
	reached  []bool         // by UID
	keys     []string       // that the main blackboard knew of before the scenario wrote to it
	outcome  runner.Outcome // of the latest run
	faulted  runner.Outcome // the first run that did
	ending   *ending        // of the latest goal; nil while that runs
	endedAt  time.Duration
}

// Run plays the scenario. It shares nothing with other runs, except through the node sets.
func (s *Scenario) Run() *Result { return s.run(nil) }

func (s *Scenario) run(limits *Limits) *Result {
	result := &Result{Scenario: s}
	start := time.Now()
	t, err := newTrial(s)
	if err == nil {
		t.limits = limits
		err = errors.Join(t.run(result), t.close())
	}
	if err != nil && len(s.unresolved) > 0 {
		err = errors.Join(s.unresolved, err)
	}
	result.Invalid, result.Elapsed = err, time.Since(start)
	return result
}

func newTrial(s *Scenario) (*trial, error) {
	types, err := s.typeCache.library(s)
	if err != nil {
		return nil, err
	}
	w, err := newWorld(s, types)
	if err != nil {
		return nil, err
	}
	t := &trial{world: w, order: order{world: w}}
	t.mocks = map[string]*playback{}
	for _, u := range s.rules {
		t.wardens = append(t.wardens, &warden{rule: u, trial: t, open: u.after == nil})
	}
	w.history.onCall = t.onCall
	t.tested, err = ros.NewNode(ros.Config{
		Name: testedName, Distro: s.Distro, Args: ros.Args{Overrides: s.Overrides()},
		Driver: w, Loop: w.loop, Getenv: s.config.getenv, Bare: true,
	})
	if err != nil {
		return nil, err
	}
	settings, err := navigator.ReadSettings(t.tested)
	if err != nil {
		return nil, err
	}
	w.robot, err = newRobot(w.node, settings, w.report)
	return t, err
}

// Overrides returns the node's parameters. The last are those that a trial depends on.
func (s *Scenario) Overrides() []param.Override {
	overrides := slices.Concat(s.fromFile, s.config.Parameters)
	for _, p := range s.parameters {
		overrides = append(overrides, p.Override)
	}
	set := func(name string, value param.Value) {
		overrides = append(overrides, param.Override{Nodes: "/**", Name: name, Value: value, Source: s.Pos.String()})
	}
	set("use_sim_time", param.Of(false))
	set("autostart_node", param.Of(false))
	set("bond_heartbeat_period", param.Of(0.0))
	set("diagnostic_updater.period", param.Of(0.0))
	if tree := s.treeName(); tree != "" && s.navigates() && s.events[0].goal.served == nil {
		set("default_"+strings.Replace(s.events[0].goal.action(), "navigate", "nav", 1)+"_bt_xml", param.Of(tree))
	}
	return overrides
}

// treeName is what the navigator calls the tree. From Lyrical on, an ID will do.
func (s *Scenario) treeName() string {
	if s.Tree == "" && s.Distro >= distro.Lyrical {
		return s.treeID
	}
	return s.Tree
}

func (t *trial) connect() (*ros.Node, error) { return t.tested, nil }

// run fills in the result, or returns what is wrong with the scenario or its tree.
func (t *trial) run(result *Result) (err error) {
	newSubject := newSolo
	if t.navigates() {
		newSubject = newNavigation
	}
	if t.subject, err = newSubject(t); cmp.Or(t.invalid(), err) != nil {
		return cmp.Or(t.invalid(), err)
	}
	t.history.start = t.loop.Now()
	t.robot.place(*cmp.Or(t.events[0].robot, &pose{}))
	t.played, t.unwritten = 1, t.events[0].blackboard
	t.report(t.subject.begin(t.events[0].goal))
	for _, e := range t.events[1:] {
		t.loop.After(e.at, func() { t.play(e) })
	}
	t.loop.Await(t.timeout, func() bool { return t.over() || t.err != nil || len(t.problems.Problems) > 0 || t.beyondLimits() })
	t.loop.RunFor(0) // what the last tick sent
	if err := t.invalid(); err != nil {
		return err
	}
	if !t.derived {
		t.checkNames()
	}
	t.judge(result)
	return t.invalid()
}

func (t *trial) invalid() error { return cmp.Or(t.problems.err(), t.err) }

// over reports whether the last goal has ended.
func (t *trial) over() bool {
	return t.ending != nil && !slices.ContainsFunc(t.events[t.played:], func(e event) bool { return e.goal != nil })
}

func (t *trial) onCall(call *entry, message dynamic.Value) {
	for _, w := range t.wardens {
		w.see(call, message)
	}
	if name := call.deed.endpoint; t.monitor != nil && call.deed.verb == "" && (t.servers[name] != nil || t.mocks[name] != nil) {
		t.monitor.Called(name, t.history.counts[call.deed])
	}
	if t.order.see(call, message); t.mocks[call.deed.endpoint] != nil {
		return // it sends nothing
	}
	if t.config.ShowSent && call.deed.verb != cancel {
		call.sent = " " + describe(message)
	}
	if t.config.OnCall != nil {
		t.config.OnCall(call.deed.String(), message)
	}
}

func (t *trial) ended(end ending) { t.ending, t.endedAt = &end, t.history.now() }

func (t *trial) RunStarted(run runner.Run) {
	if t.tree == run.Tree {
		if t.monitor != nil {
			t.monitor.NewGoal()
		}
		return
	}
	t.tree, t.keys = run.Tree, run.Tree.KnownKeys()
	t.threaded = slices.DeleteFunc(slices.Clone(t.tree.Nodes()), func(n *bt.Node) bool { return !n.Threaded() })
	reached := make([]bool, len(t.tree.Nodes())+1)
	t.reached = reached
	t.tree.Observe(func(n *bt.Node, _, _ bt.Status) { reached[n.UID()] = true })
	if !t.config.everyTick {
		t.tree.TrackSteadiness()
	}
	t.write(t.unwritten)
	t.unwritten = nil
	for _, e := range t.events[:t.played] {
		t.force(e.conditions)
	}
	if t.limits != nil || t.expect.freeOf != nil {
		t.startMonitor()
	}
}

func (t *trial) Ticked() {
	if t.monitor != nil {
		t.monitor.Ticked()
	}
	for _, w := range t.wardens {
		w.see(nil, Message{})
	}
	// Virtual time would be over before a goroutine had started.
	if t.realTime < maxRealTime && slices.ContainsFunc(t.threaded, isRunning) {
		t.realTime += t.robot.settings.LoopDuration
		time.Sleep(min(t.robot.settings.LoopDuration, maxRealTime))
	}
}

func (t *trial) RunEnded(outcome runner.Outcome) {
	t.outcome = outcome
	if outcome.Verdict == runner.Faulted && t.faulted.Verdict == 0 {
		t.faulted = outcome
	}
}

func (t *trial) close() error {
	var err error
	if t.subject != nil {
		err = t.subject.close()
	}
	return errors.Join(err, t.tested.Close())
}

// Package runcheck watches one run of a tree for what is wrong in any tree, and notes where the run could have gone otherwise.
package runcheck

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Kind names a kind of fault, as scenarios spell it.
type Kind string

// The kinds that a Monitor finds.
const (
	NodeFault      Kind = "fault"
	UnsetInput     Kind = "unset_input"
	FalseSuccess   Kind = "false_success"
	IgnoredGoal    Kind = "ignored_goal"
	Endless        Kind = "endless"
	TwoMotions     Kind = "two_motions"
	WastedRecovery Kind = "wasted_recovery"
)

// The kinds that take more than a Monitor to find.
const (
	BrokenRule Kind = "broken_rule"
	IdleGuard  Kind = "idle_guard"
	NoSuccess  Kind = "no_success"
	Difference Kind = "difference"
)

// Kinds lists those that a Monitor finds.
func Kinds() []Kind {
	return []Kind{NodeFault, UnsetInput, FalseSuccess, IgnoredGoal, Endless, TwoMotions, WastedRecovery}
}

// A Fault is something wrong with a tree.
type Fault struct {
	Kind Kind
	diag.Diagnostic
	Advice string // may be empty
}

// Label names a node for people.
func Label(n *bt.PlanNode) string {
	if n.Name == n.Manifest.ID {
		return n.Name
	}
	return fmt.Sprintf("%s %q", n.Manifest.ID, n.Name)
}

// Config says what a Monitor needs to know beside the tree.
type Config struct {
	Now func() time.Duration
	// GoalKey holds the pose or poses that the robot is to reach. It is empty if there are none.
	GoalKey string
	// FromGoal returns how far the robot is from its latest goal.
	FromGoal func() float64
	// Hears reports whether a condition judges a topic, and Mocked whether a mock has taken a node's place.
	Hears, Mocked func(*bt.Node) bool
}

// A Monitor follows one tree through one run.
type Monitor struct {
	Trace
	config Config
	tree   *bt.Tree
	nodes  []watched // by UID, from 1

	state    state
	novelty  novelty
	known    map[Point]bool // with no time or number
	senders  map[string]*bt.Node
	movers   []*watched // all that move the robot, and some that have ceased to
	goal     goalState
	recovery recovery
}

// watched is what is known of one node.
type watched struct {
	*bt.Node
	had         Results
	lastResult  bt.Status
	mocked      bool
	startedAt   time.Duration
	sensor      *Sensor
	inputs      []input
	servesGoal  bool // it reads the goal, or something made of it
	movingOn    string
	wasCanceled bool
}

// New returns a Monitor of a tree that is about to run.
func New(tree *bt.Tree, config Config) *Monitor {
	m := &Monitor{
		config: config, tree: tree, nodes: make([]watched, len(tree.Nodes())+1), known: map[Point]bool{}, senders: map[string]*bt.Node{},
	}
	for _, n := range tree.Nodes() {
		m.nodes[n.UID()].Node = n
		m.Plan = append(m.Plan, n.Plan())
		m.nodes[n.UID()].mocked = config.Mocked(n)
		if n.Kind() == bt.KindCondition && (config.Hears(n) || config.Mocked(n)) {
			m.nodes[n.UID()].sensor = &Sensor{UID: n.UID()}
			m.Sensors = append(m.Sensors, m.nodes[n.UID()].sensor)
		}
	}
	m.traceKeys()
	tree.Observe(m.onChange)
	return m
}

// report returns the fault as it is kept: one of a kind for each node and severity.
func (m *Monitor) report(kind Kind, severity diag.Severity, n *bt.Node, format string, args ...any) *Fault {
	i := slices.IndexFunc(m.Faults, func(f Fault) bool { return f.Kind == kind && f.Pos == n.Pos() && f.Severity == severity })
	if i < 0 {
		i = len(m.Faults)
		m.Faults = append(m.Faults, Fault{Kind: kind, Diagnostic: diag.Diagnostic{Pos: n.Pos(), Severity: severity, Message: fmt.Sprintf(format, args...)}})
	}
	return &m.Faults[i]
}

// acts reports whether n is an action that may reach beyond the blackboard.
func acts(n *bt.Node) bool { return n.Kind() == bt.KindAction && !n.Plan().Manifest.Builtin }

// callsServer reports whether a node is the client of an action or a service.
func callsServer(n *bt.Node) bool {
	return n.Kind() == bt.KindAction && n.Plan().Manifest.Port("server_timeout") != nil
}

func (m *Monitor) onChange(n *bt.Node, from, to bt.Status) {
	w := &m.nodes[n.UID()]
	if w.had == 0 {
		m.checkInputs(w, to)
	}
	m.noteChange(w, from, to)
	if starts := from != bt.Running && to != bt.Idle; starts {
		w.startedAt = m.config.Now()
		m.goal.started(w)
		m.recovery.started(n)
	}
	if to.Completed() {
		w.lastResult = to
		m.checkReason(w, to)
		m.noteEnd(w, to)
		m.recovery.ended(n, to)
	}
}

// OnGoalEvent follows the goals that the tree's nodes send.
func (m *Monitor) OnGoalEvent(event rosaction.GoalEvent) {
	if event.Node == nil || event.Node.UID() >= len(m.nodes) || m.nodes[event.Node.UID()].Node != event.Node {
		return
	}
	w := &m.nodes[event.Node.UID()]
	w.wasCanceled = event.Stage == rosaction.GoalCanceled
	if event.Stage != rosaction.GoalSent {
		return
	}
	m.senders[event.Server] = w.Node
	m.goal.started(w)
	if event.Moves {
		m.checkMotions(w, event.Server)
		m.checkPaths(w)
	}
}

// checkMotions looks for a motion that another server is still at. A goal for the same server replaces the one before.
func (m *Monitor) checkMotions(w *watched, server string) {
	m.movers = slices.DeleteFunc(m.movers, func(other *watched) bool { return other.movingOn == "" })
	for _, other := range m.movers {
		if other.movingOn != server {
			m.report(TwoMotions, diag.SeverityWarning, w.Node, "%s moves the robot while %s (line %d) still does",
				Label(w.Plan()), Label(other.Plan()), other.Pos().Line)
		}
	}
	if w.movingOn == "" {
		m.movers = append(m.movers, w)
	}
	w.movingOn = server
}

// An End is how a run ended.
type End struct {
	// Result is success, failure or canceled, or empty if the tree is still running.
	Result string
	// Decider is the node that decided a failure, or that faulted with Fault.
	Decider *bt.Node
	Fault   error
	// FromEarlierGoal is how far the robot is from the nearest of the goals that it had before the latest.
	FromEarlierGoal float64
	// Unanswered says that some server has gone for good, or never answers.
	Unanswered bool
	// Busy says that some server is at work on a goal.
	Busy bool
}

// End makes the checks that need the whole run, and returns what the Monitor saw.
func (m *Monitor) End(end End) *Trace {
	m.closeState()
	m.Reached = make([]Results, len(m.Plan))
	for i := range m.Reached {
		m.Reached[i] = m.nodes[i+1].had
	}
	switch {
	case end.Fault != nil:
		m.Reached[end.Decider.UID()-1] |= 1 << bt.Failure
		fault := m.report(NodeFault, diag.SeverityError, end.Decider, "%s faults: %v", Label(end.Decider.Plan()), end.Fault)
		if errors.Is(end.Fault, bt.ErrUnset) {
			fault.Advice = `if the key comes from outside the tree, give it in a --scenario: under "send" if a served action's goal has it, or else under "blackboard"`
		}
	case end.Result == "":
		m.checkEndless(end)
	case end.Result == "failure" && m.recovery.unused != nil:
		m.report(WastedRecovery, diag.SeverityWarning, m.recovery.unused,
			"%s succeeds, but the tree then gives up without trying again", Label(m.recovery.unused.Plan()))
	}
	if end.Fault == nil {
		m.checkGoal(end)
	}
	trace := m.Trace // which keeps no tree alive
	return &trace
}

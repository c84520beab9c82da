package nav2

import (
	"cmp"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	// replanPatience is how long the robot stays on an outdated path while
	// other nodes run, in the hope that one of them is planning.
	replanPatience = 5 * time.Second
	// discardLimit is how many plans in a row preemptions may discard.
	discardLimit = 3
)

// NeedsRestart reports whether a preempted tree will not serve its new goal
// unless it is halted, reset and run from the start. A navigator asks after
// every tick, and passes that tick's status.
//
// A preemption changes Env.Mission and leaves the tree running. A tree that
// replans needs no more: its throttles start their children over, planners ask
// again, and FollowPath drives on until the new path comes, but does not end on
// the old one. A tree that plans only once would wait for ever, or succeed on the old plan.
func NeedsRestart(env *rosaction.Env, tree *bt.Tree, status bt.Status) bool {
	plans, err := ledgerOf(env)
	if err != nil || plans.root != tree.Root() {
		return false
	}
	if status == bt.Success {
		return plans.stalled || plans.mission != env.Mission()
	}
	return plans.stalled
}

// PlanOverdue reports whether preemptions come faster than the planner answers.
// While it does, a navigator lets the next one wait, or the robot would never get a path.
func PlanOverdue(env *rosaction.Env, tree *bt.Tree) bool {
	plans, err := ledgerOf(env)
	return err == nil && plans.root == tree.Root() &&
		plans.discarded >= discardLimit && plans.planner.Status() == bt.Running
}

// planLedger is what the nodes of the running tree know together about its plan.
type planLedger struct {
	env *rosaction.Env
	planRecord
}

type planRecord struct {
	root      *bt.Node // of the tree that this is about
	mission   uint64   // that the newest path was made for
	planned   bool     // a planner of this package made it, so nothing newer can be fresher
	stalled   bool     // no path for the present mission is on its way
	planner   *bt.Node // that asked last
	discarded int      // requests in a row that a preemption overtook
}

func ledgerOf(env *rosaction.Env) (*planLedger, error) {
	return rosaction.Shared(env, "", func(*ros.Node) (*planLedger, error) { return &planLedger{env: env}, nil })
}

// planMember is one node's access to the ledger.
type planMember struct {
	ledger  *planLedger
	root    *bt.Node
	mission uint64 // that this node last worked for
	worked  bool
}

func joinLedger(env *rosaction.Env, n *bt.Node) (planMember, error) {
	ledger, err := ledgerOf(env)
	return planMember{ledger: ledger, root: rootOf(n)}, err
}

// record returns the ledger's record, which becomes that of this node's tree.
func (m *planMember) record() *planRecord {
	if m.ledger.root != m.root {
		m.ledger.planRecord = planRecord{root: m.root, mission: m.ledger.env.Mission()}
	}
	return &m.ledger.planRecord
}

func (m *planMember) begin() { m.mission, m.worked = m.ledger.env.Mission(), true }

// outdated reports whether the node's last work was for an earlier mission.
func (m *planMember) outdated() bool { return m.worked && m.mission != m.ledger.env.Mission() }

func (m *planMember) forget() {
	m.worked = false
	if m.ledger.root == m.root {
		m.ledger.planRecord = planRecord{}
	}
}

// A pathIntake hands a node the path on its port, unless that was planned for an earlier mission.
type pathIntake struct {
	planMember
	node    *bt.Node
	version uint64 // of the port when its path was last taken
	waiting bool
	waited  stopwatch
}

func newPathIntake(env *rosaction.Env, n *bt.Node) (pathIntake, error) {
	member, err := joinLedger(env, n)
	return pathIntake{planMember: member, node: n}, err
}

// take returns the port's path, or rosaction.ErrNotYet while the node must wait for a newer one.
func (in *pathIntake) take(port *bt.In[nav_msgs.Path]) (nav_msgs.Path, error) {
	path, err := port.Get()
	plan := in.record()
	behind := plan.planned && plan.mission != in.ledger.env.Mission()
	if behind || in.outdated() && (port.Version() == in.version || len(path.Poses) == 0) {
		in.wait(plan)
		return nav_msgs.Path{}, rosaction.ErrNotYet
	}
	in.begin()
	plan.mission, in.version, in.waiting = in.mission, port.Version(), false
	return path, cmp.Or(err, finitePoses("the path", path.Poses...))
}

func (in *pathIntake) wait(plan *planRecord) {
	// The first tick proves nothing: a planner later in the tree has not had its turn.
	if !in.waiting {
		in.waiting = true
		in.waited.restart(in.node)
		return
	}
	if !atWork(in.root, in.node) || in.waited.elapsed(in.node) > replanPatience {
		plan.stalled = true
	}
}

// A pathBridge carries a node that reads the path over a preemption. That empties the path, but the
// robot drives on until a pipeline's planner has a new one, and a later stage must not fail meanwhile.
type pathBridge struct {
	node    *bt.Node
	env     *rosaction.Env
	last    nav_msgs.Path
	mission uint64 // that last was read in
}

func (c catalog) newPathBridge(n *bt.Node) pathBridge { return pathBridge{node: n, env: c.env} }

// spans takes the path on the node's port, and reports whether the robot is still on b.last instead.
func (b *pathBridge) spans(path nav_msgs.Path) bool {
	if len(path.Poses) == 0 && len(b.last.Poses) > 0 && b.mission != b.env.Mission() && earlierStageAtWork(b.node) {
		return true
	}
	b.last, b.mission = path, b.env.Mission()
	return false
}

// earlierStageAtWork reports whether the pipeline around n is still busy with
// what n's stage builds on, such as the route that it plans along.
func earlierStageAtWork(n *bt.Node) bool {
	for stage := n; stage.Parent() != nil; stage = stage.Parent() {
		if pipeline := stage.Parent(); pipeline.ID() == "PipelineSequence" {
			stages := pipeline.Children()
			return slices.ContainsFunc(stages[:slices.Index(stages, stage)], func(n *bt.Node) bool { return atWork(n, nil) })
		}
	}
	return false
}

// atWork reports whether any leaf at or under n, except the one given, is RUNNING.
func atWork(n, except *bt.Node) bool {
	children := n.Children()
	if len(children) == 0 {
		return n != except && n.Status() == bt.Running
	}
	return slices.ContainsFunc(children, func(child *bt.Node) bool { return atWork(child, except) })
}

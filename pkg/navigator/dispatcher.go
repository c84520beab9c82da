package navigator

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

var (
	errInactive  = errors.New("the navigator is not active")
	errPreempted = errors.New("a newer goal took its place")
)

// A dispatcher takes the goals of both actions from acceptance to their one result.
//
// Goals and cancels can arrive in the middle of a tick, so their callbacks only
// take note. A loop task then vets the waiting goals in order, and only a goal
// that is fit to run touches the running one.
type dispatcher struct {
	node     *ros.Node
	env      *rosaction.Host
	params   parameters
	robot    *robot
	runner   *runner.Runner
	task     *loop.Timer
	feedback *feedback
	unwatch  func()

	shutBy   error // why no goal is taken; nil while open
	waiting  []*mission
	current  *mission // on the runner
	settling int      // results held back until the robot has stopped
	onIdle   func()
}

func newDispatcher(node *ros.Node, env *rosaction.Host, params parameters, robot *robot, watchers []runner.Watcher) *dispatcher {
	d := &dispatcher{node: node, env: env, params: params, robot: robot, shutBy: errInactive}
	d.task = node.Loop().NewTask(d.advance)
	d.feedback = &feedback{node: node, robot: robot}
	d.runner = runner.New(runner.Config{
		Loop:     node.Loop(),
		Period:   params.settings.LoopDuration,
		Log:      node.Logger(),
		OnPeriod: func() { d.feedback.send(d.current) },
		Restart:  d.needsRestart,
	})
	d.runner.Watch(watchers...)
	env.SetInterrupt(d.runner.Stopping)
	d.unwatch = env.WatchGoals(func(event rosaction.GoalEvent) {
		if d.current != nil {
			d.current.tree.goalUse.note(event)
		}
	})
	return d
}

// Close lets go of the Env, which outlives the dispatcher.
func (d *dispatcher) Close() error {
	d.unwatch()
	return nil
}

func (d *dispatcher) open() { d.shutBy = nil }

// shut aborts every goal, and rejects new ones until open.
func (d *dispatcher) shut(reason error) {
	if d.shutBy == nil {
		d.shutBy = reason
	}
	d.runner.Stop(runner.Aborted, reason)
	d.task.Reset(0)
}

// whenIdle calls done once every goal has its result. Call it only while shut.
func (d *dispatcher) whenIdle(done func()) {
	d.onIdle = done
	d.task.Reset(0)
}

func (d *dispatcher) submit(m *mission) {
	m.deadline = d.node.Loop().Now().Add(d.params.settings.TransformTolerance)
	d.waiting = append(d.waiting, m)
	d.task.Reset(0)
}

// noteCancel acts on a cancel request, whichever goal it was for.
func (d *dispatcher) noteCancel() {
	if d.current != nil && d.current.caller.cancelRequested() {
		d.runner.Stop(runner.Canceled, nil)
	}
	if len(d.waiting) > 0 {
		d.task.Reset(0)
	}
}

func (d *dispatcher) advance() {
	d.waiting = slices.DeleteFunc(d.waiting, d.withdraw)
	for len(d.waiting) > 0 && !d.runner.Stopping() { // the end of a stopping run calls us again
		if !d.admit(d.waiting[0]) {
			break
		}
		d.waiting = slices.Delete(d.waiting, 0, 1)
	}
	if done := d.onIdle; done != nil && d.current == nil && d.settling == 0 {
		d.onIdle = nil
		done()
	}
}

// withdraw ends a waiting goal that is no longer wanted, and reports whether it did.
func (d *dispatcher) withdraw(m *mission) bool {
	switch {
	case m.caller.cancelRequested():
		d.turnAway(m, report{verdict: runner.Canceled})
	case d.shutBy != nil:
		d.turnAway(m, report{verdict: runner.Aborted, message: d.shutBy.Error()})
	default:
		return false
	}
	return true
}

// admit starts or refuses a goal, or returns false if it must wait longer.
func (d *dispatcher) admit(m *mission) bool {
	err := d.vet(m)
	switch {
	case errors.Is(err, errNotYet), err == nil && d.starvesPlanner(m):
		d.task.Reset(pollPeriod)
		return false
	case err != nil:
		d.turnAway(m, refusalReport(d.node.Distro(), m.lane.action, err))
	case d.current == nil:
		d.start(m)
	case d.current.tree == m.tree:
		d.preempt(m)
	default:
		d.runner.Stop(runner.Preempted, errPreempted)
		return false
	}
	return true
}

// starvesPlanner reports whether preempting now would discard yet another plan before the robot gets one.
func (d *dispatcher) starvesPlanner(m *mission) bool {
	return d.current != nil && d.current.tree == m.tree && nav2.PlanOverdue(d.env.Env, m.tree.Tree)
}

func (d *dispatcher) turnAway(m *mission, r report) {
	m.lane.release(m.tree)
	if m.lane.statusesKey != "" {
		r.waypoints = conclude(pendingWaypoints(m.request.goals), r.verdict)
	}
	d.answer(m, r)
}

func (d *dispatcher) start(m *mission) {
	m.lane.install(m.tree)
	m.tree.Reset()
	d.begin(m)
	m.tree.goalUse.startOver(d.env.Mission())
	d.runner.Start(m.run(), d.end)
	d.brief(m)
}

// preempt hands the running tree a new goal. The robot keeps driving meanwhile.
func (d *dispatcher) preempt(m *mission) {
	old := d.current
	result := old.lane.board.report(runner.Outcome{Verdict: runner.Preempted, Reason: errPreempted})
	d.begin(m)
	d.runner.Preempt(m.run())
	d.answerPreempted(old, result)
	d.brief(m)
}

func (d *dispatcher) answerPreempted(old *mission, result report) { d.answer(old, result) }

// needsRestart reports whether a preempted tree must run from the start to serve its new goal.
func (d *dispatcher) needsRestart(tree *bt.Tree, status bt.Status) bool {
	use := &d.current.tree.goalUse
	restart := nav2.NeedsRestart(d.env.Env, tree, status) || status == bt.Success && use.outdated(d.env.Mission())
	if restart {
		use.startOver(d.env.Mission())
	}
	return restart
}

func (d *dispatcher) begin(m *mission) {
	d.current, m.started = m, d.node.Clock().Now()
	d.env.NextMission()
	d.feedback.forgetPath()
}

// brief puts the goal on the blackboard, ahead of the run's first tick.
func (d *dispatcher) brief(m *mission) {
	d.node.Logger().Info(fmt.Sprintf("Navigating %s with %s", m, m.tree))
	if err := m.lane.board.prepare(m.request.goals, m.tree.errorOutputs); err != nil {
		d.runner.Stop(runner.Faulted, fmt.Errorf("the goal cannot be put on the blackboard: %w", err))
	}
}

// end holds a finished run's result back until the goals that its tree gave up have ended.
func (d *dispatcher) end(outcome runner.Outcome) {
	m := d.current
	d.current = nil
	result := m.lane.board.report(outcome)
	d.settling++
	d.task.Reset(0)
	d.env.WhenSettled(func(err error) {
		d.settling--
		if d.onIdle != nil {
			d.task.Reset(0)
		}
		if err != nil {
			result = result.unsettled(d.node.Distro(), m.lane.action, err)
		}
		d.answer(m, result)
	})
}

func (d *dispatcher) answer(m *mission, r report) {
	m.caller.answer(r)
	d.node.Logger().Log(r.level(), fmt.Sprintf("The goal %s %s", m, r))
}

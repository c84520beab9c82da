package navigator

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A request is a goal of either action.
type request struct {
	tree  string         // empty: the default
	goals nav_msgs.Goals // exactly one pose for navigate_to_pose
}

// A caller is whoever sent a goal.
type caller interface {
	cancelRequested() bool
	inform(*progress)
	answer(report) // exactly once
}

// A navigationGoal is an accepted goal, from its arrival to its result. It is an executor.Goal.
type navigationGoal struct {
	*configured
	id        [16]byte
	navigator *navigator
	request   request
	caller    caller

	arrived  time.Time   // loop time
	located  bool        // whether request.goals is ready for the blackboard
	wanted   *wantedTree // nil until a tree is chosen
	tree     *loadedTree // nil until it is loaded
	feedback *feedback   // nil until the goal starts
	result   report
}

func (g *navigationGoal) Describe() runner.Run {
	return runner.Run{Navigator: g.navigator.action, GoalID: g.id, Goal: g.String()}
}

func (g *navigationGoal) CancelRequested() bool { return g.caller.cancelRequested() }

func (g *navigationGoal) Write() (keys []string, err error) {
	g.node.Logger().Info(fmt.Sprintf("Navigating %s with %s", g, g.tree))
	n := g.navigator
	hold(&n.tree, g.tree)
	g.feedback = &feedback{node: g.node, robot: g.robot, navigator: n, started: g.node.Clock().Now()}
	if g.tree.Root().Status() != bt.Running { // after a preemption the robot drives on along the old path
		err = n.blackboard.path.Set(nav_msgs.Path{})
	}
	return []string{n.goalKey}, errors.Join(err, n.blackboard.writeGoal(g.request.goals, g.tree.errorOutputs))
}

func (g *navigationGoal) Feedback() {
	if g.only == "" && g.feedback.measure() {
		g.caller.inform(&g.feedback.latest)
	}
}

func (g *navigationGoal) End(outcome runner.Outcome) {
	defer hold(&g.tree, nil)
	if g.feedback != nil {
		g.result = g.navigator.blackboard.report(outcome)
		return
	}
	g.result = refusalReport(g.node.Distro(), g.navigator.action, outcome)
	if g.navigator.statusesKey != "" {
		g.result.waypoints = conclude(pendingWaypoints(g.request.goals), outcome.Verdict)
	}
}

func (g *navigationGoal) Answer(notStopped error) {
	if notStopped != nil {
		g.result = g.result.unsettled(g.node.Distro(), g.navigator.action, notStopped)
	}
	g.caller.answer(g.result)
	g.announce("The goal "+g.String(), g.result)
}

func (g *navigationGoal) String() string { return g.request.String() }

// String says where the goal leads.
func (r request) String() string {
	poses := r.goals.Goals
	if len(poses) == 0 {
		return "through no poses"
	}
	last := poses[len(poses)-1]
	to := fmt.Sprintf("to (%.2f, %.2f) in %q", last.Pose.Position.X, last.Pose.Position.Y, last.Header.FrameID)
	if len(poses) > 1 {
		return fmt.Sprintf("through %d poses %s", len(poses), to)
	}
	return to
}

// check refuses numbers that would reach the planner and the controller as nonsense.
func (r request) check() error {
	for i := range r.goals.Goals {
		if !finite(r.goals.Goals[i].Pose) {
			return fmt.Errorf("%s has a NaN or infinite coordinate", r.nameOfPose(i))
		}
	}
	return nil
}

func (r request) nameOfPose(index int) string {
	if len(r.goals.Goals) == 1 {
		return "the goal pose"
	}
	return fmt.Sprintf("the goal pose at index %d", index)
}

func finite(pose geometry_msgs.Pose) bool {
	p, q := pose.Position, pose.Orientation
	for _, v := range [...]float64{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W} {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}

package nav2

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type (
	followGoal     = nav2_msgs.FollowPathGoal
	followFeedback = nav2_msgs.FollowPathFeedback
	followResult   = nav2_msgs.FollowPathResult
)

func followPathServer() rosaction.ActionSpec[followGoal, followFeedback, followResult] {
	return moving(nav2_msgs.FollowPathAction(), "follow_path")
}

func (c catalog) followPath() error {
	return registerAction(c, "FollowPath", "Drives along a path, and switches to each new one without stopping.", followPathServer(),
		func(n *bt.Node) *followPath {
			return &followPath{env: c.env, outcome: newOutcome[followResult](c, n,
				errorCodes{unknown: nav2_msgs.FollowPathResultUnknown, timeout: nav2_msgs.FollowPathResultControllerTimedOut})}
		})
}

// followPath updates its goal when a plugin id or the path changes. After a
// preemption it drives on, but whatever becomes of the old path it stays
// RUNNING until it has followed one made for the new mission.
type followPath struct {
	Path            bt.In[nav_msgs.Path]               `port:"path" help:"path to follow"`
	Controller      bt.In[string]                      `port:"controller_id" help:"controller plugin to use"`
	GoalChecker     bt.In[string]                      `port:"goal_checker_id" help:"goal checker plugin to use"`
	ProgressChecker bt.In[string]                      `port:"progress_checker_id" help:"progress checker plugin to use (from Jazzy)"`
	PathHandler     bt.In[string]                      `port:"path_handler_id" help:"path handler plugin to use (Lyrical)"`
	Tracking        bt.Out[nav2_msgs.TrackingFeedback] `port:"tracking_feedback" help:"how far off the path the robot is (Lyrical)"`
	outcome[followResult]

	env    *rosaction.Env
	intake pathIntake
}

func (f *followPath) Init() (err error) {
	f.intake, err = newPathIntake(f.env, f.node)
	return err
}

func (f *followPath) OnTick(goal *followGoal) (err error) {
	if goal.Path, err = f.intake.take(&f.Path); err != nil {
		return err
	}
	_, err = f.readPlugins(goal)
	return err
}

func (f *followPath) OnWaitForResult(feedback *followFeedback, goal *followGoal) (update bool, err error) {
	if feedback != nil {
		f.Tracking.Set(feedback.TrackingFeedback)
	}
	newPath, err := f.readPath(goal)
	if err != nil || f.intake.outdated() {
		// Sent again now, the old path would pass for a goal of the new mission.
		return false, err
	}
	newPlugins, err := f.readPlugins(goal)
	return newPath || newPlugins, err
}

func (f *followPath) readPlugins(goal *followGoal) (changed bool, err error) {
	before := pluginsOf(goal)
	err = cmp.Or(optional(&f.Controller, &goal.ControllerID), optional(&f.GoalChecker, &goal.GoalCheckerID),
		optional(&f.ProgressChecker, &goal.ProgressCheckerID), optional(&f.PathHandler, &goal.PathHandlerID))
	return pluginsOf(goal) != before, err
}

func pluginsOf(goal *followGoal) [4]string {
	return [...]string{goal.ControllerID, goal.GoalCheckerID, goal.ProgressCheckerID, goal.PathHandlerID}
}

// readPath puts a new path into goal. A planner that fails leaves an empty
// one, and the robot carries on with what it has.
func (f *followPath) readPath(goal *followGoal) (changed bool, err error) {
	if f.Path.Version() == f.intake.version && !f.intake.outdated() {
		return false, nil
	}
	path, err := f.intake.take(&f.Path)
	switch {
	case errors.Is(err, rosaction.ErrNotYet), errors.Is(err, bt.ErrUnset):
		return false, nil
	case err != nil, len(path.Poses) == 0, path.Equal(&goal.Path):
		return false, err
	}
	goal.Path = path
	return true, nil
}

func (f *followPath) OnSuccess(result *followResult) bt.Status {
	return f.end(result, f.outcome.OnSuccess)
}

func (f *followPath) OnAborted(result *followResult) bt.Status {
	return f.end(result, f.outcome.OnAborted)
}

func (f *followPath) OnCancelled(result *followResult) bt.Status {
	return f.end(result, f.outcome.OnCancelled)
}

func (f *followPath) end(result *followResult, conclude func(*followResult) bt.Status) bt.Status {
	f.Tracking.Set(nav2_msgs.TrackingFeedback{})
	if f.intake.outdated() {
		return bt.Running
	}
	return conclude(result)
}

func (f *followPath) OnError(err *rosaction.Error) bt.Status {
	f.Tracking.Set(nav2_msgs.TrackingFeedback{})
	return f.outcome.OnError(err)
}

// OnHalted wipes the tracking error, or a bounds check that stopped the robot would never let it start again.
func (f *followPath) OnHalted() {
	f.Tracking.Set(nav2_msgs.TrackingFeedback{})
	f.intake.waiting = false
	f.outcome.OnHalted()
}

func (f *followPath) Reset() { f.intake.forget() }

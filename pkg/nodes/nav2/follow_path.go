package nav2

import (
	"cmp"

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
		func(n *bt.Node) *followPath { return &followPath{node: n, env: c.env} })
}

// followPath updates its goal when a plugin id or the path changes, and for a new navigation goal.
type followPath struct {
	Path            bt.In[nav_msgs.Path]               `port:"path" help:"path to follow"`
	Controller      bt.In[string]                      `port:"controller_id" help:"controller plugin to use"`
	GoalChecker     bt.In[string]                      `port:"goal_checker_id" help:"goal checker plugin to use"`
	ProgressChecker bt.In[string]                      `port:"progress_checker_id" help:"progress checker plugin to use (from Jazzy)"`
	PathHandler     bt.In[string]                      `port:"path_handler_id" help:"path handler plugin to use (Lyrical)"`
	Tracking        bt.Out[nav2_msgs.TrackingFeedback] `port:"tracking_feedback" help:"how far off the path the robot is (Lyrical)"`
	rosaction.ErrorPorts

	node    *bt.Node
	env     *rosaction.Env
	version uint64 // of the path that was last read
}

func (f *followPath) OnTick(goal *followGoal) error {
	f.version = f.Path.Version()
	_, err := f.readPlugins(goal)
	return cmp.Or(required(&f.Path, &goal.Path), finitePoses("the path", goal.Path.Poses...), err)
}

func (f *followPath) OnWaitForResult(feedback *followFeedback, goal *followGoal) (update bool, err error) {
	if feedback != nil {
		f.Tracking.Set(feedback.TrackingFeedback)
	}
	if f.node.Outdated() {
		return true, nil
	}
	newPath, pathErr := f.readPath(goal)
	newPlugins, pluginErr := f.readPlugins(goal)
	return newPath || newPlugins, cmp.Or(pathErr, pluginErr)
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
	if f.Path.Version() == f.version {
		return false, nil
	}
	f.version = f.Path.Version()
	path, err := f.Path.GetOr(nav_msgs.Path{})
	if err = cmp.Or(err, finitePoses("the path", path.Poses...)); err != nil || len(path.Poses) == 0 || path.Equal(&goal.Path) {
		return false, err
	}
	goal.Path = path
	return true, nil
}

func (f *followPath) OnSuccess(*followResult) bt.Status   { return f.end(bt.Success) }
func (f *followPath) OnAborted(*followResult) bt.Status   { return f.end(bt.Failure) }
func (f *followPath) OnCancelled(*followResult) bt.Status { return f.end(bt.Success) }
func (f *followPath) OnError(*rosaction.Error) bt.Status  { return f.end(bt.Failure) }
func (f *followPath) OnHalted()                           { f.end(bt.Idle) }

// end wipes the tracking error, or a bounds check that stopped the robot would never let it start again.
func (f *followPath) end(status bt.Status) bt.Status {
	f.Tracking.Set(nav2_msgs.TrackingFeedback{})
	return status
}

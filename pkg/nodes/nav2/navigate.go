package nav2

import (
	"cmp"
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type (
	navigateGoal      = nav2_msgs.NavigateToPoseGoal
	navigateFeedback  = nav2_msgs.NavigateToPoseFeedback
	navigateResult    = nav2_msgs.NavigateToPoseResult
	waypointsGoal     = nav2_msgs.NavigateThroughPosesGoal
	waypointsFeedback = nav2_msgs.NavigateThroughPosesFeedback
	waypointsResult   = nav2_msgs.NavigateThroughPosesResult
)

func (c catalog) navigation() error {
	return errors.Join(
		registerAction(c, "NavigateToPose", "Has a navigator drive the robot to a pose.",
			moving(nav2_msgs.NavigateToPoseAction(), "navigate_to_pose"), func(n *bt.Node) *navigateToPose {
				return &navigateToPose{navigation: newNavigation[navigateResult](c, n,
					errorCodes{unknown: nav2_msgs.NavigateToPoseResultUnknown, timeout: nav2_msgs.NavigateToPoseResultTimeout})}
			}),
		registerAction(c, "NavigateThroughPoses", "Has a navigator drive the robot through several poses.",
			moving(nav2_msgs.NavigateThroughPosesAction(), "navigate_through_poses"), func(n *bt.Node) *navigateThroughPoses {
				return &navigateThroughPoses{navigation: newNavigation[waypointsResult](c, n,
					errorCodes{unknown: nav2_msgs.NavigateThroughPosesResultUnknown, timeout: nav2_msgs.NavigateThroughPosesResultTimeout})}
			}),
	)
}

// navigation is what the two nodes that call a navigator share. When their own
// tree is preempted, they preempt that navigator in turn.
type navigation[R any] struct {
	Tree      bt.In[string]   `port:"behavior_tree" help:"tree for the navigator to run, instead of its default"`
	Remaining bt.Out[float64] `port:"distance_remaining" help:"metres left to drive, kept up to date while running"`
	outcome[R]

	env     *rosaction.Env
	mission uint64
}

func newNavigation[R any](c catalog, n *bt.Node, codes errorCodes) navigation[R] {
	return navigation[R]{outcome: newOutcome[R](c, n, codes), env: c.env}
}

func (v *navigation[R]) begin(tree *string) error {
	v.mission = v.env.Mission()
	return optional(&v.Tree, tree)
}

func (v *navigation[R]) preempted() bool { return v.mission != v.env.Mission() }

func (v *navigation[R]) OnSuccess(*R) bt.Status {
	if v.preempted() {
		return bt.Running
	}
	return v.succeed()
}

type navigateToPose struct {
	Goal bt.In[geometry_msgs.PoseStamped] `port:"goal" help:"where to drive to"`
	navigation[navigateResult]
}

func (v *navigateToPose) OnTick(goal *navigateGoal) error {
	return cmp.Or(finitePose("goal", &v.Goal, &goal.Pose), v.begin(&goal.BehaviorTree))
}

func (v *navigateToPose) OnWaitForResult(feedback *navigateFeedback, goal *navigateGoal) (update bool, err error) {
	if v.preempted() {
		return true, v.OnTick(goal)
	}
	if feedback != nil {
		v.Remaining.Set(float64(feedback.DistanceRemaining))
	}
	return false, nil
}

type navigateThroughPoses struct {
	Goals bt.In[nav_msgs.Goals] `port:"goals" help:"poses to drive through, in order"`
	navigation[waypointsResult]
}

func (v *navigateThroughPoses) OnTick(goal *waypointsGoal) error {
	if err := cmp.Or(required(&v.Goals, &goal.Poses), v.begin(&goal.BehaviorTree)); err != nil {
		return err
	}
	goal.PosesList = goal.Poses.Goals
	return finitePoses("goals", goal.PosesList...)
}

func (v *navigateThroughPoses) OnWaitForResult(feedback *waypointsFeedback, goal *waypointsGoal) (update bool, err error) {
	if v.preempted() {
		return true, v.OnTick(goal)
	}
	if feedback != nil {
		v.Remaining.Set(float64(feedback.DistanceRemaining))
	}
	return false, nil
}

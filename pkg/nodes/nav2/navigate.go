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
	waypointsGoal     = nav2_msgs.NavigateThroughPosesGoal
	waypointsFeedback = nav2_msgs.NavigateThroughPosesFeedback
)

func (c catalog) navigation() error {
	return errors.Join(
		registerAction(c, "NavigateToPose", "Has a navigator drive the robot to a pose.",
			moving(nav2_msgs.NavigateToPoseAction(), "navigate_to_pose"),
			func(n *bt.Node) *navigateToPose { return &navigateToPose{navigation: navigation{node: n}} }),
		registerAction(c, "NavigateThroughPoses", "Has a navigator drive the robot through several poses.",
			moving(nav2_msgs.NavigateThroughPosesAction(), "navigate_through_poses"),
			func(n *bt.Node) *navigateThroughPoses { return &navigateThroughPoses{navigation: navigation{node: n}} }),
	)
}

// navigation is what the two nodes that call a navigator share. When their own
// tree is preempted, they preempt that navigator in turn.
type navigation struct {
	Tree      bt.In[string]   `port:"behavior_tree" help:"tree for the navigator to run, instead of its default"`
	Remaining bt.Out[float64] `port:"distance_remaining" help:"metres left to drive, kept up to date while running"`
	rosaction.ErrorPorts

	node *bt.Node
}

type navigateToPose struct {
	Goal bt.In[geometry_msgs.PoseStamped] `port:"goal" help:"where to drive to"`
	navigation
}

func (v *navigateToPose) OnTick(goal *navigateGoal) error {
	return cmp.Or(finitePose("goal", &v.Goal, &goal.Pose), optional(&v.Tree, &goal.BehaviorTree))
}

func (v *navigateToPose) OnWaitForResult(feedback *navigateFeedback, _ *navigateGoal) (update bool, err error) {
	if feedback != nil {
		v.Remaining.Set(float64(feedback.DistanceRemaining))
	}
	return v.node.Outdated(), nil
}

type navigateThroughPoses struct {
	Goals bt.In[nav_msgs.Goals] `port:"goals" help:"poses to drive through, in order"`
	navigation
}

func (v *navigateThroughPoses) OnTick(goal *waypointsGoal) error {
	if err := cmp.Or(required(&v.Goals, &goal.Poses), optional(&v.Tree, &goal.BehaviorTree)); err != nil {
		return err
	}
	goal.PosesList = goal.Poses.Goals
	return finitePoses("goals", goal.PosesList...)
}

func (v *navigateThroughPoses) OnWaitForResult(feedback *waypointsFeedback, _ *waypointsGoal) (update bool, err error) {
	if feedback != nil {
		v.Remaining.Set(float64(feedback.DistanceRemaining))
	}
	return v.node.Outdated(), nil
}

package nav2

import (
	"cmp"
	"errors"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var (
	errGoalNotReached = errors.New("the robot is not at the goal")
	errPosesApart     = errors.New("the poses are further apart than the tolerance")
	errNoFrames       = errors.New("the ports child and parent must each name a frame")
)

func (c catalog) poseNodes() error {
	return errors.Join(
		bt.RegisterAction(c.registry, "GetCurrentPose", "Outputs the robot's pose.",
			located(c, func(n *bt.Node, robot framedLocator) *getCurrentPose {
				return &getCurrentPose{framedLocator: robot, node: n}
			})),
		bt.RegisterCondition(c.registry, "GoalReached", "Succeeds if the robot is within the parameter goal_reached_tol of a goal, however it is turned.",
			located(c, func(n *bt.Node, robot framedLocator) *goalReached {
				return &goalReached{framedLocator: robot, node: n, env: c.env}
			})),
		bt.RegisterCondition(c.registry, "ArePosesNear", "Succeeds if two poses are within a distance of each other, however they are turned.",
			func(n *bt.Node) (*arePosesNear, error) {
				transforms, err := c.env.TF()
				return &arePosesNear{node: n, transforms: transforms, global: c.env.Settings().GlobalFrame}, err
			}),
		bt.RegisterCondition(c.registry, "TransformAvailable", "Succeeds once two frames have been connected.",
			func(n *bt.Node) (*transformAvailable, error) {
				transforms, err := c.env.TF()
				return &transformAvailable{node: n, transforms: transforms}, err
			}),
	)
}

type getCurrentPose struct {
	Pose bt.Out[geometry_msgs.PoseStamped] `port:"current_pose" help:"the robot's pose in global_frame"`
	framedLocator
	node *bt.Node
}

func (g *getCurrentPose) Tick() (bt.Status, error) {
	robot, err := g.globalPose()
	if err != nil {
		return g.node.Fail(err), nil
	}
	g.Pose.Set(robot)
	return bt.Success, nil
}

type goalReached struct {
	Goal bt.In[geometry_msgs.PoseStamped] `port:"goal" help:"the goal"`
	framedLocator

	node      *bt.Node
	env       *rosaction.Env
	tolerance float64
}

func (g *goalReached) Init() (err error) {
	g.tolerance, err = declare(g.env, "goal_reached_tol", 0.25, "metres from a goal within which GoalReached succeeds")
	return err
}

func (g *goalReached) Tick() (bt.Status, error) {
	goal, err := g.Goal.Get()
	if err != nil {
		return unreadable(g.node, err)
	}
	robot, err := g.poseBeside(goal.Header)
	if err != nil {
		return g.node.Fail(err), nil
	}
	return verdict(g.node, pathgeom.Distance(robot.Pose.Position, goal.Pose.Position) <= g.tolerance, errGoalNotReached)
}

type arePosesNear struct {
	Reference   bt.In[geometry_msgs.PoseStamped] `port:"ref_pose" help:"one pose"`
	Target      bt.In[geometry_msgs.PoseStamped] `port:"target_pose" help:"the other"`
	Tolerance   bt.In[float64]                   `port:"tolerance" default:"0.5" help:"metres"`
	GlobalFrame bt.In[string]                    `port:"global_frame" help:"where to compare poses of different frames, instead of the parameter's"`

	node       *bt.Node
	transforms *tf.Listener
	global     string
}

func (a *arePosesNear) Tick() (bt.Status, error) {
	var reference, target geometry_msgs.PoseStamped
	var tolerance float64
	global, err := frameOr(&a.GlobalFrame, a.global)
	if err := cmp.Or(err, required(&a.Reference, &reference), required(&a.Target, &target), required(&a.Tolerance, &tolerance)); err != nil {
		return unreadable(a.node, err)
	}
	if reference.Header.FrameID != target.Header.FrameID {
		if err := cmp.Or(a.move(&reference, global), a.move(&target, global)); err != nil {
			return a.node.Fail(err), nil
		}
	}
	return verdict(a.node, pathgeom.Distance(reference.Pose.Position, target.Pose.Position) <= tolerance, errPosesApart)
}

// move expresses pose in frame. A tick cannot wait for a transform that is still on its way, so the latest stands in.
func (a *arePosesNear) move(pose *geometry_msgs.PoseStamped, frame string) error {
	moved, err := a.transforms.TransformPose(*pose, frame)
	if errors.Is(err, tf.ErrTooNew) {
		pose.Header.Stamp = builtin_interfaces.Time{}
		moved, err = a.transforms.TransformPose(*pose, frame)
	}
	*pose = moved
	return err
}

type transformAvailable struct {
	Child  bt.In[string] `port:"child" default:"" help:"one frame"`
	Parent bt.In[string] `port:"parent" default:"" help:"the other"`

	node       *bt.Node
	transforms *tf.Listener
	found      [2]string // the frames last seen connected
}

func (t *transformAvailable) Tick() (bt.Status, error) {
	var child, parent string
	if err := cmp.Or(optional(&t.Child, &child), optional(&t.Parent, &parent)); err != nil {
		return bt.Failure, err
	}
	if child == "" || parent == "" {
		return bt.Failure, errNoFrames
	}
	if frames := [2]string{child, parent}; frames != t.found {
		if _, err := t.transforms.Lookup(child, parent, time.Time{}); err != nil {
			return t.node.Fail(err), nil
		}
		t.found = frames
	}
	return bt.Success, nil
}

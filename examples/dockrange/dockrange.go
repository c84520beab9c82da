// Package dockrange is a condition that reads a topic, TF and a parameter, and logs.
package dockrange

import (
	"errors"
	"math"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var (
	errNoDock = errors.New("nothing has arrived on dock_pose")
	errFar    = errors.New("the dock is out of range")
)

// A dock is what the topic last said. The Env keeps it between goals, and closes its subscription.
type dock struct {
	*ros.Subscription
	pose *geometry_msgs.PoseStamped
}

func subscribe(node *ros.Node) (d *dock, err error) {
	d = new(dock)
	d.Subscription, err = ros.Subscribe(node, geometry_msgs.PoseStampedType(), "dock_pose", ros.QoS{Depth: 1, TransientLocal: true},
		func(pose *geometry_msgs.PoseStamped) { d.pose = pose }) // on the goroutine that ticks, so there is no lock
	return d, err
}

type isDockInRange struct {
	node       *bt.Node
	env        *rosaction.Env
	dock       *dock
	transforms *tf.Listener
	log        *zap.Logger
	limit      float64
	wasInRange bool
}

// Init runs when a tree that uses the node is loaded to be run. Checking a tree needs no ROS.
func (c *isDockInRange) Init() error {
	node, err := c.env.Node()
	if err != nil {
		return err
	}
	var errs [3]error
	c.log = node.Logger()
	c.dock, errs[0] = rosaction.Shared(c.env, "dock_pose", subscribe)
	c.transforms, errs[1] = c.env.TF()
	c.limit, errs[2] = ros.Declare(node.Parameters(), "dock_range", 2.0, "metres within which the dock is in range")
	return errors.Join(errs[:]...)
}

func (c *isDockInRange) Tick() (bt.Status, error) {
	if c.dock.pose == nil {
		return c.node.Fail(errNoDock), nil
	}
	robot, err := c.transforms.PoseOf(c.env.Settings().RobotBaseFrame, c.dock.pose.Header.FrameID)
	if err != nil {
		return c.node.Fail(err), nil
	}
	from, to := robot.Pose.Position, c.dock.pose.Pose.Position
	distance := math.Hypot(to.X-from.X, to.Y-from.Y)
	inRange := distance <= c.limit
	if inRange && !c.wasInRange {
		c.log.Info("The dock is in range", zap.Float64("metres", distance))
	}
	if c.wasInRange = inRange; !inRange {
		return c.node.Fail(errFar), nil
	}
	return bt.Success, nil
}

// Register adds the node IsDockInRange.
func Register(r *bt.Registry, env *rosaction.Env) error {
	return bt.RegisterCondition(r, "IsDockInRange", "Succeeds if the robot is within the parameter dock_range of its dock.",
		func(n *bt.Node) (*isDockInRange, error) { return &isDockInRange{node: n, env: env}, nil })
}

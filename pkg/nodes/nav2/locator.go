package nav2

import (
	"cmp"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// locator gives a node the port robot_base_frame, and finds the robot.
type locator struct {
	BaseFrame bt.In[string] `port:"robot_base_frame" help:"the robot's frame, instead of the parameter's"`

	transforms *tf.Listener
	settings   rosaction.Settings
}

func (c catalog) newLocator() (locator, error) {
	transforms, err := c.env.TF()
	return locator{transforms: transforms, settings: c.env.Settings()}, err
}

// poseIn returns the robot's latest pose in a frame.
func (l *locator) poseIn(frame string) (geometry_msgs.PoseStamped, error) {
	base, err := frameOr(&l.BaseFrame, l.settings.RobotBaseFrame)
	if err != nil {
		return geometry_msgs.PoseStamped{}, err
	}
	return l.transforms.PoseOf(base, frame)
}

// framedLocator adds the port global_frame.
type framedLocator struct {
	GlobalFrame bt.In[string] `port:"global_frame" help:"the fixed frame, instead of the parameter's"`
	locator
}

func (l *framedLocator) globalPose() (geometry_msgs.PoseStamped, error) {
	return l.poseBeside(std_msgs.Header{})
}

// poseBeside returns the robot's pose in the frame of a goal or path, or in the global frame if that names none.
func (l *framedLocator) poseBeside(header std_msgs.Header) (geometry_msgs.PoseStamped, error) {
	global, err := frameOr(&l.GlobalFrame, l.settings.GlobalFrame)
	if err != nil {
		return geometry_msgs.PoseStamped{}, err
	}
	return l.poseIn(cmp.Or(header.FrameID, global))
}

func frameOr(port *bt.In[string], fallback string) (string, error) {
	frame, err := port.GetOr("")
	return cmp.Or(frame, fallback), err
}

// located makes a constructor for a node that needs a framedLocator and no more.
func located[T any](c catalog, construct func(*bt.Node, framedLocator) *T) func(*bt.Node) (*T, error) {
	return func(n *bt.Node) (*T, error) {
		robot, err := c.newLocator()
		return construct(n, framedLocator{locator: robot}), err
	}
}

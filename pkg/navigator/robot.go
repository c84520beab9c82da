package navigator

import (
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A robot is what TF and odometry say of the robot.
type robot struct {
	distro      distro.Distro
	tf          *tf.Listener
	odometer    *nav2.Odometer
	globalFrame string
	baseFrame   string
}

func newRobot(node *ros.Node, env *rosaction.Env) (*robot, error) {
	listener, err := env.TF()
	if err != nil {
		return nil, err
	}
	odometer, err := nav2.Odometry(env)
	if err != nil {
		return nil, err
	}
	settings := env.Settings()
	return &robot{node.Distro(), listener, odometer, settings.GlobalFrame, settings.RobotBaseFrame}, nil
}

func (r *robot) pose() (geometry_msgs.PoseStamped, error) {
	return r.tf.PoseOf(r.baseFrame, r.globalFrame)
}

// locate returns the request as its tree gets it, in the global frame. Nav2 on Humble leaves that to the
// planner, where a goal that cannot be transformed has already preempted a good one. There a
// goal that preempts none may still name no frame, as clients do for a tree that has no use for the pose.
func (r *robot) locate(action string, goal request, preempts bool) (request, error) {
	if r.distro >= distro.Kilted || r.distro == distro.Jazzy && action == toPose {
		if _, err := r.pose(); err != nil {
			return goal, fmt.Errorf("the robot's pose is not known: %w", err)
		}
	}
	poses := slices.Clone(goal.goals.Goals)
	for i, pose := range poses {
		if frame := pose.Header.FrameID; frame == r.globalFrame || frame == "" && r.distro == distro.Humble && !preempts {
			continue
		}
		var err error
		if poses[i], err = r.tf.TransformPose(pose, r.globalFrame); err != nil {
			return goal, fmt.Errorf("%s cannot be transformed: %w", goal.nameOfPose(i), err)
		}
	}
	goal.goals.Goals = poses
	return goal, nil
}

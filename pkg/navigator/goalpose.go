package navigator

import (
	"errors"
	"io"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

type poseRequest = rosidl.SendGoalRequest[nav2_msgs.NavigateToPoseGoal]

// A goalPoseRelay turns each message on goal_pose, as RViz sends them, into a
// navigate_to_pose goal. It goes through the action like any other goal, so that
// everyone sees its status and feedback and can cancel it.
type goalPoseRelay struct {
	node         *ros.Node
	client       *ros.Client[poseRequest, rosidl.SendGoalResponse]
	subscription io.Closer
}

func relayGoalPose(node *ros.Node) (io.Closer, error) {
	name, err := node.ResolveName(toPose)
	if err != nil {
		return nil, err
	}
	r := &goalPoseRelay{node: node}
	r.client, err = ros.NewClient(node, nav2_msgs.NavigateToPoseAction().SendGoal(), name+"/_action/send_goal", nil)
	if err != nil {
		return nil, err
	}
	r.subscription, err = ros.Subscribe(node, geometry_msgs.PoseStampedType(), "goal_pose", ros.QoS{Depth: 10}, r.send)
	if err != nil {
		return nil, errors.Join(err, r.client.Close())
	}
	return r, nil
}

func (r *goalPoseRelay) send(pose *geometry_msgs.PoseStamped) {
	request := poseRequest{GoalID: r.node.NewUUID(), Goal: nav2_msgs.NavigateToPoseGoal{Pose: *pose}}
	// The server is this node, which logs why it rejects a goal.
	if _, err := r.client.Call(&request, func(*rosidl.SendGoalResponse, error) {}); err != nil {
		r.node.Logger().Error("The pose on goal_pose was not sent as a goal", zap.Error(err))
	}
}

func (r *goalPoseRelay) Close() error { return errors.Join(r.subscription.Close(), r.client.Close()) }

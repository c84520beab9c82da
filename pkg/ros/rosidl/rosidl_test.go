package rosidl_test

import (
	"encoding/hex"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/rmw_dds_common"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

func assertWire[T any](t *testing.T, typ rosidl.Message[T], name string, v T, body string) {
	t.Helper()
	assert.Equal(t, "nav2_msgs/action/Spin_"+name, typ.Name)
	payload, err := typ.Marshal(distro.Jazzy, &v)
	require.NoError(t, err)
	assert.Equal(t, "00010000"+body, hex.EncodeToString(payload))
	got := typ.New()
	require.NoError(t, typ.Unmarshal(distro.Jazzy, payload, &got))
	assert.Equal(t, v, got)
}

func TestActionWrappers(t *testing.T) {
	const idHex = "01000000000000000000000000000002"
	id := rosidl.GoalID{0: 1, 15: 2}
	spin := nav2_msgs.SpinAction()
	send, get := spin.SendGoal(), spin.GetResult()

	assertWire(t, send.Request, "SendGoal_Request",
		rosidl.SendGoalRequest[nav2_msgs.SpinGoal]{GoalID: id, Goal: nav2_msgs.SpinGoal{TargetYaw: 1}}, idHex+"0000803f0000000000000000")
	assertWire(t, send.Response, "SendGoal_Response", rosidl.SendGoalResponse{Accepted: true, Stamp: time.Unix(3, 4)}, "010000000300000004000000")
	assertWire(t, send.Response, "SendGoal_Response", rosidl.SendGoalResponse{}, "000000000000000000000000")
	assertWire(t, get.Request, "GetResult_Request", rosidl.GetResultRequest{GoalID: id}, idHex)
	assertWire(t, get.Response, "GetResult_Response",
		rosidl.GetResultResponse[nav2_msgs.SpinResult]{Status: 6, Result: nav2_msgs.SpinResult{ErrorCode: 7}}, "060000000000000000000000070000000100000000")
	assertWire(t, spin.FeedbackMessage(), "FeedbackMessage",
		rosidl.FeedbackMessage[nav2_msgs.SpinFeedback]{GoalID: id, Feedback: nav2_msgs.SpinFeedback{AngularDistanceTraveled: 1}}, idHex+"0000803f")
}

func TestHashFollowsTheDistribution(t *testing.T) {
	const known = "RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18"
	assert.Empty(t, std_msgs.StringType().Hash(distro.Humble))
	assert.Equal(t, known, std_msgs.StringType().Hash(distro.Jazzy))
	assert.Equal(t, known, std_msgs.StringType().Hash(distro.Lyrical))

	goal := nav2_msgs.SpinAction().Goal
	assert.NotEqual(t, goal.Hash(distro.Jazzy), goal.Hash(distro.Kilted))
	assert.Empty(t, nav2_msgs.ClearCostmapAroundPoseService().Hash(distro.Kilted))
}

func TestErrorsNameTheType(t *testing.T) {
	_, err := nav2_msgs.TrackingFeedbackType().Marshal(distro.Humble, new(nav2_msgs.TrackingFeedback))
	assert.EqualError(t, err, "nav2_msgs/msg/TrackingFeedback does not exist in the humble distribution")

	err = std_msgs.StringType().Unmarshal(distro.Humble, nil, new(std_msgs.String))
	assert.EqualError(t, err, "decode std_msgs/msg/String as humble lays it out: the payload is cut short")

	_, err = rmw_dds_common.NodeEntitiesInfoType().Marshal(distro.Humble, &rmw_dds_common.NodeEntitiesInfo{NodeName: string(make([]byte, 257))})
	assert.EqualError(t, err, "encode rmw_dds_common/msg/NodeEntitiesInfo: a string of length 257 exceeds its bound of 256")
}

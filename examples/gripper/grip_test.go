package gripper_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/examples/gripper"
	"github.com/bt-navigator/bt_navigator/examples/gripper/msgs/gripper_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func TestJamFailsWithItsCode(t *testing.T) {
	rig := actiontest.New(t, distro.Jazzy, gripper.Register)
	server := actiontest.Serve(rig, gripper_msgs.GripAction(), "grip", nil)
	tree := rig.Load(`<Grip width="0.02" error_code_id="{code}"/>`)

	require.Equal(t, bt.Running, rig.Tick(tree))
	require.Equal(t, 0.02, server.Last().Request.Width)
	server.Last().Abort(&gripper_msgs.GripResult{ErrorCode: gripper_msgs.GripResultJammed})

	require.Equal(t, bt.Failure, rig.Run(tree))
	code, err := bt.Get[uint16](rig.Blackboard, "code")
	require.NoError(t, err)
	require.EqualValues(t, gripper_msgs.GripResultJammed, code)
}

func TestHaltCancelsTheGoal(t *testing.T) {
	rig := actiontest.New(t, distro.Jazzy, gripper.Register)
	server := actiontest.Serve(rig, gripper_msgs.GripAction(), "grip", nil)

	require.Equal(t, bt.Failure, rig.Run(rig.Load(`<Timeout msec="5000"><Grip width="0.02"/></Timeout>`)))
	require.Equal(t, 1, server.Cancels)
}

package main

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

type spin = rosaction.ServerGoal[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]

func publish[T any](t *testing.T, rig *actiontest.Rig, typ rosidl.Message[T], topic string, message T) {
	publisher, err := ros.NewPublisher(rig.Peer, typ, topic, ros.QoS{Depth: 1})
	require.NoError(t, err)
	require.NoError(t, publisher.Publish(&message))
}

func TestTheRobotHasStoppedWhenTheShiftEnds(t *testing.T) {
	tree := filepath.Join(t.TempDir(), "spin.xml")
	require.NoError(t, os.WriteFile(tree, []byte(`<root><BehaviorTree ID="Main"><Spin/></BehaviorTree></root>`), 0o600))
	args := []string{"--distro", "humble", "--ros-args", "-p", "autostart_node:=true",
		"-p", "default_nav_to_pose_bt_xml:=" + tree, "-p", "default_nav_through_poses_bt_xml:=" + tree}

	for name, end := range map[string]func(*actiontest.Rig){
		"signal":  func(*actiontest.Rig) { require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGTERM)) },
		"message": func(rig *actiontest.Rig) { publish(t, rig, std_msgs.StringType(), "end_shift", std_msgs.String{}) },
	} {
		t.Run(name, func(t *testing.T) {
			rig := actiontest.New(t, distro.Humble)
			server := actiontest.Serve(rig, nav2_msgs.SpinAction(), "spin", func(*spin) { end(rig) })
			server.StopTime = 500 * time.Millisecond
			rig.Loop.After(2*time.Second, func() {
				publish(t, rig, geometry_msgs.PoseStampedType(), "goal_pose", geometry_msgs.PoseStamped{})
			})

			require.NoError(t, workShift(app.Config{Driver: rig.Graph, Loop: rig.Loop}, args))
			require.Equal(t, 1, server.Cancels)
			require.Empty(t, server.Live())
		})
	}
}

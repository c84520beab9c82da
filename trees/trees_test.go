package trees_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
	"github.com/bt-navigator/bt_navigator/trees"
)

// world is a set of servers that log what they are asked, and fail as told.
type world struct {
	*actiontest.Rig
	log []string
}

func mockAction[G, F, R any](w *world, typ rosidl.Action[G, F, R], name string, takes time.Duration, answer func(*G) (R, bool)) {
	actiontest.Serve(w.Rig, typ, name, func(g *rosaction.ServerGoal[G, F, R]) {
		w.log = append(w.log, fmt.Sprintf("%s %+v", name, *g.Request))
		w.Loop.After(takes, func() {
			if result, ok := answer(g.Request); ok {
				g.Succeed(&result)
			} else {
				g.Abort(&result)
			}
		})
	})
}

func succeed[G, R any](*G) (result R, ok bool) { return result, true }

func poseAt(x float64) (pose geometry_msgs.PoseStamped) {
	pose.Header.FrameID, pose.Pose.Position.X, pose.Pose.Orientation.W = "map", x, 1
	return pose
}

func newWorld(t *testing.T, d distro.Distro, planFailure, controlFailure uint16) *world {
	t.Helper()
	w := &world{Rig: actiontest.New(t, d, nav2.Register)}
	path := nav_msgs.Path{Header: poseAt(0).Header, Poses: []geometry_msgs.PoseStamped{poseAt(0), poseAt(9)}}
	mockAction(w, nav2_msgs.ComputePathToPoseAction(), "compute_path_to_pose", 0, func(*nav2_msgs.ComputePathToPoseGoal) (nav2_msgs.ComputePathToPoseResult, bool) {
		return nav2_msgs.ComputePathToPoseResult{Path: path, ErrorCode: planFailure}, planFailure == 0
	})
	mockAction(w, nav2_msgs.ComputePathThroughPosesAction(), "compute_path_through_poses", 0, func(*nav2_msgs.ComputePathThroughPosesGoal) (nav2_msgs.ComputePathThroughPosesResult, bool) {
		return nav2_msgs.ComputePathThroughPosesResult{Path: path, ErrorCode: planFailure}, planFailure == 0
	})
	mockAction(w, nav2_msgs.FollowPathAction(), "follow_path", 3500*time.Millisecond, func(*nav2_msgs.FollowPathGoal) (nav2_msgs.FollowPathResult, bool) {
		return nav2_msgs.FollowPathResult{ErrorCode: controlFailure}, controlFailure == 0
	})
	mockAction(w, nav2_msgs.SpinAction(), "spin", time.Second, succeed)
	mockAction(w, nav2_msgs.WaitAction(), "wait", time.Second, succeed)
	mockAction(w, nav2_msgs.BackUpAction(), "backup", time.Second, succeed)
	for _, name := range []string{"local_costmap/clear_entirely_local_costmap", "global_costmap/clear_entirely_global_costmap"} {
		_, err := ros.Serve(w.Peer, nav2_msgs.ClearEntireCostmapService(), name, func(_ *nav2_msgs.ClearEntireCostmapRequest, reply func(*nav2_msgs.ClearEntireCostmapResponse)) {
			w.log = append(w.log, name)
			reply(&nav2_msgs.ClearEntireCostmapResponse{Success: true})
		})
		require.NoError(t, err)
	}
	publish(t, w.Rig, tf2_msgs.TFMessageType(), "/tf_static", tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{{
		Header: path.Header, ChildFrameID: "base_link", Transform: geometry_msgs.Transform{Rotation: geometry_msgs.Quaternion{W: 1}},
	}}})
	require.NoError(t, bt.Set(w.Blackboard, nav2.KeyGoal, poseAt(9)))
	require.NoError(t, bt.Set(w.Blackboard, nav2.KeyGoals, nav_msgs.Goals{Goals: []geometry_msgs.PoseStamped{poseAt(0.6), poseAt(9)}}))
	return w
}

func publish[T any](t *testing.T, rig *actiontest.Rig, typ rosidl.Message[T], topic string, message T) {
	t.Helper()
	publisher, err := ros.NewPublisher(rig.Peer, typ, topic, ros.QoS{Depth: 1, TransientLocal: true})
	require.NoError(t, err)
	rig.Loop.RunFor(0)
	require.NoError(t, publisher.Publish(&message))
}

func (w *world) count(server string) (count int) {
	for _, line := range w.log {
		if strings.HasPrefix(line, server) {
			count++
		}
	}
	return count
}

func eachDefault(t *testing.T, test func(t *testing.T, d distro.Distro, name, xml string)) {
	for _, d := range distro.All() {
		for _, navigator := range []string{"navigate_to_pose", "navigate_through_poses"} {
			name, xml := trees.Default(d, navigator)
			t.Run(name, func(t *testing.T) { test(t, d, name, string(xml)) })
		}
	}
}

func TestDefaultTreesReplanWhileDriving(t *testing.T) {
	eachDefault(t, func(t *testing.T, d distro.Distro, _, xml string) {
		w := newWorld(t, d, 0, 0)
		assert.Equal(t, bt.Success, w.Run(w.Load(xml)))
		assert.GreaterOrEqual(t, w.count("compute_path"), 2)
		assert.Equal(t, 1, w.count("follow_path"))
	})
}

func TestDefaultTreesTryEveryRemedyThenBlameTheController(t *testing.T) {
	eachDefault(t, func(t *testing.T, d distro.Distro, _, xml string) {
		w := newWorld(t, d, 0, nav2_msgs.FollowPathResultFailedToMakeProgress)
		tree := w.Load(xml)
		assert.Equal(t, bt.Failure, w.Run(tree))
		assert.Equal(t, "FollowPath", tree.Decider().ID())
		assert.NotContains(t, []int{w.count("spin"), w.count("wait"), w.count("backup")}, 0)
	})
}

func TestDefaultTreesBehaveAsNav2sDo(t *testing.T) {
	reference := os.Getenv("BT_NAVIGATOR_REFERENCE")
	if reference == "" {
		t.Skip("BT_NAVIGATOR_REFERENCE is not set")
	}
	eachDefault(t, func(t *testing.T, d distro.Distro, name, xml string) {
		stock, err := os.ReadFile(filepath.Join(reference, "nav2", "trees", name))
		require.NoError(t, err)
		for _, failures := range [][2]uint16{{0, 0}, {208, 0}, {206, 0}, {0, 105}, {0, 101}} {
			ours, theirs := newWorld(t, d, failures[0], failures[1]), newWorld(t, d, failures[0], failures[1])
			assert.Equal(t, theirs.Run(theirs.Load(string(stock))), ours.Run(ours.Load(xml)), failures)
			assert.Equal(t, theirs.log, ours.log, failures)
		}
	})
}

func TestThereIsNoDefaultWithoutADistribution(t *testing.T) {
	_, xml := trees.Default(0, "navigate_to_pose")
	assert.Nil(t, xml)
}

func TestTheBatteryGuardCancelsTheGoal(t *testing.T) {
	xml, err := fs.ReadFile(trees.FS(), "examples/navigate_with_battery_guard.xml")
	require.NoError(t, err)
	for _, d := range distro.All() {
		rig := actiontest.New(t, d, nav2.Register)
		navigator := actiontest.Serve(rig, nav2_msgs.NavigateToPoseAction(), "navigate_to_pose", nil)
		require.NoError(t, rig.Blackboard.SetText("target_pose", "0;map;2;0;0;0;0;0;1"))
		tree := rig.Load(string(xml))
		assert.Equal(t, bt.Running, rig.TickFor(tree, time.Second))
		assert.Equal(t, poseAt(2), navigator.Last().Request.Pose)
		publish(t, rig, sensor_msgs.BatteryStateType(), "battery_status", sensor_msgs.BatteryState{Percentage: 0.1})
		assert.Equal(t, bt.Failure, rig.Tick(tree))
		assert.Equal(t, 1, navigator.Cancels)
	}
}

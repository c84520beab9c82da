package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

const poseText = "1500000000;map;1;2;3;0;0;0.6;0.8"

var textPose = pose{
	Header: std_msgs.Header{Stamp: builtin_interfaces.Time{Sec: 1, Nanosec: 5e8}, FrameID: "map"},
	Pose:   geometry_msgs.Pose{Position: geometry_msgs.Point{X: 1, Y: 2, Z: 3}, Orientation: geometry_msgs.Quaternion{Z: 0.6, W: 0.8}},
}

// parse reads text as the literal of a port of type T.
func parse[T any](t *testing.T, text string) (value T, err error) {
	t.Helper()
	rig := actiontest.New(t, distro.Jazzy, nav2.Register)
	require.NoError(t, bt.RegisterAction(rig.Registry, "Read", "", func(*bt.Node) (*reader[T], error) { return &reader[T]{into: &value}, nil }))
	tree, err := rig.TryLoad(`<Read value='` + text + `'/>`)
	if err == nil {
		_, err = rig.TryTick(tree)
	}
	return value, err
}

type reader[T any] struct {
	Value bt.In[T] `port:"value"`
	into  *T
}

func (r *reader[T]) Tick() (status bt.Status, err error) {
	*r.into, err = r.Value.Get()
	return bt.Success, err
}

func assertParses[T any](t *testing.T, text string, want T) {
	t.Helper()
	got, err := parse[T](t, text)
	require.NoError(t, err, text)
	assert.Equal(t, want, got, text)
}

func TestTextForms(t *testing.T) {
	odom := std_msgs.Header{FrameID: "odom"}
	waypoint := nav2_msgs.WaypointStatus{WaypointStatus: 2, WaypointIndex: 7, WaypointPose: textPose, ErrorCode: 9}
	assertParses(t, "1; 2; 3;", textPose.Pose.Position)
	assertParses(t, "0;0;0.6;0.8", textPose.Pose.Orientation)
	assertParses(t, poseText, textPose)
	assertParses(t, poseText+";"+poseText+";", []pose{textPose, textPose})
	assertParses(t, "0;odom;"+poseText, nav_msgs.Path{Header: odom, Poses: []pose{textPose}})
	assertParses(t, "0;odom;"+poseText, nav_msgs.Goals{Header: odom, Goals: []pose{textPose}})
	assertParses(t, poseText, nav_msgs.Goals{Header: textPose.Header, Goals: []pose{textPose}})
	assertParses(t, "4;0;0", poseAt(4))
	assertParses(t, "1;0;0; 2;0;0; 3;0;0", nav_msgs.Goals{Header: poseAt(1).Header, Goals: []pose{poseAt(1), poseAt(2), poseAt(3)}})
	assertParses(t, "2;7;"+poseText+";9;", waypoint)
	assertParses(t, "2;7;"+poseText+";9;;2;7;"+poseText+";9;", []nav2_msgs.WaypointStatus{waypoint, waypoint})
	assertParses(t, `json:{"header":{"frame_id":"map"},"pose":{"position":{"x":4},"orientation":{"w":1}}}`, poseAt(4))
}

func TestBadTextSaysWhatWasExpected(t *testing.T) {
	for text, want := range map[string]string{
		"0;map;1;2":             "expected x;y;yaw, or stamp_ns;frame;x;y;z;qx;qy;qz;qw, but got 4 fields",
		poseText + ";5":         "got 10 fields",
		"0;map;1,5;2;3;0;0;0;1": `field 3, "1,5", is not a number`,
		"map;0;1;2;3;0;0;0;1":   `field 1, "map", is not a number`,
		"0.5;map;1;2;3;0;0;0;1": `field 1, "0.5", is not a whole number`,
		"1;2":                   "got 2 fields",
	} {
		_, err := parse[pose](t, text)
		assert.ErrorContains(t, err, want)
	}
	_, err := parse[nav_msgs.Goals](t, poseText+";0;map;1")
	assert.ErrorContains(t, err, "for each pose")
}

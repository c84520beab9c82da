package msgs_test

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

func longPath() *nav_msgs.Path {
	path := &nav_msgs.Path{Header: std_msgs.Header{FrameID: "map"}, Poses: make([]geometry_msgs.PoseStamped, 400)}
	for i := range path.Poses {
		path.Poses[i].Header = path.Header
		path.Poses[i].Pose.Position.X = float64(i)
	}
	return path
}

func transform(parent, child string) *tf2_msgs.TFMessage {
	return &tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{{Header: std_msgs.Header{FrameID: parent}, ChildFrameID: child}}}
}

func marshal[T any](t testing.TB, typ rosidl.Message[T], v *T) []byte {
	payload, err := typ.Marshal(distro.Jazzy, v)
	require.NoError(t, err)
	return payload
}

func TestPosesShareOneFrameID(t *testing.T) {
	var path nav_msgs.Path
	require.NoError(t, nav_msgs.PathType().Unmarshal(distro.Jazzy, marshal(t, nav_msgs.PathType(), longPath()), &path))
	assert.Same(t, unsafe.StringData(path.Header.FrameID), unsafe.StringData(path.Poses[399].Header.FrameID))
}

func TestDecodingIntoAReusedValueAllocatesNothing(t *testing.T) {
	typ := tf2_msgs.TFMessageType()
	payloads := [][]byte{marshal(t, typ, transform("map", "odom")), marshal(t, typ, transform("odom", "base_link"))}
	var d cdr.Decoder
	var v tf2_msgs.TFMessage
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		for _, payload := range payloads {
			d.Reset(distro.Jazzy, payload)
			typ.Decode(&v, &d)
		}
	}))
	assert.Equal(t, *transform("odom", "base_link"), v)
}

func benchmark[T any](b *testing.B, name string, typ rosidl.Message[T], v *T) {
	payload := marshal(b, typ, v)
	b.Run(name+"/encode", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			_, _ = typ.Marshal(distro.Jazzy, v)
		}
	})
	b.Run(name+"/decode", func(b *testing.B) {
		b.ReportAllocs()
		reused := new(T)
		for b.Loop() {
			_ = typ.Unmarshal(distro.Jazzy, payload, reused)
		}
	})
}

func BenchmarkCodec(b *testing.B) {
	benchmark(b, "path400", nav_msgs.PathType(), longPath())
	benchmark(b, "tf", tf2_msgs.TFMessageType(), transform("odom", "base_link"))
	benchmark(b, "odometry", nav_msgs.OdometryType(), &nav_msgs.Odometry{Header: std_msgs.Header{FrameID: "odom"}, ChildFrameID: "base_link"})
}

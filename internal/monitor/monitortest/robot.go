package monitortest

import (
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// A Robot publishes what Nav2's map server, planner and localiser do.
type Robot struct {
	Maps  *ros.Publisher[nav_msgs.OccupancyGrid]
	Plans *ros.Publisher[nav_msgs.Path]

	rig *Rig
	tf  *ros.Publisher[tf2_msgs.TFMessage]
}

// NewRobot has a map of 4 m by 4 m around the origin, whose lower left quarter is occupied.
func (rig *Rig) NewRobot() *Robot {
	r := &Robot{rig: rig}
	var errs [3]error
	r.Maps, errs[0] = ros.NewPublisher(rig.Peer, nav_msgs.OccupancyGridType(), "map", ros.QoS{Depth: 1, TransientLocal: true})
	r.Plans, errs[1] = ros.NewPublisher(rig.Peer, nav_msgs.PathType(), "plan", ros.QoS{Depth: 1})
	r.tf, errs[2] = ros.NewPublisher(rig.Peer, tf2_msgs.TFMessageType(), "/tf", ros.QoS{})
	require.Zero(rig.t, errs)
	grid := nav_msgs.OccupancyGrid{Header: r.header(), Data: []int8{100, 0, 0, 0}}
	grid.Info = nav_msgs.MapMetaData{Resolution: 2, Width: 2, Height: 2, Origin: Pose(-2, -2).Pose}
	require.NoError(rig.t, r.Maps.Publish(&grid))
	return r
}

func (r *Robot) header() std_msgs.Header {
	return std_msgs.Header{FrameID: "map", Stamp: builtin_interfaces.TimeOf(r.rig.Loop.Now())}
}

// Pose returns a place on the map.
func Pose(x, y float64) geometry_msgs.PoseStamped {
	pose := geometry_msgs.PoseStamped{Header: std_msgs.Header{FrameID: "map"}}
	pose.Pose.Position.X, pose.Pose.Position.Y, pose.Pose.Orientation.W = x, y, 1
	return pose
}

// MoveTo puts the robot somewhere, and lets a second pass.
func (r *Robot) MoveTo(x, y float64) {
	transform := geometry_msgs.Transform{Translation: geometry_msgs.Vector3{X: x, Y: y}, Rotation: geometry_msgs.Quaternion{W: 1}}
	require.NoError(r.rig.t, r.tf.Publish(&tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{
		{Header: r.header(), ChildFrameID: "base_link", Transform: transform},
	}}))
	r.rig.Loop.RunFor(time.Second)
}

// Plan publishes a path.
func (r *Robot) Plan(poses ...geometry_msgs.PoseStamped) {
	require.NoError(r.rig.t, r.Plans.Publish(&nav_msgs.Path{Header: r.header(), Poses: poses}))
}

package sim

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/sensor_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// The frames. Odometry is perfect, so odom coincides with map.
const (
	MapFrame  = "map"
	odomFrame = "odom"
	BaseFrame = "base_link"
)

type topics struct {
	grid         *ros.Publisher[nav_msgs.OccupancyGrid]
	plan         *ros.Publisher[nav_msgs.Path]
	odom         *ros.Publisher[nav_msgs.Odometry]
	battery      *ros.Publisher[sensor_msgs.BatteryState]
	door         *ros.Publisher[std_msgs.Bool]
	tf, staticTF *ros.Publisher[tf2_msgs.TFMessage]
}

func (r *Robot) advertise() error {
	latched, stream := ros.QoS{Depth: 1, TransientLocal: true}, ros.QoS{Depth: 10}
	t := &r.topics
	var errs [7]error
	t.grid, errs[0] = ros.NewPublisher(r.node, nav_msgs.OccupancyGridType(), "map", latched)
	t.plan, errs[1] = ros.NewPublisher(r.node, nav_msgs.PathType(), "plan", stream)
	t.odom, errs[2] = ros.NewPublisher(r.node, nav_msgs.OdometryType(), "odom", stream)
	t.battery, errs[3] = ros.NewPublisher(r.node, sensor_msgs.BatteryStateType(), "battery_status", stream)
	t.tf, errs[4] = ros.NewPublisher(r.node, tf2_msgs.TFMessageType(), "/tf", stream)
	t.staticTF, errs[5] = ros.NewPublisher(r.node, tf2_msgs.TFMessageType(), "/tf_static", latched)
	t.door, errs[6] = ros.NewPublisher(r.node, std_msgs.BoolType(), "door_open", stream)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	r.publishMap()
	return t.staticTF.Publish(transform(r.header(MapFrame), odomFrame, pose{}))
}

func (r *Robot) publishMap() {
	r.check(r.topics.grid.Publish(r.world.floor().message(r.header(MapFrame))))
}

func (r *Robot) publishState() {
	odom := nav_msgs.Odometry{Header: r.header(odomFrame), ChildFrameID: BaseFrame}
	odom.Pose.Pose = r.base.message()
	odom.Twist.Twist.Linear.X, odom.Twist.Twist.Angular.Z = r.base.velocity.linear, r.base.velocity.angular
	r.check(r.topics.tf.Publish(transform(odom.Header, BaseFrame, r.base.pose)))
	r.check(r.topics.door.Publish(&std_msgs.Bool{Data: r.world.door.isOpen()}))
	r.check(r.topics.odom.Publish(&odom))
	r.check(r.topics.battery.Publish(r.battery.message(r.header(BaseFrame))))
}

func transform(parent std_msgs.Header, child string, p pose) *tf2_msgs.TFMessage {
	return &tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{{
		Header: parent, ChildFrameID: child,
		Transform: geometry_msgs.Transform{Translation: geometry_msgs.Vector3{X: p.x, Y: p.y}, Rotation: p.message().Orientation},
	}}}
}

func (r *Robot) header(frame string) std_msgs.Header {
	return std_msgs.Header{Stamp: builtin_interfaces.TimeOf(r.node.Clock().Now()), FrameID: frame}
}

// check logs a failure to publish. The robot goes on without that message.
func (r *Robot) check(err error) {
	if err != nil {
		r.publishFaults.Warn(r.node, "Cannot publish", err)
	}
}

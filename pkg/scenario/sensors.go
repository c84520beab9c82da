package scenario

import (
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const odomFrame = "odom"

// A reading is the robot's state at one of its steps.
type reading struct {
	pose
	speed float64
	stamp builtin_interfaces.Time
}

// A sensor is a topic on which the robot reports each reading.
//
// Most readings are never looked at, and sending them would be most of a long run's cost. So a
// subscription that takes its messages in batches is given them only when it asks.
type sensor struct {
	name    string
	publish func(reading) error
	encode  func(reading) []byte
}

func newSensor[T any](r *robot, typ rosidl.Message[T], topic string, fill func(*T, reading)) (sensor, error) {
	publisher, err := ros.NewPublisher(r.node, typ, topic, ros.QoS{Depth: 1})
	if err != nil {
		return sensor{}, err
	}
	var message T
	var encoder cdr.Encoder
	return sensor{
		name: publisher.Name(),
		publish: func(at reading) error {
			if !publisher.HasSubscribers() {
				return nil
			}
			fill(&message, at)
			return publisher.Publish(&message)
		},
		encode: func(at reading) []byte {
			fill(&message, at)
			encoder.Reset(r.node.Distro())
			typ.Encode(&message, &encoder)
			return encoder.Bytes()
		},
	}, nil
}

func (r *robot) openSensors() (err error) {
	if r.sensors[0], err = newSensor(r, tf2_msgs.TFMessageType(), "/tf", r.fillTransforms); err != nil {
		return err
	}
	r.sensors[1], err = newSensor(r, nav_msgs.OdometryType(), r.settings.OdomTopic, r.fillOdometry)
	return err
}

func (r *robot) fillTransforms(message *tf2_msgs.TFMessage, at reading) {
	global := std_msgs.Header{Stamp: at.stamp, FrameID: r.settings.GlobalFrame}
	base := at.stamped(std_msgs.Header{Stamp: at.stamp, FrameID: odomFrame})
	message.Transforms = message.Transforms[:0]
	if global.FrameID != odomFrame {
		message.Transforms = append(message.Transforms, geometry_msgs.TransformStamped{
			Header: global, ChildFrameID: odomFrame, Transform: geometry_msgs.Transform{Rotation: geometry_msgs.Quaternion{W: 1}},
		})
	}
	message.Transforms = append(message.Transforms, geometry_msgs.TransformStamped{
		Header: base.Header, ChildFrameID: r.settings.RobotBaseFrame,
		Transform: geometry_msgs.Transform{Translation: geometry_msgs.Vector3(base.Pose.Position), Rotation: base.Pose.Orientation},
	})
}

func (r *robot) fillOdometry(message *nav_msgs.Odometry, at reading) {
	base := at.stamped(std_msgs.Header{Stamp: at.stamp, FrameID: odomFrame})
	message.Header, message.ChildFrameID = base.Header, r.settings.RobotBaseFrame
	message.Pose.Pose, message.Twist.Twist.Linear.X = base.Pose, at.speed
}

// sense takes a reading, and arms the next step.
func (r *robot) sense(speed float64) {
	now := r.node.Loop().Now()
	r.timer.ResetAt(now.Add(robotPeriod))
	at := reading{r.pose, speed, builtin_interfaces.TimeOf(now)}
	r.readings = append(r.readings, at)
	for _, s := range r.sensors {
		r.report(s.publish(at))
	}
}

// onDemand returns a subscription to one of the robot's sensors that stays off the graph, or nil if it has no such topic.
func (r *robot) onDemand(topic string, onMessage func([]byte)) ros.RawSubscription {
	i := slices.IndexFunc(r.sensors[:], func(s sensor) bool { return s.name == topic })
	if i < 0 {
		return nil
	}
	return &backlog{robot: r, sensor: r.sensors[i], onMessage: onMessage, next: len(r.readings)}
}

type backlog struct {
	robot     *robot
	sensor    sensor
	onMessage func([]byte)
	next      int
}

func (b *backlog) Drain() {
	for b.next < len(b.robot.readings) {
		b.next++
		b.onMessage(b.sensor.encode(b.robot.readings[b.next-1]))
	}
}

func (*backlog) HasPublishers() bool { return true }

func (*backlog) Close() error { return nil }

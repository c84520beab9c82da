package scenario

import (
	"fmt"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	robotPeriod = 50 * time.Millisecond // between two steps, transforms and odometry messages
	cruiseSpeed = 0.5                   // m/s
	rounding    = 1e-9                  // metres; without it, arrival is sometimes a step late
)

// A pose is in the global frame.
type pose struct{ x, y, yaw float64 }

func poseOf(p geometry_msgs.PoseStamped) pose {
	return pose{p.Pose.Position.X, p.Pose.Position.Y, tf.Yaw(p.Pose.Orientation)}
}

func posesOf(stamped []geometry_msgs.PoseStamped) []pose {
	poses := make([]pose, len(stamped))
	for i := range stamped {
		if p := &stamped[i].Pose; i > 0 && p.Orientation == stamped[i-1].Pose.Orientation {
			poses[i] = pose{p.Position.X, p.Position.Y, poses[i-1].yaw}
		} else {
			poses[i] = poseOf(stamped[i])
		}
	}
	return poses
}

func (p pose) String() string { return fmt.Sprintf("[%.4g, %.4g, %.4g]", p.x, p.y, p.yaw) }

func (p pose) distance(to pose) float64 { return math.Hypot(to.x-p.x, to.y-p.y) }

// toward returns the pose at that fraction of the straight way to another, facing it.
func (p pose) toward(to pose, fraction float64) pose {
	dx, dy := to.x-p.x, to.y-p.y
	return pose{p.x + dx*fraction, p.y + dy*fraction, math.Atan2(dy, dx)}
}

func (p pose) stamped(header std_msgs.Header) geometry_msgs.PoseStamped {
	return geometry_msgs.PoseStamped{Header: header, Pose: geometry_msgs.Pose{
		Position: geometry_msgs.Point{X: p.x, Y: p.y}, Orientation: tf.QuaternionFromYaw(p.yaw),
	}}
}

// A robot is a point that follows a course exactly, and publishes where it is.
type robot struct {
	pose
	node     *ros.Node
	settings rosaction.Settings
	timer    *loop.Timer
	sensors  [2]sensor
	readings []reading
	report   func(error)
	course   *course // nil while it stands
}

// A course is the way that is left to drive.
type course struct {
	poses     []pose
	speed     float64
	onArrival func()
}

func newRobot(node *ros.Node, settings rosaction.Settings, report func(error)) (*robot, error) {
	r := &robot{node: node, settings: settings, report: report}
	r.timer = node.Loop().NewTimer(r.step).Background()
	return r, r.openSensors()
}

func (r *robot) header() std_msgs.Header {
	return std_msgs.Header{Stamp: builtin_interfaces.TimeOf(r.node.Loop().Now()), FrameID: r.settings.GlobalFrame}
}

func (r *robot) goals(poses []pose) nav_msgs.Goals {
	goals := nav_msgs.Goals{Header: r.header()}
	for _, p := range poses {
		goals.Goals = append(goals.Goals, p.stamped(goals.Header))
	}
	return goals
}

// place puts the robot somewhere at once. It drives on from the nearest pose of its course.
func (r *robot) place(at pose) {
	r.pose = at
	if r.course != nil {
		r.course.poses = r.fromNearest(r.course.poses)
	}
	r.sense(0)
}

// fromNearest drops the poses of a path up to the one nearest to the robot, but never the last.
func (r *robot) fromNearest(path []pose) []pose {
	nearest, least := 0, math.Inf(1)
	for i, p := range path {
		if squared := (p.x-r.x)*(p.x-r.x) + (p.y-r.y)*(p.y-r.y); squared < least {
			nearest, least = i, squared
		}
	}
	return path[max(0, min(nearest+1, len(path)-1)):]
}

// lengthOf returns how far it is from the robot through the poses.
func (r *robot) lengthOf(poses []pose) (length float64) {
	at := r.pose
	for _, next := range poses {
		length, at = length+at.distance(next), next
	}
	return length
}

func (r *robot) step() {
	c := r.course
	if c == nil {
		r.sense(0)
		return
	}
	reach := c.speed * robotPeriod.Seconds()
	for len(c.poses) > 0 && r.distance(c.poses[0]) <= reach+rounding {
		reach -= r.distance(c.poses[0])
		r.pose, c.poses = c.poses[0], c.poses[1:]
	}
	if len(c.poses) > 0 {
		r.pose = r.toward(c.poses[0], reach/r.distance(c.poses[0]))
	}
	r.sense(c.speed)
	if len(c.poses) == 0 {
		r.course = nil
		c.onArrival()
	}
}

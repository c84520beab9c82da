package sim

import (
	"math"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

// A point is a place on the floor, in metres.
type point struct{ x, y float64 }

func (p point) distance(to point) float64 { return math.Hypot(to.x-p.x, to.y-p.y) }

func (p point) bearing(to point) float64 { return math.Atan2(to.y-p.y, to.x-p.x) }

// A pose is a point and a heading in radians.
type pose struct {
	point
	yaw float64
}

func (p pose) ahead(distance float64) point {
	return point{p.x + distance*math.Cos(p.yaw), p.y + distance*math.Sin(p.yaw)}
}

// turnTo returns the shortest turn to a heading.
func (p pose) turnTo(yaw float64) float64 { return math.Remainder(yaw-p.yaw, 2*math.Pi) }

func (p pose) message() geometry_msgs.Pose {
	return geometry_msgs.Pose{Position: geometry_msgs.Point{X: p.x, Y: p.y}, Orientation: tf.QuaternionFromYaw(p.yaw)}
}

func poseOf(m geometry_msgs.Pose) pose {
	return pose{point{m.Position.X, m.Position.Y}, tf.Yaw(m.Orientation)}
}

// A box is an upright rectangle.
type box struct{ left, bottom, right, top float64 }

func (b box) contains(p point) bool {
	return p.x >= b.left && p.x < b.right && p.y >= b.bottom && p.y < b.top
}

func (b box) distance(p point) float64 {
	return p.distance(point{min(max(p.x, b.left), b.right), min(max(p.y, b.bottom), b.top)})
}

func clamp(value, limit float64) float64 { return min(max(value, -limit), limit) }

func finite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}

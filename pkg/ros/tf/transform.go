package tf

import (
	"math"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

type (
	vector     = geometry_msgs.Vector3
	quaternion = geometry_msgs.Quaternion
	// A transform takes coordinates in a child frame to those in its parent.
	transform = geometry_msgs.Transform
)

// Yaw returns q's rotation about the z axis, in [-π, π]. q need not be normalised.
func Yaw(q geometry_msgs.Quaternion) float64 {
	return math.Atan2(2*(q.W*q.Z+q.X*q.Y), q.W*q.W+q.X*q.X-q.Y*q.Y-q.Z*q.Z)
}

// QuaternionFromYaw returns the rotation by yaw radians about the z axis.
func QuaternionFromYaw(yaw float64) geometry_msgs.Quaternion {
	sin, cos := math.Sincos(yaw / 2)
	return quaternion{Z: sin, W: cos}
}

func identity() transform { return transform{Rotation: quaternion{W: 1}} }

// compose returns the transform that applies inner and then outer.
func compose(outer, inner transform) transform {
	v, t := rotate(outer.Rotation, inner.Translation), outer.Translation
	return transform{
		Translation: vector{X: v.X + t.X, Y: v.Y + t.Y, Z: v.Z + t.Z},
		Rotation:    multiply(outer.Rotation, inner.Rotation),
	}
}

func invert(t transform) transform {
	back := conjugate(t.Rotation)
	v := rotate(back, t.Translation)
	return transform{Translation: vector{X: -v.X, Y: -v.Y, Z: -v.Z}, Rotation: back}
}

// interpolate returns the transform that is ratio of the way from a to b.
func interpolate(a, b transform, ratio float64) transform {
	u, v := a.Translation, b.Translation
	return transform{
		Translation: vector{X: u.X + (v.X-u.X)*ratio, Y: u.Y + (v.Y-u.Y)*ratio, Z: u.Z + (v.Z-u.Z)*ratio},
		Rotation:    slerp(a.Rotation, b.Rotation, ratio),
	}
}

// slerp turns from a towards b at a constant rate, the short way round.
func slerp(a, b quaternion, ratio float64) quaternion {
	cos := dot(a, b)
	wa, wb := 1-ratio, ratio
	if math.Abs(cos) < 1-1e-9 { // Any closer, the arc is its chord and the sines vanish.
		angle := math.Acos(math.Abs(cos))
		wa, wb = math.Sin(wa*angle), math.Sin(wb*angle)
	}
	wb = math.Copysign(wb, cos)
	return normalize(quaternion{X: wa*a.X + wb*b.X, Y: wa*a.Y + wb*b.Y, Z: wa*a.Z + wb*b.Z, W: wa*a.W + wb*b.W})
}

func rotate(q quaternion, v vector) vector {
	r := multiply(multiply(q, quaternion{X: v.X, Y: v.Y, Z: v.Z}), conjugate(q))
	return vector{X: r.X, Y: r.Y, Z: r.Z}
}

func multiply(a, b quaternion) quaternion {
	return quaternion{
		X: a.W*b.X + a.X*b.W + a.Y*b.Z - a.Z*b.Y,
		Y: a.W*b.Y - a.X*b.Z + a.Y*b.W + a.Z*b.X,
		Z: a.W*b.Z + a.X*b.Y - a.Y*b.X + a.Z*b.W,
		W: a.W*b.W - a.X*b.X - a.Y*b.Y - a.Z*b.Z,
	}
}

func conjugate(q quaternion) quaternion { return quaternion{X: -q.X, Y: -q.Y, Z: -q.Z, W: q.W} }

func dot(a, b quaternion) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z + a.W*b.W }

func normalize(q quaternion) quaternion {
	length := math.Sqrt(dot(q, q))
	return quaternion{X: q.X / length, Y: q.Y / length, Z: q.Z / length, W: q.W / length}
}

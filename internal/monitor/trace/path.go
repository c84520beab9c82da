package trace

import (
	"math"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

const (
	// maxPathSamples bounds the work on a path, and so its size.
	maxPathSamples = 400
	// A path keeps its shape to within pathTolerance, and a new one is news if it strays further than pathShift.
	pathTolerance = 0.04 // m
	pathShift     = 0.15 // m
)

// A Point is x and y in metres.
type Point [2]float64

// A Path is the corners of a planned path.
type Path []Point

// round keeps centimetres, and reports false for what JSON cannot hold.
func round(values ...*float64) bool {
	for _, v := range values {
		if *v = math.Round(*v*100) / 100; math.IsNaN(*v) || math.IsInf(*v, 0) {
			return false
		}
	}
	return true
}

// PoseOf returns nil for a pose that is not finite.
func PoseOf(pose geometry_msgs.Pose) *Pose {
	p := Pose{pose.Position.X, pose.Position.Y, tf.Yaw(pose.Orientation)}
	if !round(&p[0], &p[1], &p[2]) {
		return nil
	}
	return &p
}

// PathOf leaves out the poses that are not finite, and those that add nothing to the shape.
func PathOf(poses []geometry_msgs.PoseStamped) Path {
	samples := min(len(poses), maxPathSamples)
	path := make(Path, 0, samples)
	for i := range samples {
		position := poses[i*(len(poses)-1)/max(samples-1, 1)].Pose.Position
		if p := (Point{position.X, position.Y}); round(&p[0], &p[1]) {
			path = append(path, p)
		}
	}
	if len(path) < 2 {
		return nil
	}
	return path.appendCorners(Path{path[0]})
}

// appendCorners is the Ramer-Douglas-Peucker algorithm. It leaves out p's first point.
func (p Path) appendCorners(corners Path) Path {
	last := len(p) - 1
	farthest, most := 0, pathTolerance
	for i := 1; i < last; i++ {
		if distance := p[i].distanceTo(p[0], p[last]); distance > most {
			farthest, most = i, distance
		}
	}
	if farthest == 0 {
		return append(corners, p[last])
	}
	return p[farthest:].appendCorners(p[:farthest+1].appendCorners(corners))
}

// follows reports whether p is what is left of an older path, as most replanned paths are.
func (p Path) follows(older Path) bool {
	if len(older) < 2 || p[len(p)-1] != older[len(older)-1] {
		return false
	}
	segment := 0 // only ever moves on, so that the order counts
	for i := range 2*len(p) - 1 {
		a, b := p[i/2], p[(i+1)/2]
		point := Point{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2} // a corner, or the middle between two
		for point.distanceTo(older[segment], older[segment+1]) > pathShift {
			if segment++; segment == len(older)-1 {
				return false
			}
		}
	}
	return true
}

// distanceTo returns the distance to the segment from a to b.
func (p Point) distanceTo(a, b Point) float64 {
	dx, dy, along := b[0]-a[0], b[1]-a[1], 0.0
	if length := dx*dx + dy*dy; length > 0 {
		along = min(max(((p[0]-a[0])*dx+(p[1]-a[1])*dy)/length, 0), 1)
	}
	return math.Hypot(p[0]-a[0]-along*dx, p[1]-a[1]-along*dy)
}

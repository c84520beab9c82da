package pathgeom

import (
	"math"
	"slices"
	"sort"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

// roundingMargin is far more than the relative error of a sum of lengths.
const roundingMargin = 1e-9

// Progress tells how much of one path is left, without adding it up each time.
// The zero value has an empty path.
type Progress struct {
	poses   Poses
	toEnd   []float64 // the length from each pose to the last
	nearest int       // where Remaining last found the robot
	segment int       // where RemainingAhead last found the robot
}

// SetPath starts over on poses, which the caller must not change afterwards.
func (p *Progress) SetPath(poses Poses) {
	p.poses, p.nearest, p.segment = poses, 0, 0
	p.toEnd = slices.Grow(p.toEnd[:0], len(poses))[:len(poses)]
	length := 0.0
	for i := len(poses) - 1; i >= 0; i-- {
		p.toEnd[i] = length
		if i > 0 {
			length += step(poses, i-1, i)
		}
	}
}

// From returns the length of the path from the pose at index to its end.
func (p *Progress) From(index int) float64 { return p.toEnd[index] }

// Remaining returns the length of the path from the pose nearest to position.
func (p *Progress) Remaining(position geometry_msgs.Point) float64 {
	if len(p.poses) == 0 {
		return 0
	}
	p.nearest = p.nearestTo(position)
	return p.toEnd[p.nearest]
}

// nearestTo returns the index of the first of the poses that are nearest to position, but looks at few of them. A pose
// that is d metres too far away to be the nearest rules out the next d metres of path, and the last answer sets the first bar.
func (p *Progress) nearestTo(position geometry_msgs.Point) int {
	nearest, least := 0, math.Inf(1)
	bar := Distance(p.poses[p.nearest].Pose.Position, position)
	margin := roundingMargin * (p.toEnd[0] + bar)
	for i := 0; i < len(p.poses); {
		squared := squaredDistance(p.poses[i].Pose.Position, position)
		if squared < least {
			nearest, least = i, squared
		}
		distance := math.Sqrt(squared)
		bar = min(bar, distance)
		i = p.firstWithin(p.toEnd[i]-(distance-bar)+margin, i+1)
	}
	return nearest
}

// firstWithin returns the first index, from start on, at which no more than length is left.
// If length is NaN, that is start.
func (p *Progress) firstWithin(length float64, start int) int {
	if start == len(p.toEnd) || !(p.toEnd[start] > length) {
		return start
	}
	return start + sort.Search(len(p.toEnd)-start, func(i int) bool { return p.toEnd[start+i] <= length })
}

// RemainingAhead returns the length of the path from the start of the segment
// nearest to position. It looks only window metres on from the segment that it
// found last, so a path that crosses itself is not cut short.
func (p *Progress) RemainingAhead(position geometry_msgs.Point, window float64) float64 {
	if len(p.poses) == 0 {
		return 0
	}
	start, least := p.segment, math.Inf(1)
	for i := start; i+1 < len(p.poses) && p.toEnd[start]-p.toEnd[i] <= window; i++ {
		if d := squaredDistanceToSegment(position, p.poses[i].Pose.Position, p.poses[i+1].Pose.Position); d < least {
			p.segment, least = i, d
		}
	}
	return p.toEnd[p.segment]
}

// DistanceToSegment returns how near the straight way between from and to comes to a point, in the plane.
func DistanceToSegment(point, from, to geometry_msgs.Point) float64 {
	return math.Sqrt(squaredDistanceToSegment(point, from, to))
}

func squaredDistanceToSegment(point, from, to geometry_msgs.Point) float64 {
	length := squaredDistance(from, to)
	if length == 0 {
		return squaredDistance(point, from)
	}
	dx, dy := to.X-from.X, to.Y-from.Y
	share := min(max(((point.X-from.X)*dx+(point.Y-from.Y)*dy)/length, 0), 1)
	return squaredDistance(point, geometry_msgs.Point{X: from.X + share*dx, Y: from.Y + share*dy})
}

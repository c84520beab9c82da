// Package pathgeom measures and cuts paths in the plane. Heights are ignored,
// frames are the caller's concern, and no function changes the poses it is given.
package pathgeom

import (
	"math"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

// Poses is the body of a nav_msgs/Path.
type Poses = []geometry_msgs.PoseStamped

// Distance returns the planar distance between two points.
func Distance(a, b geometry_msgs.Point) float64 {
	return math.Sqrt(squaredDistance(a, b))
}

func squaredDistance(a, b geometry_msgs.Point) float64 {
	dx, dy := a.X-b.X, a.Y-b.Y
	return dx*dx + dy*dy
}

// Length returns the distance along poses from the first to the last.
func Length(poses Poses) float64 {
	length := 0.0
	for i := 1; i < len(poses); i++ {
		length += step(poses, i-1, i)
	}
	return length
}

func step(poses Poses, from, to int) float64 {
	return Distance(poses[from].Pose.Position, poses[to].Pose.Position)
}

// Around returns the bounds of the longest stretch poses[first:end] that
// reaches at most behind metres back from poses[at] and ahead metres on from it.
func Around(poses Poses, at int, behind, ahead float64) (first, end int) {
	return reach(poses, at, -1, behind), reach(poses, at, +1, ahead) + 1
}

// reach returns the furthest index within limit metres of from, in one direction.
func reach(poses Poses, from, direction int, limit float64) int {
	travelled := 0.0
	for next := from + direction; next >= 0 && next < len(poses); next += direction {
		if travelled += step(poses, from, next); travelled > limit {
			break
		}
		from = next
	}
	return from
}

// A Search finds the pose of a path that is nearest to the robot.
type Search struct {
	// From is the first index to consider, and Within how many metres further along the path to look.
	From   int
	Within float64
	// TurnWeight is how many metres a radian of difference in orientation counts for.
	TurnWeight float64
	// FirstOfEquals settles a tie for the earlier pose instead of the later.
	FirstOfEquals bool
}

// Nearest returns the index of the pose nearest to robot. From must be an index of poses.
func (s Search) Nearest(poses Poses, robot geometry_msgs.Pose) int {
	last := len(poses) - 1
	if !math.IsInf(s.Within, 1) {
		last = reach(poses, s.From, +1, s.Within)
	}
	nearest, least := s.From, math.Inf(1)
	for i := s.From; i <= last; i++ {
		cost := squaredDistance(poses[i].Pose.Position, robot.Position)
		if s.TurnWeight != 0 {
			turn := s.TurnWeight * angleBetween(poses[i].Pose.Orientation, robot.Orientation)
			cost += turn * turn
		}
		if cost < least || cost == least && !s.FirstOfEquals {
			nearest, least = i, cost
		}
	}
	return nearest
}

// angleBetween returns the smallest rotation from a to b, or 0 if either is no rotation at all.
func angleBetween(a, b geometry_msgs.Quaternion) float64 {
	norms := math.Sqrt(dot(a, a) * dot(b, b))
	if norms == 0 {
		return 0
	}
	return 2 * math.Acos(min(math.Abs(dot(a, b))/norms, 1))
}

func dot(a, b geometry_msgs.Quaternion) float64 {
	return a.X*b.X + a.Y*b.Y + a.Z*b.Z + a.W*b.W
}

// StopShort returns a copy of poses that ends at least distance metres, in a
// straight line, from where poses end, and faces that place. Two poses are always kept.
func StopShort(poses Poses, distance float64) Poses {
	if len(poses) == 0 {
		return poses
	}
	last := len(poses) - 1
	target := poses[last].Pose.Position
	for last > 1 && Distance(poses[last].Pose.Position, target) < distance {
		last--
	}
	short := slices.Clone(poses[:last+1])
	end := &short[last].Pose
	end.Orientation = Facing(math.Atan2(target.Y-end.Position.Y, target.X-end.Position.X))
	return short
}

// Facing returns the orientation that has a yaw, and no pitch or roll.
func Facing(yaw float64) geometry_msgs.Quaternion {
	sin, cos := math.Sincos(yaw / 2)
	return geometry_msgs.Quaternion{Z: sin, W: cos}
}

// onPath is how much further than the nearest pose another may be, and still be where the robot is.
const onPath = 0.3

// Ahead returns the poses from where the robot is. Of several passes by that place it takes
// the first, so that a path that loops or crosses itself is driven again rather than skipped.
func Ahead(poses Poses, robot geometry_msgs.Point) Poses {
	nearest := math.Inf(1)
	for i := range poses {
		nearest = min(nearest, Distance(poses[i].Pose.Position, robot))
	}
	first := slices.IndexFunc(poses, func(p geometry_msgs.PoseStamped) bool { return Distance(p.Pose.Position, robot) <= nearest+onPath })
	return poses[max(first, 0):]
}

package sim

import (
	"errors"
	"math"
	"slices"
	"time"
)

const (
	lookahead       = 0.35 // how far ahead on the path the robot aims, in metres
	guardDistance   = 0.3  // how far beyond that the path must be free
	turnOnSpotAbove = 0.7  // radians off course
	goalTolerance   = 0.08
	yawTolerance    = 0.1
	patience        = 300 * time.Millisecond // with a blocked path
	stallLimit      = 10 * time.Second
)

var (
	errEmptyPath = errors.New("the path is empty")
	errBlocked   = errors.New("an obstacle blocks the path")
	errStalled   = errors.New("the robot makes no progress")
)

// A follower is the maneuver that drives along a path, by pure pursuit.
type follower struct {
	path    []pose
	target  int  // never moves back, so a path may cross itself
	arrived bool // only the last turn is left
	blocked time.Duration
	stalled time.Duration
}

func newFollower(path []pose, robot point) (*follower, error) {
	if len(path) == 0 {
		return nil, errEmptyPath
	}
	nearest := math.Inf(1)
	for _, p := range path {
		nearest = min(nearest, robot.distance(p.point))
	}
	// The first pose that is about as near, since a round trip ends where it starts.
	first := slices.IndexFunc(path, func(p pose) bool { return robot.distance(p.point) <= nearest+lookahead/2 })
	return &follower{path: path, target: first}, nil
}

func (f *follower) steer(b *base, seen floor) (twist, bool, error) {
	last := len(f.path) - 1
	for f.target < last && b.distance(f.path[f.target].point) < lookahead {
		f.target++
	}
	goal := f.path[last]
	if f.arrived = f.arrived || f.target == last && b.distance(goal.point) < goalTolerance; f.arrived {
		turn := b.turnTo(goal.yaw)
		return twist{angular: approach(turn, maxTurnAccel)}, math.Abs(turn) < yawTolerance, nil
	}
	if lasts(&f.blocked, !f.isClear(seen)) > patience {
		return twist{}, false, errBlocked
	}
	if lasts(&f.stalled, b.velocity.linear == 0) > stallLimit {
		return twist{}, false, errStalled
	}
	if f.blocked > 0 {
		return twist{}, false, nil
	}
	return f.pursue(b), false, nil
}

func (f *follower) pursue(b *base) twist {
	target := f.path[f.target].point
	turn := b.turnTo(b.bearing(target))
	if math.Abs(turn) > turnOnSpotAbove {
		return twist{angular: approach(turn, maxTurnAccel)}
	}
	speed := min(maxSpeed, approach(f.remaining(b.point), maxAcceleration/2))
	return twist{speed, 2 * speed * math.Sin(turn) / min(b.distance(target), lookahead)}
}

func (f *follower) isClear(seen floor) bool {
	for _, p := range f.path[f.target:] {
		if p.distance(f.path[f.target].point) > guardDistance {
			break
		}
		if !seen.fits(p.point) {
			return false
		}
	}
	return true
}

// remaining returns how far the robot has yet to drive.
func (f *follower) remaining(robot point) (length float64) {
	for _, p := range f.path[f.target:] {
		length += robot.distance(p.point)
		robot = p.point
	}
	return length
}

// lasts counts how long a condition has held without a break.
func lasts(counter *time.Duration, holds bool) time.Duration {
	if *counter += step; !holds {
		*counter = 0
	}
	return *counter
}

// deviation returns the pose that the robot is passing, and how far to its left the robot is.
func (f *follower) deviation(robot point) (index int, left float64) {
	index = f.target
	for index > 0 && robot.distance(f.path[index-1].point) < robot.distance(f.path[index].point) {
		index--
	}
	p := f.path[index]
	return index, p.distance(robot) * math.Sin(p.turnTo(p.bearing(robot)))
}

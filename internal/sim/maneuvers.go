package sim

import (
	"errors"
	"math"
)

const (
	spinTolerance  = 0.02  // radians
	driveTolerance = 0.005 // metres
	bumperMargin   = 0.05  // how far short of an obstacle a straight drive stops
)

var (
	errCollision = errors.New("an obstacle is in the way")
	errBadInput  = errors.New("the distance, angle or speed is not usable")
)

// A maneuver steers the robot, one step at a time, by what its local costmap shows.
type maneuver interface {
	steer(b *base, seen floor) (command twist, done bool, err error)
}

// A spin turns on the spot, which a disc can always do.
type spin struct{ angle, turned float64 }

func newSpin(angle float64) (*spin, error) {
	if !finite(angle) {
		return nil, errBadInput
	}
	return &spin{angle: angle}, nil
}

func (s *spin) steer(b *base, _ floor) (twist, bool, error) {
	s.turned += b.velocity.angular * step.Seconds()
	left := s.angle - s.turned
	return twist{angular: approach(left, maxTurnAccel)}, math.Abs(left) < spinTolerance, nil
}

// A straight drives forward, or backward if its distance and speed are negative.
type straight struct{ distance, speed, driven float64 }

func newStraight(distance, speed float64) (*straight, error) {
	if !finite(distance, speed) || speed == 0 || distance*speed < 0 {
		return nil, errBadInput
	}
	return &straight{distance: distance, speed: speed}, nil
}

func (s *straight) steer(b *base, seen floor) (twist, bool, error) {
	s.driven += b.velocity.linear * step.Seconds()
	left := s.distance - s.driven
	if math.Abs(left) < driveTolerance {
		return twist{}, true, nil
	}
	braking := b.velocity.linear * b.velocity.linear / (2 * maxAcceleration)
	if !seen.fits(b.ahead(clamp(left, braking+bumperMargin))) {
		return twist{}, false, errCollision
	}
	return twist{linear: clamp(approach(left, maxAcceleration), math.Abs(s.speed))}, false, nil
}

package sim

import "math"

// The robot is a disc on two wheels. Units are metres, radians and seconds.
const (
	robotRadius     = 0.16
	maxSpeed        = 0.5 // as in Nav2's default parameters
	maxTurnRate     = 1.5
	maxAcceleration = 1.0
	maxTurnAccel    = 3.0
)

// A twist is a forward speed and a turn rate.
type twist struct{ linear, angular float64 }

// A base is the robot's body.
type base struct {
	pose
	velocity twist
}

// advance follows a command for one step, within the base's limits, and returns
// the distance driven. An obstacle stops the base dead.
func (b *base) advance(command twist, f floor) float64 {
	dt := step.Seconds()
	b.velocity.linear += clamp(clamp(command.linear, maxSpeed)-b.velocity.linear, maxAcceleration*dt)
	b.velocity.angular += clamp(clamp(command.angular, maxTurnRate)-b.velocity.angular, maxTurnAccel*dt)
	b.yaw = math.Remainder(b.yaw+b.velocity.angular*dt, 2*math.Pi)
	if next := b.ahead(b.velocity.linear * dt); f.fits(next) {
		b.point = next
	} else {
		b.velocity.linear = 0
	}
	return math.Abs(b.velocity.linear) * dt
}

func (b *base) stopped() bool { return b.velocity == twist{} }

// approach returns the speed from which half the given deceleration stops within remaining.
func approach(remaining, deceleration float64) float64 {
	return math.Copysign(math.Sqrt(deceleration*math.Abs(remaining)), remaining)
}

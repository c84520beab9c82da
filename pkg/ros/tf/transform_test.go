package tf

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestYawIgnoresTiltAndScale(t *testing.T) {
	roll := quaternion{X: math.Sin(0.2), W: math.Cos(0.2)}
	assert.InDelta(t, -2.5, Yaw(multiply(QuaternionFromYaw(-2.5), roll)), 1e-12)
	assert.InDelta(t, math.Pi/2, Yaw(quaternion{Z: 3, W: 3}), 1e-12)
}

func TestSlerpTurnsEvenlyTheShortWay(t *testing.T) {
	for _, c := range []struct{ from, to, want float64 }{{0, 2, 0.5}, {3, -3, 3 + (2*math.Pi-6)/4}, {1, 1, 1}} {
		assert.InDelta(t, c.want, Yaw(slerp(QuaternionFromYaw(c.from), QuaternionFromYaw(c.to), 0.25)), 1e-12)
	}
	assert.InDelta(t, 1, slerp(quaternion{W: 1}, quaternion{W: -1}, 0.5).W, 1e-12)
}

func TestComposeAndInvertInThreeDimensions(t *testing.T) {
	cycle := transform{Translation: vector{X: 10}, Rotation: quaternion{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5}} // x to y, y to z, z to x
	point := transform{Translation: vector{X: 1, Y: 2, Z: 3}, Rotation: quaternion{W: 1}}
	moved := compose(cycle, point)
	assert.Equal(t, vector{X: 13, Y: 1, Z: 2}, moved.Translation)
	assert.Equal(t, point, compose(invert(cycle), moved))
}

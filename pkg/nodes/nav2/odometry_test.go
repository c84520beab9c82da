package nav2_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestOdometerAveragesOverItsWindow(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<AlwaysSuccess/>`)
	odometer, err := nav2.Odometry(r.Env)
	require.NoError(t, err)
	assert.Zero(t, odometer.Speed())
	report := r.odometry()
	for _, speed := range []float64{9, -1, math.NaN(), -2} {
		report(speed)
		r.Loop.RunFor(140 * time.Millisecond)
	}
	assert.InDelta(t, 1.5, odometer.Speed(), 1e-9)

	restarted := nav_msgs.Odometry{}
	restarted.Twist.Twist.Linear = geometry_msgs.Vector3{X: 3, Y: 4}
	publisher(r, nav_msgs.OdometryType(), "odom", ros.QoS{Depth: 1})(restarted)
	assert.InDelta(t, 5, odometer.Speed(), 1e-9, "after time has jumped back")
}

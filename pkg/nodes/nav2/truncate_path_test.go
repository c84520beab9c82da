package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestTruncatePath(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<TruncatePath input_path="{path}" output_path="{short}" distance="1.5"/>`)
	r.succeeds()
	assert.Empty(t, get[nav_msgs.Path](r, "short").Poses)
	set(r, nav2.KeyPath, pathAlong(0, 1, 2, 3, 4))
	r.succeeds()
	assert.Equal(t, pathAlong(0, 1, 2), get[nav_msgs.Path](r, "short"))
}

func TestTruncatePathLocal(t *testing.T) {
	for ports, want := range map[string]nav_msgs.Path{
		`distance_backward="1" distance_forward="2.5"`:                              pathAlong(1, 2, 3, 4),
		`distance_backward="0" distance_forward="-1"`:                               pathAlong(2, 3, 4, 5),
		`distance_backward="0" distance_forward="1" robot_frame="mast"`:             pathAlong(4, 5),
		`distance_backward="0" distance_forward="1" robot_base_frame="mast"`:        pathAlong(4, 5),
		`distance_backward="0" distance_forward="0" pose="0;map;1;0;0;0;0;0;1"`:     pathAlong(1),
		`distance_backward="0" distance_forward="0" max_robot_pose_search_dist="1"`: pathAlong(1),
	} {
		r := newRobot(t, distro.Jazzy, `<TruncatePathLocal input_path="{path}" output_path="{local}" `+ports+`/>`)
		r.moveTo(2.1)
		r.placeFrame("mast", 4)
		set(r, nav2.KeyPath, pathAlong(0, 1, 2, 3, 4, 5))
		r.succeeds()
		assert.Equal(t, want, get[nav_msgs.Path](r, "local"), ports)
	}
}

func TestTruncatePathLocalSettlesTiesAsItsDistributionDoes(t *testing.T) {
	for d, want := range map[distro.Distro]nav_msgs.Path{distro.Humble: pathAlong(1, 2, 1, 0), distro.Lyrical: pathAlong(1, 0)} {
		r := newRobot(t, d, `<TruncatePathLocal input_path="{path}" output_path="{local}" distance_backward="0"/>`)
		r.fails("no path yet")
		r.moveTo(1)
		set(r, nav2.KeyPath, pathAlong(0, 1, 2, 1, 0))
		r.succeeds()
		assert.Equal(t, want, get[nav_msgs.Path](r, "local"))
	}
}

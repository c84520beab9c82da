package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestGetPoseFromPath(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<GetPoseFromPath path="{path}" index="{i}" pose="{pose}"/>`)
	path := pathAlong(5, 6, 7)
	path.Poses[2].Header.FrameID = ""
	set(r, nav2.KeyPath, path)
	for index, x := range map[int]float64{0: 5, 2: 7, -1: 7, -3: 5} {
		set(r, "i", index)
		r.succeeds()
		assert.Equal(t, poseAt(x), get[pose](r, "pose"))
	}
	for _, index := range []int{3, -4} {
		set(r, "i", index)
		r.fails("none at index")
	}
	set(r, nav2.KeyPath, pathAlong())
	set(r, "i", 0)
	r.fails("0 poses")
}

func TestConcatenatePaths(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<ConcatenatePaths input_path1="{a}" input_path2="{b}" output_path="{path}"/>`)
	r.fails("both paths are empty")
	set(r, "b", pathAlong(3))
	r.succeeds()
	assert.Equal(t, pathAlong(3), get[nav_msgs.Path](r, nav2.KeyPath))
	set(r, "a", pathAlong(1, 2))
	r.succeeds()
	assert.Equal(t, pathAlong(1, 2, 3), get[nav_msgs.Path](r, nav2.KeyPath))
}

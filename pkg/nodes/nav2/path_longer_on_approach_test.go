package nav2_test

import (
	"testing"

	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const patience = `<PathLongerOnApproach path="{path}"><Act name="wait" plan="RRS"/></PathLongerOnApproach>`

func TestPathLongerOnApproachWaitsOnlyForADetourNearTheGoal(t *testing.T) {
	for name, test := range map[string]struct {
		before, after nav_msgs.Path
		want          string
	}{
		"detour":       {pathAlong(0, 1), pathAlong(0, -2, 1), "RRSS"},
		"small detour": {pathAlong(0, 1), pathAlong(0, -0.5, 1), "S"},
		"far away":     {pathAlong(0, 3), pathAlong(0, -9, 3), "S"},
		"another goal": {pathAlong(0, 1), pathAlong(0, -2, 2), "S"},
		"first path":   {pathAlong(), pathAlong(0, -2, 1), "S"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRobot(t, distro.Jazzy, patience)
			set(r, nav2.KeyPath, test.before)
			r.expect("S")
			set(r, nav2.KeyPath, test.after)
			r.expect(test.want)
		})
	}
}

func TestPathLongerOnApproachHaltsItsChildWhenTheWayClears(t *testing.T) {
	r := newRobot(t, distro.Jazzy, patience)
	for _, step := range []struct {
		path nav_msgs.Path
		want string
	}{{pathAlong(0, 1), "S"}, {pathAlong(0, -2, 1), "R"}, {pathAlong(0, 1), "S"}} {
		set(r, nav2.KeyPath, step.path)
		r.expect(step.want)
	}
	r.saw("wait.start=R", "wait.halted")

	r.tree.Reset()
	set(r, nav2.KeyPath, pathAlong(0, -2, 1))
	r.expect("S")
}

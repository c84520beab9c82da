package nav2_test

import (
	"testing"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestTimeExpired(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<TimeExpired seconds="2"/>`)
	for _, want := range []bt.Status{bt.Failure, bt.Failure, bt.Success, bt.Failure, bt.Success} {
		r.answers(want)
		r.Loop.RunFor(time.Second)
	}
	r.Loop.RunFor(time.Minute)
	r.tree.Reset()
	r.answers(bt.Failure)
}

func TestPathExpiringTimer(t *testing.T) {
	r := newRobot(t, distro.Jazzy, `<PathExpiringTimer seconds="0.03" path="{path}"/>`)
	set(r, nav2.KeyPath, pathAlong(0, 1))
	r.expect("FF")
	set(r, nav2.KeyPath, pathAlong(0, 1))
	r.expect("FSFF")
	set(r, nav2.KeyPath, pathAlong(0, 2))
	r.expect("FFFS")
	r.Loop.RunFor(time.Minute)
	r.tree.Reset()
	r.expect("F")
}

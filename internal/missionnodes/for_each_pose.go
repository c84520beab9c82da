package missionnodes

import (
	"errors"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// forEachPose is ForEachPose.
//
//   - It takes its list when it starts, and runs its child for one pose a tick. The child's FAILURE ends it.
//   - A halt keeps its place, for as long as the list has the same poses. Its end, and a new goal, forget it.
type forEachPose struct {
	Poses bt.In[nav_msgs.Goals]             `port:"poses" help:"the list, as a key or as x;y;yaw for each pose"`
	Pose  bt.Out[geometry_msgs.PoseStamped] `port:"pose" help:"the current pose"`
	Index bt.Out[int]                       `port:"index" help:"its place in the list, from 0"`

	node  *bt.Node
	poses []geometry_msgs.PoseStamped
	next  int
	goal  uint32 // that it took the list for
}

func (f *forEachPose) Tick() (bt.Status, error) {
	n, child := f.node, f.node.Children()[0]
	preempted := n.Preempted()
	if preempted {
		n.DropWork()
		f.Reset()
	}
	if preempted || n.Status() != bt.Running {
		if err := f.takeList(); errors.Is(err, bt.ErrUnset) {
			return n.Fail(err), nil
		} else if err != nil {
			return bt.Idle, err
		}
	}
	if len(f.poses) == 0 {
		return bt.Success, nil
	}
	n.SetStatus(bt.Running)
	if child.Status() != bt.Running {
		f.Pose.Set(f.poses[f.next])
		f.Index.Set(f.next)
	}
	status, err := child.Tick()
	if err != nil || status == bt.Running {
		return status, err
	}
	if f.next++; status != bt.Failure && f.next < len(f.poses) {
		n.Wake()
		return bt.Running, nil
	}
	if f.Reset(); status == bt.Failure {
		return bt.Failure, nil
	}
	return bt.Success, nil
}

func (f *forEachPose) takeList() error {
	list, err := f.Poses.Get()
	samePlace := func(a, b geometry_msgs.PoseStamped) bool {
		return a.Pose == b.Pose && a.Header.FrameID == b.Header.FrameID
	}
	if f.goal != f.node.Generation() || !slices.EqualFunc(list.Goals, f.poses, samePlace) {
		f.next = 0
	}
	f.poses, f.goal = list.Goals, f.node.Generation()
	return err
}

func (*forEachPose) Halt() {}

func (f *forEachPose) SteadyFor() time.Duration {
	if f.node.Children()[0].Status() != bt.Running {
		return 0 // each pose counts
	}
	return bt.Indefinitely
}

func (f *forEachPose) Reset() { f.poses, f.next = nil, 0 }

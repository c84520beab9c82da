package navigator

import (
	"fmt"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A request is a goal of either action.
type request struct {
	tree  string         // empty: the default
	goals nav_msgs.Goals // exactly one pose for navigate_to_pose
}

// A caller is whoever sent a goal.
type caller interface {
	cancelRequested() bool
	inform(*progress)
	answer(report) // exactly once
}

// A mission is an accepted goal, from its arrival to its result.
type mission struct {
	id      [16]byte
	lane    *lane
	request request
	caller  caller

	located  bool        // whether request.goals is ready for the blackboard
	tree     *loadedTree // nil until it is loaded
	deadline time.Time   // loop time, for the transform or the servers that it awaits
	started  time.Time   // ROS time
}

func (m *mission) treeName() string {
	if m.request.tree == "" {
		return m.lane.defaultTree
	}
	return m.request.tree
}

func (m *mission) run() runner.Run {
	return runner.Run{Tree: m.tree.Tree, Navigator: m.lane.action, GoalID: m.id, Goal: m.String()}
}

// String says where the goal leads.
func (m *mission) String() string {
	poses := m.request.goals.Goals
	if len(poses) == 0 {
		return "through no poses"
	}
	last := poses[len(poses)-1]
	to := fmt.Sprintf("to (%.2f, %.2f) in %q", last.Pose.Position.X, last.Pose.Position.Y, last.Header.FrameID)
	if len(poses) > 1 {
		return fmt.Sprintf("through %d poses %s", len(poses), to)
	}
	return to
}

// check refuses numbers that would reach the planner and the controller as nonsense.
func (r request) check() error {
	for i := range r.goals.Goals {
		if !finite(r.goals.Goals[i].Pose) {
			return fmt.Errorf("%s has a NaN or infinite coordinate", r.nameOfPose(i))
		}
	}
	return nil
}

func (r request) nameOfPose(index int) string {
	if len(r.goals.Goals) == 1 {
		return "the goal pose"
	}
	return fmt.Sprintf("the goal pose at index %d", index)
}

func finite(pose geometry_msgs.Pose) bool {
	p, q := pose.Position, pose.Orientation
	for _, v := range [...]float64{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W} {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}

package nav2

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var errNoPendingWaypoint = errors.New("a goal to remove has no pending entry in input_waypoint_statuses")

func (c catalog) removePassedGoals() error {
	return bt.RegisterAction(c.registry, "RemovePassedGoals", "Drops the leading goals that the robot has reached, but never the last.",
		located(c, func(n *bt.Node, robot framedLocator) *removePassedGoals {
			return &removePassedGoals{framedLocator: robot, node: n}
		}))
}

// goalFilter holds the ports of a node that drops goals and records why.
type goalFilter struct {
	Input       bt.In[nav_msgs.Goals]              `port:"input_goals" help:"the goals"`
	Output      bt.Out[nav_msgs.Goals]             `port:"output_goals" help:"the goals that are left"`
	OldStatuses bt.In[[]nav2_msgs.WaypointStatus]  `port:"input_waypoint_statuses" help:"the status of every waypoint"`
	NewStatuses bt.Out[[]nav2_msgs.WaypointStatus] `port:"output_waypoint_statuses" help:"the same, with the dropped goals marked"`
}

// output writes the goals that are kept, and gives the dropped ones a status if the tree keeps any.
func (f *goalFilter) output(kept nav_msgs.Goals, dropped []geometry_msgs.PoseStamped, status uint8) error {
	var statuses []nav2_msgs.WaypointStatus
	var tracked bool
	if err := given(&f.OldStatuses, &statuses, &tracked); err != nil {
		return err
	}
	if tracked && len(dropped) > 0 {
		statuses = slices.Clone(statuses)
		for _, goal := range dropped {
			i := slices.IndexFunc(statuses, func(s nav2_msgs.WaypointStatus) bool {
				return s.WaypointStatus == nav2_msgs.WaypointStatusPending && s.WaypointPose == goal
			})
			if i < 0 {
				return errNoPendingWaypoint
			}
			statuses[i].WaypointStatus = status
		}
	}
	f.Output.Set(kept)
	if tracked {
		f.NewStatuses.Set(statuses)
	}
	return nil
}

type removePassedGoals struct {
	Radius bt.In[float64] `port:"radius" default:"0.5" help:"metres within which a goal is passed"`
	goalFilter
	framedLocator

	node *bt.Node
}

func (r *removePassedGoals) Tick() (bt.Status, error) {
	var input nav_msgs.Goals
	var radius float64
	if err := cmp.Or(required(&r.Input, &input), required(&r.Radius, &radius)); err != nil {
		return unreadable(r.node, err)
	}
	goals, passed := input.Goals, 0
	if len(goals) > 0 {
		robot, err := r.poseBeside(goals[0].Header)
		if err != nil {
			return r.node.Fail(err), nil
		}
		for passed < len(goals)-1 && pathgeom.Distance(goals[passed].Pose.Position, robot.Pose.Position) <= radius {
			passed++
		}
	}
	err := r.output(nav_msgs.Goals{Header: input.Header, Goals: goals[passed:]}, goals[:passed], nav2_msgs.WaypointStatusCompleted)
	return verdict(r.node, err == nil, err)
}

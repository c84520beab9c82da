// Package waypoints serves Nav2's follow_waypoints with a tree, as an example of rosaction.Serve. It ignores goal_index.
package waypoints

import (
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

type (
	goal     = nav2_msgs.FollowWaypointsGoal
	feedback = nav2_msgs.FollowWaypointsFeedback
	result   = nav2_msgs.FollowWaypointsResult
)

// Register is the node set. It has no nodes, only the action.
func Register(_ *bt.Registry, env *rosaction.Env) error {
	return rosaction.Serve(env, rosaction.ServeSpec[goal, feedback, result]{
		Name: "follow_waypoints", Type: nav2_msgs.FollowWaypointsAction(), Role: rosaction.Mission,
		Tree: "waypoints.xml",
		Goal: []rosaction.GoalKey[goal]{
			rosaction.KeyFrom("waypoints", func(g *goal) nav_msgs.Goals { return nav_msgs.Goals{Goals: g.Poses} }),
			rosaction.KeyFrom("laps", func(g *goal) int { return 1 + int(g.NumberOfLoops) }),
		},
		Outputs:    []string{"index"},
		OnFeedback: report,
		OnEnding:   func(ending rosaction.Ending, r *result) { r.ErrorCode, r.ErrorMsg = ending.Code, ending.Reason },
	})
}

// report sends nothing until the tree is on its way to a waypoint.
func report(board *bt.Blackboard, _ func() *nav2_msgs.NavigateToPoseFeedback, f *feedback) (send bool, err error) {
	index, unset := bt.Get[int](board, "index")
	f.CurrentWaypoint = uint32(index)
	return unset == nil, nil
}

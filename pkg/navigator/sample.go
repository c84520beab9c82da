package navigator

import (
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// SampleBlackboard returns a blackboard for checking trees offline. It has the keys that either action
// gives its tree, under their default names and with their types; with no distribution, those of the newest.
func SampleBlackboard(d distro.Distro) (*bt.Blackboard, error) {
	navigator := navigatorParameters{action: throughPoses, goalKey: nav2.KeyGoals, pathKey: nav2.KeyPath}
	if d == 0 || d >= distro.Kilted {
		navigator.statusesKey = nav2.KeyWaypointStatuses
	}
	if d == 0 || d >= distro.Lyrical {
		navigator.trackingKey = nav2.KeyTrackingFeedback
	}
	b, err := newBlackboard(d, navigator, parameters{})
	if err != nil {
		return nil, err
	}
	return b.Blackboard, bt.Set(b.Blackboard, nav2.KeyGoal, geometry_msgs.PoseStamped{})
}

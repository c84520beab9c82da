package msgdef

import (
	"cmp"
	"strconv"

	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// ErrorCodes finds the codes that any version of an action's result has for the failures that its server cannot report.
func ErrorCodes(versions ...*Interface) rosidl.ErrorCodes {
	named := map[string]uint16{}
	if versions[0].Name.Package == "nav2_msgs" {
		// Lyrical's codes suit earlier distributions too: UNKNOWN would have stock trees spin and back up, which cures neither.
		named["GOAL_REJECTED"], named["SEND_GOAL_FAILURE"] = 1, 2
	}
	for _, action := range versions {
		for _, c := range action.Parts[1].Constants {
			if value, err := strconv.ParseUint(c.Value, 10, 16); err == nil {
				named[c.Name] = uint16(value)
			}
		}
	}
	return rosidl.ErrorCodes{
		Unknown: named["UNKNOWN"], Timeout: cmp.Or(named["CONTROLLER_TIMED_OUT"], named["TIMEOUT"]),
		GoalRejected: named["GOAL_REJECTED"], SendGoalFailure: named["SEND_GOAL_FAILURE"],
	}
}

package navigator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.uber.org/zap/zapcore"

	"github.com/bt-navigator/bt_navigator/internal/executor"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// A report is a goal's result, for either action.
type report struct {
	verdict   runner.Verdict
	code      uint16
	message   string
	waypoints []nav2_msgs.WaypointStatus
}

// A cause is a failure of the navigator's own. Each action has error codes for these from Kilted on.
type cause uint8

const (
	causeUnknown cause = iota
	causeLoad
	causeTF
)

func (c cause) code(d distro.Distro, action string) uint16 {
	switch {
	case d < distro.Kilted:
		return 0
	case action == toPose:
		return [...]uint16{
			causeUnknown: nav2_msgs.NavigateToPoseResultUnknown,
			causeLoad:    nav2_msgs.NavigateToPoseResultFailedToLoadBehaviorTree,
			causeTF:      nav2_msgs.NavigateToPoseResultTFError,
		}[c]
	default:
		return [...]uint16{
			causeUnknown: nav2_msgs.NavigateThroughPosesResultUnknown,
			causeLoad:    nav2_msgs.NavigateThroughPosesResultFailedToLoadBehaviorTree,
			causeTF:      nav2_msgs.NavigateThroughPosesResultTFError,
		}[c]
	}
}

// A refusal is a reason not to run a goal that has an error code.
type refusal struct {
	cause cause
	error
}

// refusalReport is the result of a goal that never started.
func refusalReport(d distro.Distro, action string, outcome runner.Outcome) report {
	r := report{verdict: outcome.Verdict, message: outcome.Explain()}
	if coded, ok := errors.AsType[*refusal](outcome.Reason); ok {
		r.code = coded.cause.code(d, action)
	} else if errors.Is(outcome.Reason, executor.ErrServersMissing) {
		r.code = causeLoad.code(d, action)
	}
	return r
}

// report reads a run's result off the blackboard, before the next goal overwrites it.
func (b *blackboard) report(outcome runner.Outcome) report {
	r := report{verdict: outcome.Verdict, message: outcome.Explain(), waypoints: conclude(b.waypoints(), outcome.Verdict)}
	if r.verdict == runner.Succeeded || r.verdict == runner.Preempted {
		return r
	}
	r.addError(b.lowestError())
	if r.code == 0 && r.verdict == runner.Faulted {
		r.code = causeUnknown.code(b.distro, b.action)
	}
	return r
}

func (r *report) addError(code uint16, detail string) {
	r.code = code
	if !strings.Contains(r.message, detail) {
		r.message = joinReasons(detail, r.message)
	}
}

// announce logs a goal's result.
func (c *configured) announce(goal string, r report) {
	line := fmt.Sprintf("%s %s", goal, r)
	c.node.Logger().Log(r.level(), line)
	c.health.noteGoal(c.node, line, r.verdict)
}

// unsettled amends a result for a robot that may still be moving, which is no success.
func (r report) unsettled(d distro.Distro, action string, err error) report {
	if r.verdict == runner.Succeeded {
		r.verdict, r.code = runner.Aborted, causeUnknown.code(d, action)
	}
	r.message = joinReasons(r.message, err.Error())
	return r
}

func joinReasons(first, second string) string {
	if first == "" {
		return second
	} else if strings.HasSuffix(first, second) { // a node may have failed for the same reason
		return first
	}
	return first + "; " + second
}

func (r report) level() zapcore.Level {
	switch {
	case r.verdict == runner.Preempted, r.message == "":
		return zapcore.InfoLevel
	default:
		return zapcore.ErrorLevel
	}
}

// String completes the sentence "The goal ...".
func (r report) String() string {
	text := r.verdict.String()
	if r.verdict >= runner.Canceled {
		text = "was " + text
	}
	if r.code != 0 {
		text += fmt.Sprintf(" with error code %d", r.code)
	}
	if r.message != "" {
		text += ": " + r.message
	}
	return text
}

func pendingWaypoints(goals nav_msgs.Goals) []nav2_msgs.WaypointStatus {
	statuses := make([]nav2_msgs.WaypointStatus, len(goals.Goals))
	for i, pose := range goals.Goals {
		statuses[i] = nav2_msgs.WaypointStatus{
			WaypointStatus: nav2_msgs.WaypointStatusPending, WaypointIndex: uint32(i), WaypointPose: pose,
		}
	}
	return statuses
}

// conclude returns a copy of the statuses in which none is pending.
func conclude(statuses []nav2_msgs.WaypointStatus, verdict runner.Verdict) []nav2_msgs.WaypointStatus {
	final := nav2_msgs.WaypointStatusFailed
	if verdict == runner.Succeeded {
		final = nav2_msgs.WaypointStatusCompleted
	}
	statuses = slices.Clone(statuses)
	for i := range statuses {
		if statuses[i].WaypointStatus == nav2_msgs.WaypointStatusPending {
			statuses[i].WaypointStatus = final
		}
	}
	return statuses
}

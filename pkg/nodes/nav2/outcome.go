package nav2

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Lyrical's codes for a goal that never started, which are alike in every action. Earlier distributions
// get them too: an action's unknown code would have stock trees spin and back up, which cures neither.
const (
	codeGoalRejected    = nav2_msgs.FollowPathResultGoalRejected
	codeSendGoalFailure = nav2_msgs.FollowPathResultSendGoalFailure
)

// errorCodes are an action's codes for the failures that its server cannot report.
type errorCodes struct{ unknown, timeout uint16 }

func (c errorCodes) of(cause rosaction.Cause) uint16 {
	switch cause {
	case rosaction.NotAcknowledged, rosaction.StillMoving:
		return c.timeout
	case rosaction.Rejected:
		return codeGoalRejected
	case rosaction.BadGoal, rosaction.SendFailed:
		return codeSendGoalFailure
	default:
		return c.unknown
	}
}

// errorOf reads the two fields that the result of every Nav2 action has.
func errorOf[R any](result *R) (code uint16, message string) {
	fields := reflect.ValueOf(result).Elem()
	return uint16(fields.FieldByName("ErrorCode").Uint()), fields.FieldByName("ErrorMsg").String()
}

// outcome gives an action node its error ports, and the hooks that fill them.
type outcome[R any] struct {
	Code    bt.Out[uint16] `port:"error_code_id" help:"why the action failed, or 0"`
	Message bt.Out[string] `port:"error_msg" help:"why the action failed, in words"`

	node   *bt.Node
	distro distro.Distro
	codes  errorCodes
}

func newOutcome[R any](c catalog, n *bt.Node, codes errorCodes) outcome[R] {
	return outcome[R]{node: n, distro: c.distro, codes: codes}
}

func (o *outcome[R]) OnSuccess(*R) bt.Status   { return o.succeed() }
func (o *outcome[R]) OnCancelled(*R) bt.Status { return o.succeed() }

// OnHalted wipes the error of an earlier attempt, or that would pass for the reason why the tree failed.
func (o *outcome[R]) OnHalted() { o.report(0, "") }

func (o *outcome[R]) succeed() bt.Status {
	o.report(0, "")
	return bt.Success
}

func (o *outcome[R]) report(code uint16, message string) {
	o.Code.Set(code)
	o.Message.Set(message)
}

func (o *outcome[R]) OnAborted(result *R) bt.Status {
	code, message := errorOf(result)
	reason := abortReason(code, message)
	if o.distro == distro.Humble {
		code = o.codes.unknown // Humble's results have no room for one
	}
	o.report(code, cmp.Or(message, reason))
	return o.node.Fail(errors.New(reason))
}

func (o *outcome[R]) OnError(err *rosaction.Error) bt.Status {
	o.report(o.codes.of(err.Cause), err.Error())
	return o.node.Fail(err)
}

func abortReason(code uint16, message string) string {
	reason := "the server aborted the goal"
	if code != 0 {
		reason += fmt.Sprintf(" with error %d", code)
	}
	if detail := cmp.Or(message, meaningOf(code)); detail != "" {
		reason += ": " + detail
	}
	return reason
}

// meaningOf explains the everyday error codes, which Jazzy's servers send without a message.
func meaningOf(code uint16) string {
	switch code {
	case nav2_msgs.FollowPathResultInvalidController:
		return "no such controller"
	case nav2_msgs.FollowPathResultInvalidPath, nav2_msgs.SmoothPathResultInvalidPath:
		return "the path is invalid"
	case nav2_msgs.FollowPathResultPatienceExceeded, nav2_msgs.FollowPathResultNoValidControl:
		return "the controller found no way to move"
	case nav2_msgs.FollowPathResultFailedToMakeProgress:
		return "the robot made no progress"
	case nav2_msgs.ComputePathToPoseResultInvalidPlanner, nav2_msgs.ComputePathThroughPosesResultInvalidPlanner:
		return "no such planner"
	case nav2_msgs.ComputePathToPoseResultStartOutsideMap, nav2_msgs.ComputePathThroughPosesResultStartOutsideMap:
		return "the start is outside the map"
	case nav2_msgs.ComputePathToPoseResultGoalOutsideMap, nav2_msgs.ComputePathThroughPosesResultGoalOutsideMap:
		return "the goal is outside the map"
	case nav2_msgs.ComputePathToPoseResultStartOccupied, nav2_msgs.ComputePathThroughPosesResultStartOccupied:
		return "the start is occupied"
	case nav2_msgs.ComputePathToPoseResultGoalOccupied, nav2_msgs.ComputePathThroughPosesResultGoalOccupied:
		return "the goal is occupied"
	case nav2_msgs.ComputePathToPoseResultNoValidPath, nav2_msgs.ComputePathThroughPosesResultNoValidPath:
		return "there is no valid path"
	case nav2_msgs.SpinResultCollisionAhead, nav2_msgs.BackUpResultCollisionAhead, nav2_msgs.DriveOnHeadingResultCollisionAhead:
		return "there is a collision ahead"
	case nav2_msgs.FollowPathResultTFError, nav2_msgs.ComputePathToPoseResultTFError, nav2_msgs.ComputePathThroughPosesResultTFError:
		return "a transform is missing"
	default:
		return ""
	}
}

package rosaction

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// ErrorPorts gives an action node Nav2's two error ports: embed it in the node's struct. The ports are written before
// the hook that concludes a goal. They hold an aborted result's error_code and error_msg, the action's own code for a
// goal that got no result, and otherwise 0 and no text. An action that has no code for a failure reports 65535.
type ErrorPorts struct {
	ErrorCode    bt.Out[uint16] `port:"error_code_id" help:"why the action failed, or 0"`
	ErrorMessage bt.Out[string] `port:"error_msg" help:"why the action failed, in words"`
}

func (p *ErrorPorts) errorPorts() *ErrorPorts { return p }

func (p *ErrorPorts) report(code uint16, message string) {
	if p != nil {
		p.ErrorCode.Set(code)
		p.ErrorMessage.Set(message)
	}
}

// unnamedCode stands for a failure that the action has no constant for.
const unnamedCode = math.MaxUint16

func (c Cause) code(codes rosidl.ErrorCodes) uint16 {
	switch c {
	case NotAcknowledged, StillMoving, Navigating:
		return cmp.Or(codes.Timeout, codes.Unknown)
	case Rejected:
		return cmp.Or(codes.GoalRejected, codes.Unknown)
	case BadGoal, SendFailed:
		return cmp.Or(codes.SendGoalFailure, codes.Unknown)
	default:
		return codes.Unknown
	}
}

// A serverError is a server's own account of a failure, in the fields that Nav2's results and many others have.
type serverError struct {
	code    int64
	hasCode bool
	message string
}

func serverErrorOf[R any](result *R) (e serverError) {
	fields := reflect.ValueOf(result).Elem()
	if dynamic, ok := any(result).(interface{ Reflect() reflect.Value }); ok {
		fields = dynamic.Reflect()
	}
	if fields.Kind() != reflect.Struct {
		return e
	}
	for field, value := range fields.Fields() {
		switch name := strings.ToLower(strings.ReplaceAll(field.Name, "_", "")); {
		case name == "errorcode" && (value.CanInt() || value.CanUint()):
			e.code, e.hasCode = value.Convert(reflect.TypeFor[int64]()).Int(), true
		case (name == "errormsg" || name == "message") && value.Kind() == reflect.String:
			e.message = cmp.Or(e.message, value.String())
		}
	}
	return e
}

func (e serverError) explain(reason error) error {
	if e.code != 0 {
		reason = fmt.Errorf("%w with error code %d", reason, e.code)
	}
	if e.message != "" {
		reason = fmt.Errorf("%w: %s", reason, e.message)
	}
	return reason
}

// Explain adds to a reason what a result or a response says in its fields error_code, and error_msg or message.
func Explain[R any](reason error, result *R) error { return serverErrorOf(result).explain(reason) }

// meaningOf explains Nav2's everyday error codes, which Jazzy's servers send without a message.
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

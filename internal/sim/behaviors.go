package sim

import (
	"errors"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func (r *Robot) serveBehaviors() error {
	return errors.Join(r.serveSpin(), r.serveBackUp(), r.serveDriveOnHeading(), r.serveWait())
}

func (r *Robot) serveSpin() error {
	codes := errorCodes{errBadInput: nav2_msgs.SpinResultUnknown, errTimeout: nav2_msgs.SpinResultTimeout}
	return motion[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult, *spin]{
		action: nav2_msgs.SpinAction(), name: "spin",
		begin: func(goal *nav2_msgs.SpinGoal) (*spin, time.Duration, error) {
			s, err := newSpin(float64(goal.TargetYaw))
			return s, goal.TimeAllowance.Std(), err
		},
		feedback: func(s *spin, _ time.Duration) nav2_msgs.SpinFeedback {
			return nav2_msgs.SpinFeedback{AngularDistanceTraveled: float32(s.turned)}
		},
		result: func(elapsed time.Duration, err error) nav2_msgs.SpinResult {
			code, message := codes.of(err)
			return nav2_msgs.SpinResult{TotalElapsedTime: builtin_interfaces.DurationOf(elapsed), ErrorCode: code, ErrorMsg: message}
		},
	}.serve(r)
}

func (r *Robot) serveBackUp() error {
	codes := errorCodes{
		errBadInput:  nav2_msgs.BackUpResultInvalidInput,
		errTimeout:   nav2_msgs.BackUpResultTimeout,
		errCollision: nav2_msgs.BackUpResultCollisionAhead,
	}
	return motion[nav2_msgs.BackUpGoal, nav2_msgs.BackUpFeedback, nav2_msgs.BackUpResult, *straight]{
		action: nav2_msgs.BackUpAction(), name: "backup",
		begin: func(goal *nav2_msgs.BackUpGoal) (*straight, time.Duration, error) {
			s, err := newStraight(-math.Abs(goal.Target.X), -math.Abs(float64(goal.Speed)))
			return s, goal.TimeAllowance.Std(), err
		},
		feedback: func(s *straight, _ time.Duration) nav2_msgs.BackUpFeedback {
			return nav2_msgs.BackUpFeedback{DistanceTraveled: float32(math.Abs(s.driven))}
		},
		result: func(elapsed time.Duration, err error) nav2_msgs.BackUpResult {
			code, message := codes.of(err)
			return nav2_msgs.BackUpResult{TotalElapsedTime: builtin_interfaces.DurationOf(elapsed), ErrorCode: code, ErrorMsg: message}
		},
	}.serve(r)
}

func (r *Robot) serveDriveOnHeading() error {
	codes := errorCodes{
		errBadInput:  nav2_msgs.DriveOnHeadingResultInvalidInput,
		errTimeout:   nav2_msgs.DriveOnHeadingResultTimeout,
		errCollision: nav2_msgs.DriveOnHeadingResultCollisionAhead,
	}
	return motion[nav2_msgs.DriveOnHeadingGoal, nav2_msgs.DriveOnHeadingFeedback, nav2_msgs.DriveOnHeadingResult, *straight]{
		action: nav2_msgs.DriveOnHeadingAction(), name: "drive_on_heading",
		begin: func(goal *nav2_msgs.DriveOnHeadingGoal) (*straight, time.Duration, error) {
			s, err := newStraight(goal.Target.X, float64(goal.Speed))
			return s, goal.TimeAllowance.Std(), err
		},
		feedback: func(s *straight, _ time.Duration) nav2_msgs.DriveOnHeadingFeedback {
			return nav2_msgs.DriveOnHeadingFeedback{DistanceTraveled: float32(math.Abs(s.driven))}
		},
		result: func(elapsed time.Duration, err error) nav2_msgs.DriveOnHeadingResult {
			code, message := codes.of(err)
			return nav2_msgs.DriveOnHeadingResult{TotalElapsedTime: builtin_interfaces.DurationOf(elapsed), ErrorCode: code, ErrorMsg: message}
		},
	}.serve(r)
}

type waitGoal = rosaction.ServerGoal[nav2_msgs.WaitGoal, nav2_msgs.WaitFeedback, nav2_msgs.WaitResult]

// serveWait needs no job, since waiting leaves the wheels to others.
func (r *Robot) serveWait() error {
	_, err := rosaction.NewServer(r.node, nav2_msgs.WaitAction(), "wait",
		rosaction.ServerConfig[nav2_msgs.WaitGoal, nav2_msgs.WaitFeedback, nav2_msgs.WaitResult]{
			OnGoal:   func(goal *waitGoal) { r.wait(goal, r.node.Loop().Now()) },
			OnCancel: func(goal *waitGoal) { goal.Canceled(nil) },
		})
	return err
}

func (r *Robot) wait(goal *waitGoal, since time.Time) {
	elapsed := r.node.Loop().Now().Sub(since)
	switch left := goal.Request.Time.Std() - elapsed; {
	case left <= 0:
		goal.Succeed(&nav2_msgs.WaitResult{TotalElapsedTime: builtin_interfaces.DurationOf(elapsed)})
	case goal.Active():
		goal.Feedback(&nav2_msgs.WaitFeedback{TimeLeft: builtin_interfaces.DurationOf(left)})
		r.node.Loop().After(min(left, step), func() { r.wait(goal, since) })
	}
}

package sim

import (
	"errors"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

const (
	dockID         = "home"
	dockReach      = 0.2 // how near the robot must stand to charge, in metres
	dockSight      = 1.0 // from how far it can dock without navigating there
	undockDistance = 0.4
	undockSpeed    = 0.25
)

var (
	errUnknownDock = errors.New(`the only dock is "` + dockID + `"`)
	errNoDockThere = errors.New("no dock is in sight")
	errNotDocked   = errors.New("the robot is not at the dock")
	errCannotStage = errors.New("no free path leads to the dock")
)

func dockPose() pose { return pose{point{0.7, 3}, math.Pi} }

func (r *Robot) atDock() bool { return r.base.distance(dockPose().point) < dockReach }

func (r *Robot) serveDock() error {
	return errors.Join(
		ros.Answer(r.node, std_srvs.SetBoolService(), "charger", r.switchCharger),
		r.serveDocking(),
		r.serveUndocking(),
	)
}

// switchCharger is how a tree charges on every distribution.
func (r *Robot) switchCharger(request *std_srvs.SetBoolRequest) std_srvs.SetBoolResponse {
	if request.Data && !r.atDock() {
		return std_srvs.SetBoolResponse{Message: errNotDocked.Error()}
	}
	r.battery.charging = request.Data
	return std_srvs.SetBoolResponse{Success: true}
}

func (r *Robot) serveDocking() error {
	codes := errorCodes{
		errUnknownDock: nav2_msgs.DockRobotResultDockNotInDb,
		errFrame:       nav2_msgs.DockRobotResultDockNotValid,
		errNotFinite:   nav2_msgs.DockRobotResultDockNotValid,
		errCannotStage: nav2_msgs.DockRobotResultFailedToStage,
		errNoDockThere: nav2_msgs.DockRobotResultFailedToDetectDock,
		errBlocked:     nav2_msgs.DockRobotResultFailedToControl,
		errStalled:     nav2_msgs.DockRobotResultFailedToControl,
	}
	return motion[nav2_msgs.DockRobotGoal, nav2_msgs.DockRobotFeedback, nav2_msgs.DockRobotResult, *follower]{
		action: nav2_msgs.DockRobotAction(), name: "dock_robot",
		begin: func(goal *nav2_msgs.DockRobotGoal) (*follower, time.Duration, error) {
			f, err := r.approachDock(goal)
			return f, 0, err
		},
		feedback: func(f *follower, elapsed time.Duration) nav2_msgs.DockRobotFeedback {
			state := nav2_msgs.DockRobotFeedbackNavToStagingPose
			if f.remaining(r.base.point) < dockSight {
				state = nav2_msgs.DockRobotFeedbackControlling
			}
			return nav2_msgs.DockRobotFeedback{State: state, DockingTime: builtin_interfaces.DurationOf(elapsed)}
		},
		result: func(_ time.Duration, err error) nav2_msgs.DockRobotResult {
			r.battery.charging = r.battery.charging || err == nil
			code, message := codes.of(err)
			return nav2_msgs.DockRobotResult{Success: err == nil, ErrorCode: code, ErrorMsg: message}
		},
	}.serve(r)
}

func (r *Robot) approachDock(goal *nav2_msgs.DockRobotGoal) (*follower, error) {
	if err := findDock(goal); err != nil {
		return nil, err
	}
	if !goal.NavigateToStagingPose && r.base.distance(dockPose().point) > dockSight {
		return nil, errNoDockThere
	}
	path, err := r.globalCostmap.floor().plan(r.base.pose, dockPose())
	if err != nil {
		return nil, errCannotStage
	}
	r.announce(path)
	return newFollower(path, r.base.point)
}

func findDock(goal *nav2_msgs.DockRobotGoal) error {
	if goal.UseDockID {
		if goal.DockID != dockID {
			return errUnknownDock
		}
		return nil
	}
	named, err := posesOf("", goal.DockPose)
	if err == nil && named[0].distance(dockPose().point) > dockSight {
		return errNoDockThere
	}
	return err
}

func (r *Robot) serveUndocking() error {
	codes := errorCodes{
		errNotDocked: nav2_msgs.UndockRobotResultDockNotValid,
		errCollision: nav2_msgs.UndockRobotResultFailedToControl,
		errTimeout:   nav2_msgs.UndockRobotResultFailedToControl,
	}
	return motion[nav2_msgs.UndockRobotGoal, nav2_msgs.UndockRobotFeedback, nav2_msgs.UndockRobotResult, *straight]{
		action: nav2_msgs.UndockRobotAction(), name: "undock_robot",
		begin: func(goal *nav2_msgs.UndockRobotGoal) (*straight, time.Duration, error) {
			if !r.atDock() {
				return nil, 0, errNotDocked
			}
			s, err := newStraight(-undockDistance, -undockSpeed)
			return s, time.Duration(float64(goal.MaxUndockingTime) * float64(time.Second)), err
		},
		feedback: func(*straight, time.Duration) (none nav2_msgs.UndockRobotFeedback) { return none },
		result: func(_ time.Duration, err error) nav2_msgs.UndockRobotResult {
			code, message := codes.of(err)
			return nav2_msgs.UndockRobotResult{Success: err == nil, ErrorCode: code, ErrorMsg: message}
		},
	}.serve(r)
}

package navigator

import (
	"fmt"
	"math"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// progress is the feedback of either action: navigate_to_pose's fields are among these.
type progress = nav2_msgs.NavigateThroughPosesFeedback

// Below these, Nav2 gives no estimate of the time remaining.
const (
	minEstimateSpeed    = 0.01 // m/s
	minEstimateDistance = 0.1  // m
)

// feedback tells the running goal's caller how far it has come. While the path
// is unchanged and TF answers, that allocates nothing.
type feedback struct {
	node      *ros.Node
	robot     *robot
	navigator *navigator
	started   time.Time // ROS time
	latest    progress

	path        pathgeom.Progress
	known       nav_msgs.Path // that path measures
	pathKnown   bool
	pathVersion uint64
	lost        bool // whether this goal has been warned of a missing pose
}

// measure fills f.latest, and reports whether there is anything to send.
func (f *feedback) measure() bool {
	blackboard := f.navigator.blackboard
	f.latest = progress{WaypointStatuses: blackboard.waypoints()}
	if f.navigator.action == throughPoses {
		if f.latest.NumberOfPosesRemaining = saturate(blackboard.posesRemaining()); f.latest.NumberOfPosesRemaining == 0 {
			return true
		}
	}
	pose, ok := f.pose()
	if !ok {
		return false
	}
	distance := f.remaining(pose.Pose.Position)
	tracking := blackboard.tracking()
	f.latest.CurrentPose = pose
	f.latest.NavigationTime = builtin_interfaces.DurationOf(f.node.Clock().Now().Sub(f.started))
	f.latest.DistanceRemaining = float32(distance)
	f.latest.EstimatedTimeRemaining = builtin_interfaces.DurationOf(estimate(distance, f.robot.odometer.Speed()))
	f.latest.NumberOfRecoveries = saturate(blackboard.recoveryCount())
	f.latest.PositionTrackingError = tracking.PositionTrackingError
	f.latest.HeadingTrackingError = tracking.HeadingTrackingError
	return true
}

// pose returns the robot's pose. Without TF, Humble's feedback has the robot at
// the origin of its own frame, and later distributions send none.
func (f *feedback) pose() (pose geometry_msgs.PoseStamped, ok bool) {
	pose, err := f.robot.pose()
	if err == nil {
		return pose, true
	}
	if !f.lost {
		f.lost = true
		f.node.Logger().Warn(fmt.Sprintf("The robot's pose is not known, so feedback cannot report it: %v", err))
	}
	pose = geometry_msgs.PoseStamped{}
	pose.Header.FrameID, pose.Pose.Orientation.W = f.robot.baseFrame, 1
	return pose, f.node.Distro() == distro.Humble
}

func (f *feedback) remaining(position geometry_msgs.Point) float64 {
	n := f.navigator
	if n.blackboard.path.Outdated() {
		return 0 // as before the first plan
	}
	if version := n.blackboard.path.Version(); !f.pathKnown || version != f.pathVersion {
		// The same path written again keeps the robot's place on it.
		if path := valueOrZero(n.blackboard.path); !f.pathKnown || !path.Equal(&f.known) {
			f.known = path
			f.path.SetPath(path.Poses)
		}
		f.pathKnown, f.pathVersion = true, version
	}
	if n.searchWindow > 0 {
		return f.path.RemainingAhead(position, n.searchWindow)
	}
	return f.path.Remaining(position)
}

func estimate(distance, speed float64) time.Duration {
	if speed > minEstimateSpeed && distance > minEstimateDistance {
		return time.Duration(min(distance/speed, math.MaxInt32) * float64(time.Second))
	}
	return 0
}

func saturate(count int) int16 { return int16(min(count, math.MaxInt16)) }

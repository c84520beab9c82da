package nav2

import (
	"math"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
)

// After a pause, these nodes ask only for what is left of their goal.

// leastMove keeps a target's sign, which Nav2 compares with that of the speed.
const leastMove = 0.001

func remainder(target float64, done float32) float64 {
	if !isFinite(float64(done)) {
		return target
	}
	return math.Copysign(max(math.Abs(target)-math.Abs(float64(done)), leastMove), target)
}

func (*spin) OnResume(feedback *nav2_msgs.SpinFeedback, goal *nav2_msgs.SpinGoal) {
	if feedback != nil {
		goal.TargetYaw = float32(remainder(float64(goal.TargetYaw), feedback.AngularDistanceTraveled))
	}
}

func (*backUp) OnResume(feedback *nav2_msgs.BackUpFeedback, goal *nav2_msgs.BackUpGoal) {
	if feedback != nil {
		goal.Target.X = remainder(goal.Target.X, feedback.DistanceTraveled)
	}
}

func (*driveOnHeading) OnResume(feedback *nav2_msgs.DriveOnHeadingFeedback, goal *nav2_msgs.DriveOnHeadingGoal) {
	if feedback != nil {
		goal.Target.X = remainder(goal.Target.X, feedback.DistanceTraveled)
	}
}

func (*wait) OnResume(feedback *nav2_msgs.WaitFeedback, goal *nav2_msgs.WaitGoal) {
	if feedback != nil && feedback.TimeLeft.Std() > 0 {
		goal.Time = feedback.TimeLeft
	}
}

func (*navigateThroughPoses) OnResume(feedback *waypointsFeedback, goal *waypointsGoal) {
	if feedback == nil {
		return
	}
	if left := int(feedback.NumberOfPosesRemaining); 0 < left && left < len(goal.PosesList) {
		goal.PosesList = goal.PosesList[len(goal.PosesList)-left:]
		goal.Poses.Goals = goal.PosesList
	}
}

// OnResume drops the path that lies behind the robot, since a controller looks for the robot only near a new path's start.
// It asks TF, because the distance in Nav2's feedback compares a pose in one frame with a path in another.
func (f *followPath) OnResume(_ *followFeedback, goal *followGoal) {
	transforms, err := f.env.TF()
	if err != nil {
		return
	}
	if robot, err := transforms.PoseOf(f.env.Settings().RobotBaseFrame, goal.Path.Header.FrameID); err == nil {
		goal.Path.Poses = pathgeom.Ahead(goal.Path.Poses, robot.Pose.Position)
	}
}

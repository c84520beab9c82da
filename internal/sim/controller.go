package sim

import (
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
)

func (r *Robot) serveController() error {
	codes := errorCodes{
		errFrame:     nav2_msgs.FollowPathResultTFError,
		errNotFinite: nav2_msgs.FollowPathResultInvalidPath,
		errEmptyPath: nav2_msgs.FollowPathResultInvalidPath,
		errBlocked:   nav2_msgs.FollowPathResultPatienceExceeded,
		errStalled:   nav2_msgs.FollowPathResultFailedToMakeProgress,
	}
	return motion[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathFeedback, nav2_msgs.FollowPathResult, *follower]{
		action: nav2_msgs.FollowPathAction(), name: "follow_path",
		begin: func(goal *nav2_msgs.FollowPathGoal) (*follower, time.Duration, error) {
			path, err := posesOf(goal.Path.Header.FrameID, goal.Path.Poses...)
			if err != nil {
				return nil, 0, err
			}
			f, err := newFollower(path, r.base.point)
			return f, 0, err
		},
		feedback: r.trackingFeedback,
		result: func(_ time.Duration, err error) (result nav2_msgs.FollowPathResult) {
			result.ErrorCode, result.ErrorMsg = codes.of(err)
			return result
		},
	}.serve(r)
}

func (r *Robot) trackingFeedback(f *follower, _ time.Duration) nav2_msgs.FollowPathFeedback {
	remaining, speed := float32(f.remaining(r.base.point)), float32(r.base.velocity.linear)
	header := r.header(MapFrame)
	index, offset := f.deviation(r.base.point)
	return nav2_msgs.FollowPathFeedback{
		DistanceToGoal: remaining, Speed: speed,
		TrackingFeedback: nav2_msgs.TrackingFeedback{
			Header: header, RobotPose: geometry_msgs.PoseStamped{Header: header, Pose: r.base.message()},
			CurrentPathIndex: uint32(index), PositionTrackingError: float32(offset),
			HeadingTrackingError: float32(f.path[index].turnTo(r.base.yaw)),
			DistanceToGoal:       float32(r.base.distance(f.path[len(f.path)-1].point)),
			RemainingPathLength:  remaining, Speed: speed,
		},
	}
}

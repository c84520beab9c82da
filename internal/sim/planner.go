package sim

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var (
	errFrame     = errors.New("the simulator takes poses only in the frames map and odom")
	errNotFinite = errors.New("a pose has a NaN or an infinite value")
)

// posesOf reads poses, of which those with no frame are in the given one.
func posesOf(frame string, messages ...geometry_msgs.PoseStamped) ([]pose, error) {
	poses := make([]pose, len(messages))
	for i, m := range messages {
		if in := cmp.Or(m.Header.FrameID, frame); in != MapFrame && in != odomFrame {
			return nil, errFrame
		}
		if poses[i] = poseOf(m.Pose); !finite(poses[i].x, poses[i].y, poses[i].yaw) {
			return nil, errNotFinite
		}
	}
	return poses, nil
}

func (r *Robot) servePlanner() error {
	return errors.Join(
		serveAtOnce(r.node, nav2_msgs.ComputePathToPoseAction(), "compute_path_to_pose", r.planToPose),
		serveAtOnce(r.node, nav2_msgs.ComputePathThroughPosesAction(), "compute_path_through_poses", r.planThroughPoses),
		ros.Answer(r.node, nav2_msgs.IsPathValidService(), "is_path_valid", r.validatePath),
		r.serveClearing("global", &r.globalCostmap),
		r.serveClearing("local", &r.localCostmap),
	)
}

func serveAtOnce[G, F, R any](node *ros.Node, action rosidl.Action[G, F, R], name string, answer func(*G) (R, error)) error {
	_, err := rosaction.NewServer(node, action, name, rosaction.ServerConfig[G, F, R]{
		OnGoal: func(goal *rosaction.ServerGoal[G, F, R]) {
			result, err := answer(goal.Request)
			conclude(goal, result, err)
		},
	})
	return err
}

func (r *Robot) planToPose(goal *nav2_msgs.ComputePathToPoseGoal) (result nav2_msgs.ComputePathToPoseResult, err error) {
	result.Path, err = r.plan(goal.UseStart, goal.Start, append(goal.Viapoints, goal.Goal))
	result.ErrorCode, result.ErrorMsg = errorCodes{
		errNotFinite:     nav2_msgs.ComputePathToPoseResultGoalOutsideMap,
		errFrame:         nav2_msgs.ComputePathToPoseResultTFError,
		errStartOffMap:   nav2_msgs.ComputePathToPoseResultStartOutsideMap,
		errGoalOffMap:    nav2_msgs.ComputePathToPoseResultGoalOutsideMap,
		errStartOccupied: nav2_msgs.ComputePathToPoseResultStartOccupied,
		errGoalOccupied:  nav2_msgs.ComputePathToPoseResultGoalOccupied,
		errNoPath:        nav2_msgs.ComputePathToPoseResultNoValidPath,
	}.of(err)
	return result, err
}

func (r *Robot) planThroughPoses(goal *nav2_msgs.ComputePathThroughPosesGoal) (result nav2_msgs.ComputePathThroughPosesResult, err error) {
	// A distribution fills one of the two lists.
	result.Path, err = r.plan(goal.UseStart, goal.Start, slices.Concat(goal.GoalsList, goal.Goals.Goals))
	result.LastReachedIndex = nav2_msgs.ComputePathThroughPosesResultAllGoals
	result.ErrorCode, result.ErrorMsg = errorCodes{
		errNotFinite:     nav2_msgs.ComputePathThroughPosesResultGoalOutsideMap,
		errFrame:         nav2_msgs.ComputePathThroughPosesResultTFError,
		errStartOffMap:   nav2_msgs.ComputePathThroughPosesResultStartOutsideMap,
		errGoalOffMap:    nav2_msgs.ComputePathThroughPosesResultGoalOutsideMap,
		errStartOccupied: nav2_msgs.ComputePathThroughPosesResultStartOccupied,
		errGoalOccupied:  nav2_msgs.ComputePathThroughPosesResultGoalOccupied,
		errNoPath:        nav2_msgs.ComputePathThroughPosesResultNoValidPath,
		errNoGoals:       nav2_msgs.ComputePathThroughPosesResultNoViapointsGiven,
	}.of(err)
	return result, err
}

func (r *Robot) plan(useStart bool, start geometry_msgs.PoseStamped, goals []geometry_msgs.PoseStamped) (nav_msgs.Path, error) {
	if !useStart {
		start = geometry_msgs.PoseStamped{Header: r.header(MapFrame), Pose: r.base.message()}
	}
	stops, err := posesOf("", slices.Insert(goals, 0, start)...)
	if err != nil {
		return nav_msgs.Path{}, err
	}
	path, err := r.globalCostmap.floor().plan(stops[0], stops[1:]...)
	return r.announce(path), err
}

// announce publishes a plan, and returns the message. That of a failure is empty.
func (r *Robot) announce(path []pose) nav_msgs.Path {
	message := nav_msgs.Path{Header: r.header(MapFrame)}
	for _, p := range path {
		message.Poses = append(message.Poses, geometry_msgs.PoseStamped{Header: message.Header, Pose: p.message()})
	}
	r.check(r.topics.plan.Publish(&message))
	return message
}

// validatePath judges the part of a path that lies ahead of the robot.
func (r *Robot) validatePath(request *nav2_msgs.IsPathValidRequest) (response nav2_msgs.IsPathValidResponse) {
	path, err := posesOf(request.Path.Header.FrameID, request.Path.Poses...)
	if err != nil {
		return response
	}
	f, err := newFollower(path, r.base.point)
	if err != nil {
		return response
	}
	for i := f.target; i < len(path); i++ {
		if !r.globalCostmap.floor().fits(path[i].point) {
			response.InvalidPoseIndices = append(response.InvalidPoseIndices, int32(i))
		}
	}
	response.Success, response.IsValid = true, len(response.InvalidPoseIndices) == 0
	return response
}

func (r *Robot) serveClearing(scope string, c *costmap) error {
	return ros.Answer(r.node, nav2_msgs.ClearEntireCostmapService(), scope+"_costmap/clear_entirely_"+scope+"_costmap",
		func(*nav2_msgs.ClearEntireCostmapRequest) nav2_msgs.ClearEntireCostmapResponse {
			c.clear(r.base.point)
			return nav2_msgs.ClearEntireCostmapResponse{Success: true}
		})
}

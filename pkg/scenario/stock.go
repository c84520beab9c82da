package scenario

import (
	"math"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
)

// What Nav2's servers do when a scenario says no more than that they succeed.

const (
	planningTime = 50 * time.Millisecond
	actionTime   = time.Second
	pathSpacing  = 0.1 // metres
	maxLegPoses  = 200 // a longer leg is spaced wider, which keeps long drives quick
)

// usualTime returns how long a goal takes, unless it drives the robot.
func usualTime(request dynamic.Value) time.Duration {
	switch goal := request.Interface().(type) {
	case nav2_msgs.ComputePathToPoseGoal, nav2_msgs.ComputePathThroughPosesGoal, nav2_msgs.ComputeRouteGoal, nav2_msgs.SmoothPathGoal:
		return planningTime
	case nav2_msgs.WaitGoal:
		return goal.Time.Std()
	default:
		return actionTime
	}
}

// courseFor returns the poses that a goal drives the robot through, if it does.
func (r *robot) courseFor(request dynamic.Value) []pose {
	switch goal := request.Interface().(type) {
	case nav2_msgs.FollowPathGoal:
		return r.fromNearest(posesOf(goal.Path.Poses))
	case nav2_msgs.NavigateToPoseGoal:
		return []pose{poseOf(goal.Pose)}
	case nav2_msgs.NavigateThroughPosesGoal:
		return posesOf(slices.Concat(goal.PosesList, goal.Poses.Goals))
	case nav2_msgs.DockRobotGoal:
		if !goal.UseDockID {
			return []pose{poseOf(goal.DockPose)}
		}
	}
	return nil
}

// docks reports whether a goal is one to dock, which takes the usual time however far the dock is.
func docks(request dynamic.Value) bool {
	_, docking := request.Interface().(nav2_msgs.DockRobotGoal)
	return docking
}

// fillSuccess makes the result, response or feedback that goes with a request a usable one.
func (r *robot) fillSuccess(request, reply dynamic.Value) {
	setIfThere(reply, "success", "true")
	switch out := reply.Reflect().Addr().Interface().(type) {
	case *nav2_msgs.ComputePathToPoseResult:
		goal, _ := request.Interface().(nav2_msgs.ComputePathToPoseGoal)
		out.Path = r.plan(goal.UseStart, goal.Start, goal.Goal)
	case *nav2_msgs.ComputePathThroughPosesResult:
		goal, _ := request.Interface().(nav2_msgs.ComputePathThroughPosesGoal)
		out.Path = r.plan(goal.UseStart, goal.Start, slices.Concat(goal.GoalsList, goal.Goals.Goals)...)
	case *nav2_msgs.ComputeRouteResult:
		goal, _ := request.Interface().(nav2_msgs.ComputeRouteGoal)
		out.Path, out.Route = routeAlong(r.plan(goal.UseStart, goal.Start, goal.Goal))
	case *nav2_msgs.ComputeAndTrackRouteFeedback:
		goal, _ := request.Interface().(nav2_msgs.ComputeAndTrackRouteGoal)
		out.Path, out.Route = routeAlong(r.plan(goal.UseStart, goal.Start, goal.Goal))
	case *nav2_msgs.SmoothPathResult:
		goal, _ := request.Interface().(nav2_msgs.SmoothPathGoal)
		out.Path, out.WasCompleted = goal.Path, true
	case *nav2_msgs.IsPathValidResponse:
		asked, ok := request.Reflect().Addr().Interface().(*nav2_msgs.IsPathValidRequest)
		out.IsValid = ok && len(asked.Path.Poses) > 0
	case *rcl_interfaces.SetParametersResponse:
		out.Results = []rcl_interfaces.SetParametersResult{{Successful: true}}
	case *nav2_msgs.GetCostsResponse:
		asked, _ := request.Interface().(nav2_msgs.GetCostsRequest)
		out.Costs = make([]float32, len(asked.Poses))
	}
}

// hasUsualFeedback reports whether an action is of no use without feedback.
func hasUsualFeedback(request dynamic.Value) bool {
	_, tracksRoute := request.Interface().(nav2_msgs.ComputeAndTrackRouteGoal)
	return tracksRoute
}

// refusalOf returns the error code with which Nav2's server aborts a goal at once, or "".
func refusalOf(request dynamic.Value) string {
	refused, code := false, "INVALID_PATH"
	switch goal := request.Reflect().Addr().Interface().(type) {
	case *nav2_msgs.FollowPathGoal:
		refused = len(goal.Path.Poses) == 0
	case *nav2_msgs.SmoothPathGoal:
		refused = len(goal.Path.Poses) == 0
	case *nav2_msgs.ComputePathThroughPosesGoal:
		refused, code = len(goal.GoalsList)+len(goal.Goals.Goals) == 0, "NO_VIAPOINTS_GIVEN"
	case *nav2_msgs.BackUpGoal:
		refused, code = goal.Target.Y != 0 || goal.Target.Z != 0, "INVALID_INPUT"
	case *nav2_msgs.DriveOnHeadingGoal:
		refused, code = goal.Target.Y != 0 || goal.Target.Z != 0 || (goal.Target.X > 0) != (goal.Speed > 0), "INVALID_INPUT"
	}
	if !refused {
		return ""
	}
	return code
}

// fillFailure makes a result say that its goal failed, with that code if it has one.
func fillFailure(result dynamic.Value, code string) {
	setIfThere(result, "success", "false")
	setIfThere(result, "error_code", code)
}

func setIfThere(message dynamic.Value, name, text string) {
	for own := range message.Type().Fields() { // asking for one that is missing makes an error with advice, which is slow
		if own != name {
			continue
		}
		if field, err := message.Field(name); err == nil {
			_ = field.SetText(text) // a field of that name but another type keeps its default
		}
	}
}

// plan returns straight lines from the start, or else from the robot, through the goals.
func (r *robot) plan(useStart bool, start geometry_msgs.PoseStamped, goals ...geometry_msgs.PoseStamped) nav_msgs.Path {
	from := r.pose
	if useStart {
		from = poseOf(start)
	}
	path := nav_msgs.Path{Header: r.header()}
	for _, to := range posesOf(goals) {
		steps := min(math.Ceil(from.distance(to)/pathSpacing), maxLegPoses)
		next := from.toward(to, 0).stamped(path.Header)
		path.Poses = slices.Grow(path.Poses, int(steps)+1)
		for step := 0.0; step < steps; step++ {
			next.Pose.Position.X, next.Pose.Position.Y = from.x+(to.x-from.x)*(step/steps), from.y+(to.y-from.y)*(step/steps)
			path.Poses = append(path.Poses, next)
		}
		from = to
	}
	path.Poses = append(path.Poses, from.stamped(path.Header))
	return path
}

// routeAlong returns a route of one edge. As on a real graph, its nodes are near the ends of the way, not at them.
func routeAlong(path nav_msgs.Path) (nav_msgs.Path, nav2_msgs.Route) {
	const offGraph = 5 // poses
	if len(path.Poses) > 3*offGraph {
		path.Poses = path.Poses[offGraph : len(path.Poses)-offGraph]
	}
	start, end := path.Poses[0].Pose.Position, path.Poses[len(path.Poses)-1].Pose.Position
	return path, nav2_msgs.Route{
		Header: path.Header,
		Nodes:  []nav2_msgs.RouteNode{{Nodeid: 1, Position: start}, {Nodeid: 2, Position: end}},
		Edges:  []nav2_msgs.RouteEdge{{Edgeid: 3, Start: start, End: end}},
	}
}

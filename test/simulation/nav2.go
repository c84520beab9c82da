package simulation

import (
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// An interpreter holds what a server makes of its action's own types. Either func may be nil.
type interpreter[G, R any] struct {
	destination func(*G) float64
	fill        func(*R, *goal) // for a goal that has ended
}

// nav2Servers returns the servers, the controller first.
func nav2Servers(w *world) []*server {
	servers := []*server{
		newServer(w, "follow_path", "CancelControl", controller, nav2_msgs.FollowPathAction(), followsPaths()),
		newPlainServer(w, "spin", "CancelSpin", manoeuvre, nav2_msgs.SpinAction()),
		newPlainServer(w, "backup", "CancelBackUp", manoeuvre, nav2_msgs.BackUpAction()),
		newPlainServer(w, "wait", "CancelWait", idler, nav2_msgs.WaitAction()),
		newServer(w, "compute_path_to_pose", "", planner, nav2_msgs.ComputePathToPoseAction(), plansToPose(w)),
		newServer(w, "compute_path_through_poses", "", planner, nav2_msgs.ComputePathThroughPosesAction(), plansThroughPoses(w)),
	}
	if w.distro < distro.Jazzy {
		return servers
	}
	return append(servers,
		newServer(w, "dock_robot", "", manoeuvre, nav2_msgs.DockRobotAction(), docks()),
		newPlainServer(w, "undock_robot", "", manoeuvre, nav2_msgs.UndockRobotAction()))
}

func followsPaths() (i interpreter[nav2_msgs.FollowPathGoal, nav2_msgs.FollowPathResult]) {
	i.destination = func(g *nav2_msgs.FollowPathGoal) float64 { return endOf(g.Path.Poses) }
	i.fill = func(r *nav2_msgs.FollowPathResult, g *goal) {
		if g.status == aborted {
			r.ErrorCode = nav2_msgs.FollowPathResultFailedToMakeProgress // which the default trees recover from
		}
	}
	return i
}

func plansToPose(w *world) (i interpreter[nav2_msgs.ComputePathToPoseGoal, nav2_msgs.ComputePathToPoseResult]) {
	i.destination = func(g *nav2_msgs.ComputePathToPoseGoal) float64 { return g.Goal.Pose.Position.X }
	i.fill = func(r *nav2_msgs.ComputePathToPoseResult, g *goal) { r.Path = w.pathFor(g) }
	return i
}

func plansThroughPoses(w *world) (i interpreter[nav2_msgs.ComputePathThroughPosesGoal, nav2_msgs.ComputePathThroughPosesResult]) {
	i.destination = func(g *nav2_msgs.ComputePathThroughPosesGoal) float64 {
		return endOf(append(g.GoalsList, g.Goals.Goals...)) // a distribution has one of the two
	}
	i.fill = func(r *nav2_msgs.ComputePathThroughPosesResult, g *goal) { r.Path = w.pathFor(g) }
	return i
}

func docks() (i interpreter[nav2_msgs.DockRobotGoal, nav2_msgs.DockRobotResult]) {
	i.destination = func(g *nav2_msgs.DockRobotGoal) float64 { return g.DockPose.Pose.Position.X }
	return i
}

// pathFor answers a planner's goal. Most paths differ from the one before, as real ones do.
func (w *world) pathFor(g *goal) (path nav_msgs.Path) {
	if g.status == succeeded {
		path.Header.FrameID = "map"
		path.Poses = []geometry_msgs.PoseStamped{poseAt(0), poseAt(0.1 * float64(1+w.IntN(8))), poseAt(g.to)}
	}
	return path
}

func endOf(poses []geometry_msgs.PoseStamped) float64 {
	if len(poses) == 0 {
		return 0
	}
	return poses[len(poses)-1].Pose.Position.X
}

func newPlainServer[G, F, R any](w *world, name, cancelNode string, k kind, action rosidl.Action[G, F, R]) *server {
	return newServer(w, name, cancelNode, k, action, interpreter[G, R]{})
}

func newServer[G, F, R any](w *world, name, cancelNode string, k kind, action rosidl.Action[G, F, R], i interpreter[G, R]) *server {
	s := &server{w: w, name: name, cancelNode: cancelNode}
	s.hire(s, k)
	onGoal := func(request *rosidl.SendGoalRequest[G], reply func(*rosidl.SendGoalResponse)) {
		var to float64
		if i.destination != nil {
			to = i.destination(&request.Goal)
		}
		reply(&rosidl.SendGoalResponse{Accepted: s.offer(request.GoalID, to), Stamp: w.robot.now()})
	}
	onResult := func(request *rosidl.GetResultRequest, reply func(*rosidl.GetResultResponse[R])) {
		s.whenEnded(request.GoalID, func(g *goal) {
			response := rosidl.GetResultResponse[R]{Status: g.status, Result: action.Result.New()}
			if i.fill != nil {
				i.fill(&response.Result, g)
			}
			reply(&response)
		})
	}
	s.listen = func() {
		feedback := must(ros.NewPublisher(s.node, action.FeedbackMessage(), name+feedbackSuffix, ros.QoS{Depth: 10}))
		s.feedback = func(id rosidl.GoalID) { check(feedback.Publish(&rosidl.FeedbackMessage[F]{GoalID: id})) }
		s.endpoints = append(s.endpoints, feedback,
			must(ros.Serve(s.node, action.SendGoal(), name+sendGoalSuffix, onGoal)),
			must(ros.Serve(s.node, action.GetResult(), name+getResultSuffix, onResult)))
	}
	s.start()
	return s
}

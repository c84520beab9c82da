package navigator

import (
	"io"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// An action translates between one action's messages and the forms that both actions share.
type action[G, F, R any] struct {
	rosidl.Action[G, F, R]
	request  func(*G) request
	feedback func(*progress) F
	result   func(report) R
}

func toPoseAction() action[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult] {
	return action[nav2_msgs.NavigateToPoseGoal, nav2_msgs.NavigateToPoseFeedback, nav2_msgs.NavigateToPoseResult]{
		Action: nav2_msgs.NavigateToPoseAction(),
		request: func(g *nav2_msgs.NavigateToPoseGoal) request {
			return request{tree: g.BehaviorTree, goals: nav_msgs.Goals{Goals: []geometry_msgs.PoseStamped{g.Pose}}}
		},
		feedback: toPoseFeedback,
		result: func(r report) nav2_msgs.NavigateToPoseResult {
			return nav2_msgs.NavigateToPoseResult{ErrorCode: r.code, ErrorMsg: r.message}
		},
	}
}

func toPoseFeedback(p *progress) nav2_msgs.NavigateToPoseFeedback {
	return nav2_msgs.NavigateToPoseFeedback{
		CurrentPose:            p.CurrentPose,
		NavigationTime:         p.NavigationTime,
		EstimatedTimeRemaining: p.EstimatedTimeRemaining,
		NumberOfRecoveries:     p.NumberOfRecoveries,
		DistanceRemaining:      p.DistanceRemaining,
		PositionTrackingError:  p.PositionTrackingError,
		HeadingTrackingError:   p.HeadingTrackingError,
	}
}

func throughPosesAction(d distro.Distro) action[nav2_msgs.NavigateThroughPosesGoal, progress, nav2_msgs.NavigateThroughPosesResult] {
	return action[nav2_msgs.NavigateThroughPosesGoal, progress, nav2_msgs.NavigateThroughPosesResult]{
		Action: nav2_msgs.NavigateThroughPosesAction(),
		request: func(g *nav2_msgs.NavigateThroughPosesGoal) request {
			if d < distro.Kilted {
				return request{tree: g.BehaviorTree, goals: nav_msgs.Goals{Goals: g.PosesList}}
			}
			return request{tree: g.BehaviorTree, goals: g.Poses}
		},
		feedback: func(p *progress) progress { return *p },
		result: func(r report) nav2_msgs.NavigateThroughPosesResult {
			return nav2_msgs.NavigateThroughPosesResult{ErrorCode: r.code, ErrorMsg: r.message, WaypointStatuses: r.waypoints}
		},
	}
}

// serve offers a navigator's action, and hands its goals to the executor.
func serve[G, F, R any](c *configured, n *navigator, a action[G, F, R]) (io.Closer, error) {
	return rosaction.NewServer(c.node, a.Action, n.action, rosaction.ServerConfig[G, F, R]{
		ResultTimeout: c.params.resultTimeout,
		Accept:        func(g *G) bool { return c.accepts(n, a.request(g)) },
		OnCancel:      func(*rosaction.ServerGoal[G, F, R]) { c.executor.NoteCancel() },
		OnGoal: func(g *rosaction.ServerGoal[G, F, R]) {
			c.executor.Submit(&navigationGoal{
				configured: c, id: g.ID, navigator: n, request: a.request(g.Request),
				caller: &actionCaller[G, F, R]{action: a, goal: g}, arrived: c.node.Loop().Now(),
			})
		},
	})
}

// An actionCaller is the client behind a goal of either action.
type actionCaller[G, F, R any] struct {
	action action[G, F, R]
	goal   *rosaction.ServerGoal[G, F, R]
	latest F // kept here so that feedback does not allocate
}

func (c *actionCaller[G, F, R]) cancelRequested() bool { return c.goal.CancelRequested() }

func (c *actionCaller[G, F, R]) inform(p *progress) {
	c.latest = c.action.feedback(p)
	c.goal.Feedback(&c.latest)
}

func (c *actionCaller[G, F, R]) answer(r report) {
	result := c.action.result(r)
	switch r.verdict {
	case runner.Succeeded:
		c.goal.Succeed(&result)
	case runner.Canceled:
		c.goal.Canceled(&result)
	default:
		c.goal.Abort(&result)
	}
}

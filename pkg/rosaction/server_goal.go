package rosaction

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// maxResultWaiters bounds the open requests for one goal's result. The oldest gives way.
const maxResultWaiters = 64

// A ServerGoal is a goal that a Server has accepted. The first of Succeed,
// Abort and Canceled ends it, and later calls do nothing. They keep the result,
// of which nil stands for an empty one.
type ServerGoal[G, F, R any] struct {
	ID      rosidl.GoalID
	Request *G

	server   *Server[G, F, R]
	accepted time.Time
	status   int8
	waiting  []func(*rosidl.GetResultResponse[R])
	response *rosidl.GetResultResponse[R] // once it has ended
	expires  time.Time
}

// Active reports whether the goal has yet to end.
func (g *ServerGoal[G, F, R]) Active() bool { return g.response == nil }

// CancelRequested reports whether a client has asked to cancel the goal. It stays so after Canceled.
func (g *ServerGoal[G, F, R]) CancelRequested() bool {
	return g.status == action_msgs.GoalStatusStatusCanceling || g.status == action_msgs.GoalStatusStatusCanceled
}

// Feedback publishes feedback, if the goal is active and anyone listens.
func (g *ServerGoal[G, F, R]) Feedback(feedback *F) {
	s := g.server
	if g.Active() && s.feedback.HasSubscribers() {
		s.feedbackMessage = rosidl.FeedbackMessage[F]{GoalID: g.ID, Feedback: *feedback}
		s.report(s.feedback.Publish(&s.feedbackMessage))
	}
}

// Succeed ends the goal as SUCCEEDED.
func (g *ServerGoal[G, F, R]) Succeed(result *R) {
	g.end(action_msgs.GoalStatusStatusSucceeded, result)
}

// Abort ends the goal as ABORTED.
func (g *ServerGoal[G, F, R]) Abort(result *R) { g.end(action_msgs.GoalStatusStatusAborted, result) }

// Canceled ends the goal as CANCELED.
func (g *ServerGoal[G, F, R]) Canceled(result *R) {
	g.end(action_msgs.GoalStatusStatusCanceled, result)
}

func (g *ServerGoal[G, F, R]) end(status int8, result *R) {
	if !g.Active() {
		return
	}
	s := g.server
	s.confirmCancels()
	g.status, g.response = status, &rosidl.GetResultResponse[R]{Status: status, Result: s.action.Result.New()}
	if result != nil {
		g.response.Result = *result
	}
	for _, reply := range g.waiting {
		reply(g.response)
	}
	g.waiting = nil
	// The copy that waits for late askers leaves out the request, which can be large.
	kept := *g
	kept.Request, kept.expires = nil, s.node.Loop().Now().Add(s.config.ResultTimeout)
	s.active, s.ended = without(s.active, g), append(s.ended, &kept)
	s.publishStatus()
}

func (g *ServerGoal[G, F, R]) whenEnded(reply func(*rosidl.GetResultResponse[R])) {
	if !g.Active() {
		reply(g.response)
		return
	}
	if len(g.waiting) == maxResultWaiters {
		g.waiting = slices.Delete(g.waiting, 0, 1)
	}
	g.waiting = append(g.waiting, reply)
}

// namedBy applies the rule of action_msgs/CancelGoal: an id names one goal, a
// stamp names all that were accepted by then, and neither names all.
func (g *ServerGoal[G, F, R]) namedBy(request action_msgs.GoalInfo) bool {
	if request.Stamp == (builtin_interfaces.Time{}) {
		return request.GoalID.UUID == g.ID || request.GoalID.UUID == rosidl.GoalID{}
	}
	return request.GoalID.UUID == g.ID || !g.accepted.After(request.Stamp.Std())
}

func (g *ServerGoal[G, F, R]) info() (info action_msgs.GoalInfo) {
	info.GoalID.UUID, info.Stamp = g.ID, builtin_interfaces.TimeOf(g.accepted)
	return info
}

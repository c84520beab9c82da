package simulation

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const (
	sendGoalSuffix  = "/_action/send_goal"
	cancelSuffix    = "/_action/cancel_goal"
	getResultSuffix = "/_action/get_result"
	feedbackSuffix  = "/_action/feedback"
	statusSuffix    = "/_action/status"

	// resultLifetime is the shortest that any of Nav2's releases keeps a result.
	resultLifetime = 10 * time.Second
)

// The values of action_msgs/GoalStatus.
const (
	unknown   = action_msgs.GoalStatusStatusUnknown
	executing = action_msgs.GoalStatusStatusExecuting
	canceling = action_msgs.GoalStatusStatusCanceling
	succeeded = action_msgs.GoalStatusStatusSucceeded
	canceled  = action_msgs.GoalStatusStatusCanceled
	aborted   = action_msgs.GoalStatusStatusAborted
)

func statusName(status int8) string {
	return [...]string{"unknown", "accepted", "executing", "canceling", "succeeded", "canceled", "aborted"}[status]
}

// A goal is one that a server has accepted.
type goal struct {
	id       rosidl.GoalID
	origin   *origin // nil for another client's
	to       float64 // where it plans or drives to; 0 for nowhere
	accepted builtin_interfaces.Time
	status   int8
	ended    time.Time
	askers   []func(*goal)
	stranded bool
	heardAt  time.Time // when the first status that lists it reaches the navigator
	lostFrom bool      // the navigator has seen its server leave
}

func (g *goal) active() bool { return g != nil && g.status < succeeded }
func (g *goal) ours() bool   { return g != nil && g.origin != nil }

func (g *goal) String() string {
	if g.origin == nil {
		return fmt.Sprintf("another client's goal %x", g.id[:2])
	}
	if g.to != 0 {
		return fmt.Sprintf("goal %x to x=%v", g.id[:2], g.to)
	}
	return fmt.Sprintf("goal %x", g.id[:2])
}

func (g *goal) info() (info action_msgs.GoalInfo) {
	info.GoalID.UUID, info.Stamp = g.id, g.accepted
	return info
}

// A server speaks the action protocol as rclcpp does, and leaves the goals to its
// worker. It shares no code with rosaction.Server, so that they share no mistake.
type server struct {
	w *world
	worker
	name       string
	cancelNode string // the ID of the tree node that may cancel anyone's goal here
	listen     func() // opens the endpoints whose types depend on the action

	node      *ros.Node // nil while the process is down
	endpoints []io.Closer
	status    *ros.Publisher[action_msgs.GoalStatusArray]
	feedback  func(rosidl.GoalID)
	goals     []*goal
}

func (s *server) String() string { return s.name }

func (s *server) note(format string, args ...any) {
	if s.w.tracing {
		s.w.note(s.name+": "+format, args...)
	}
}

func (s *server) offer(id rosidl.GoalID, to float64) (accepted bool) {
	g := &goal{id: id, to: to, origin: s.w.judge.origins[id]}
	if s.w.network.stormy && s.w.chance(0.03) {
		s.note("rejects %v", g)
		return false
	}
	s.w.tally[GoalReceived]++
	s.accept(g)
	s.w.trip.received(s, g)
	return true
}

func (s *server) accept(g *goal) {
	s.perhapsFinishJustNow()
	s.note("accepts %v", g)
	g.accepted, g.status = s.w.robot.stamp(), executing
	s.goals = append(s.goals, g)
	s.publishStatus()
	s.take(g)
}

func (s *server) find(id rosidl.GoalID) *goal {
	if i := slices.IndexFunc(s.goals, func(g *goal) bool { return g.id == id }); i >= 0 {
		return s.goals[i]
	}
	return nil
}

func (s *server) whenEnded(id rosidl.GoalID, reply func(*goal)) {
	switch g := s.find(id); {
	case g == nil:
		reply(&goal{status: unknown})
	case g.active():
		g.askers = append(g.askers, reply)
	default:
		reply(g)
	}
}

func (s *server) onCancel(request *action_msgs.CancelGoalRequest, reply func(*action_msgs.CancelGoalResponse)) {
	var response action_msgs.CancelGoalResponse
	named, code := s.namedBy(request.GoalInfo)
	for _, g := range named {
		s.note("is asked to cancel %v", g)
		s.w.judge.cancelled(s, g)
		g.status = canceling
		response.GoalsCanceling = append(response.GoalsCanceling, g.info())
	}
	if response.ReturnCode = code; len(named) > 0 {
		s.publishStatus()
	}
	reply(&response)
}

// cancelAll plays another client, such as an operator's console, that cancels whatever the server is doing.
func (s *server) cancelAll() {
	for _, g := range s.goals {
		if g.status == executing {
			s.note("another client cancels %v", g)
			s.w.tally[CancelledByOther]++
			g.status = canceling
		}
	}
	s.publishStatus()
}

// namedBy returns the goals that a request cancels, and the code of the reply.
func (s *server) namedBy(request action_msgs.GoalInfo) (named []*goal, code int8) {
	id, anyTime := request.GoalID.UUID, request.Stamp == builtin_interfaces.Time{}
	if s.w.network.stormy && s.w.chance(0.05) {
		s.note("refuses a cancel")
		return nil, action_msgs.CancelGoalResponseErrorRejected
	}
	if id != (rosidl.GoalID{}) && anyTime {
		switch g := s.find(id); {
		case g == nil:
			s.note("is asked to cancel goal %x, which it does not know", id[:2])
			s.w.tally[CancelTooEarly]++
			return nil, action_msgs.CancelGoalResponseErrorUnknownGoalID
		case g.status != executing: // rcl says this of a goal that is still stopping, too
			return nil, action_msgs.CancelGoalResponseErrorGoalTerminated
		default:
			return []*goal{g}, action_msgs.CancelGoalResponseErrorNone
		}
	}
	for _, g := range s.goals {
		if g.status == executing && (anyTime || g.id == id || !g.accepted.Std().After(request.Stamp.Std())) {
			named = append(named, g)
		}
	}
	return named, action_msgs.CancelGoalResponseErrorNone
}

func (s *server) end(g *goal, status int8) {
	s.note("%v %s", g, statusName(status))
	g.status, g.ended = status, s.w.loop.Now()
	if status == succeeded && s.kind != planner && g.ours() {
		s.w.robot.deeds = append(s.w.robot.deeds, deed{g.to, g.origin.step})
	}
	for _, reply := range g.askers {
		reply(g)
	}
	g.askers = nil
	s.publishStatus()
}

func (s *server) publishStatus() {
	now := s.w.loop.Now()
	s.goals = slices.DeleteFunc(s.goals, func(g *goal) bool { return !g.active() && now.Sub(g.ended) > resultLifetime })
	if len(s.endpoints) == 0 {
		return
	}
	list := make([]action_msgs.GoalStatus, len(s.goals))
	for i, g := range s.goals {
		list[i] = action_msgs.GoalStatus{GoalInfo: g.info(), Status: g.status}
	}
	arrival := s.w.network.arrivalOf(func() { check(s.status.Publish(&action_msgs.GoalStatusArray{StatusList: list})) })
	for _, g := range s.goals {
		if !arrival.IsZero() && (g.heardAt.IsZero() || arrival.Before(g.heardAt)) {
			g.heardAt = arrival
		}
	}
}

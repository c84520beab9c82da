package rosaction

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const (
	defaultResultTimeout = 15 * time.Minute
	// maxResults bounds the results that are kept for late askers, however many goals end within the timeout.
	maxResults = 256
	// endedInStatus is how many ended goals the status topic lists beside the active ones.
	endedInStatus = 8
)

// ServerConfig configures a Server. Its functions run on the loop.
type ServerConfig[G, F, R any] struct {
	// Accept decides whether a goal is accepted. Nil accepts all.
	Accept func(*G) bool
	// OnGoal takes an accepted goal, and must see to it that the goal ends.
	OnGoal func(*ServerGoal[G, F, R])
	// OnCancel, if set, runs once when a client asks to cancel an active goal.
	OnCancel func(*ServerGoal[G, F, R])
	// ResultTimeout is how long a result can be asked for. Zero means 15 minutes.
	ResultTimeout time.Duration
}

// A Server serves one action.
type Server[G, F, R any] struct {
	node      *ros.Node
	action    rosidl.Action[G, F, R]
	config    ServerConfig[G, F, R]
	feedback  *ros.Publisher[rosidl.FeedbackMessage[F]]
	status    *ros.Publisher[action_msgs.GoalStatusArray]
	endpoints endpoints

	active []*ServerGoal[G, F, R] // oldest first
	ended  []*ServerGoal[G, F, R] // likewise

	unconfirmed []func() // replies to cancel requests
	confirm     *loop.Timer

	// Reused, to spare allocations at the feedback rate.
	feedbackMessage rosidl.FeedbackMessage[F]
	statusMessage   action_msgs.GoalStatusArray
}

// NewServer starts serving the action under name.
func NewServer[G, F, R any](node *ros.Node, action rosidl.Action[G, F, R], name string, config ServerConfig[G, F, R]) (*Server[G, F, R], error) {
	config.ResultTimeout = cmp.Or(config.ResultTimeout, defaultResultTimeout)
	s := &Server[G, F, R]{node: node, action: action, config: config}
	s.confirm = node.Loop().NewTask(s.confirmCancels)
	if err := s.listen(name); err != nil {
		_ = s.endpoints.Close() // the first error says more
		return nil, fmt.Errorf("action server %s: %w", name, err)
	}
	return s, nil
}

// listen makes send_goal last, so that a client who sees it can also get its result.
func (s *Server[G, F, R]) listen(name string) error {
	name, err := s.node.ResolveName(name)
	if err != nil {
		return err
	}
	if s.feedback, err = ros.NewPublisher(s.node, s.action.FeedbackMessage(), name+feedbackSuffix, ros.QoS{Depth: 10}); err != nil {
		return err
	}
	s.endpoints = append(s.endpoints, s.feedback)
	if s.status, err = ros.NewPublisher(s.node, action_msgs.GoalStatusArrayType(), name+statusSuffix, statusQoS()); err != nil {
		return err
	}
	s.endpoints = append(s.endpoints, s.status)
	if err := s.endpoints.keep(ros.Serve(s.node, s.action.GetResult(), name+getResultSuffix, s.onGetResult)); err != nil {
		return err
	}
	if err := s.endpoints.keep(ros.Serve(s.node, action_msgs.CancelGoalService(), name+cancelSuffix, s.onCancel)); err != nil {
		return err
	}
	return s.endpoints.keep(ros.Serve(s.node, s.action.SendGoal(), name+sendGoalSuffix, s.onGoal))
}

// Close aborts the goals that are still active, and stops serving.
func (s *Server[G, F, R]) Close() error {
	for len(s.active) > 0 {
		s.active[0].Abort(nil)
	}
	return s.endpoints.Close()
}

func (s *Server[G, F, R]) onGoal(request *rosidl.SendGoalRequest[G], reply func(*rosidl.SendGoalResponse)) {
	if repeated := s.find(request.GoalID); repeated != nil {
		reply(&rosidl.SendGoalResponse{Accepted: true, Stamp: repeated.accepted})
		return
	}
	now := s.node.Clock().Now()
	if s.config.Accept != nil && !s.config.Accept(&request.Goal) {
		reply(&rosidl.SendGoalResponse{Stamp: now})
		return
	}
	g := &ServerGoal[G, F, R]{
		ID: request.GoalID, Request: &request.Goal,
		server: s, accepted: now, status: action_msgs.GoalStatusStatusExecuting,
	}
	s.active = append(s.active, g)
	reply(&rosidl.SendGoalResponse{Accepted: true, Stamp: now})
	s.publishStatus()
	s.config.OnGoal(g)
}

func (s *Server[G, F, R]) onGetResult(request *rosidl.GetResultRequest, reply func(*rosidl.GetResultResponse[R])) {
	if g := s.find(request.GoalID); g != nil {
		if g.Active() {
			// rclpy drops a status that overtakes the acknowledgement, and without one, Ctrl-C
			// on `ros2 action send_goal` cancels nothing. This client has its acknowledgement.
			s.publishStatus()
		}
		g.whenEnded(reply)
		return
	}
	reply(&rosidl.GetResultResponse[R]{Status: action_msgs.GoalStatusStatusUnknown, Result: s.action.Result.New()})
}

func (s *Server[G, F, R]) onCancel(request *action_msgs.CancelGoalRequest, reply func(*action_msgs.CancelGoalResponse)) {
	var response action_msgs.CancelGoalResponse
	var newly []*ServerGoal[G, F, R]
	for _, g := range s.active {
		if !g.namedBy(request.GoalInfo) {
			continue
		}
		response.GoalsCanceling = append(response.GoalsCanceling, g.info())
		if !g.CancelRequested() {
			g.status = action_msgs.GoalStatusStatusCanceling
			newly = append(newly, g)
		}
	}
	if len(response.GoalsCanceling) == 0 {
		response.ReturnCode = s.whyNothingCancels(request.GoalInfo.GoalID.UUID)
	}
	if len(newly) == 0 {
		reply(&response)
		return
	}
	s.unconfirmed = append(s.unconfirmed, func() { reply(&response) })
	for _, g := range newly {
		if s.config.OnCancel != nil && g.Active() {
			s.config.OnCancel(g)
		}
	}
	s.confirm.Reset(0)
}

// confirmCancels runs after the tasks that OnCancel armed: stopping the robot comes before saying so.
func (s *Server[G, F, R]) confirmCancels() {
	if len(s.unconfirmed) == 0 {
		return
	}
	for _, reply := range s.unconfirmed {
		reply()
	}
	s.unconfirmed = nil
	s.publishStatus()
}

func (s *Server[G, F, R]) whyNothingCancels(id rosidl.GoalID) int8 {
	switch {
	case id == rosidl.GoalID{}:
		return action_msgs.CancelGoalResponseErrorNone
	case s.find(id) == nil:
		return action_msgs.CancelGoalResponseErrorUnknownGoalID
	default:
		return action_msgs.CancelGoalResponseErrorGoalTerminated
	}
}

func (s *Server[G, F, R]) find(id rosidl.GoalID) *ServerGoal[G, F, R] {
	s.dropOldResults()
	for _, goals := range [...][]*ServerGoal[G, F, R]{s.active, s.ended} {
		if i := slices.IndexFunc(goals, func(g *ServerGoal[G, F, R]) bool { return g.ID == id }); i >= 0 {
			return goals[i]
		}
	}
	return nil
}

// dropOldResults runs with each request instead of on a timer, so that an idle server sleeps.
func (s *Server[G, F, R]) dropOldResults() {
	now, old := s.node.Loop().Now(), max(0, len(s.ended)-maxResults)
	for old < len(s.ended) && now.After(s.ended[old].expires) {
		old++
	}
	s.ended = slices.Delete(s.ended, 0, old)
}

func (s *Server[G, F, R]) publishStatus() {
	list := s.statusMessage.StatusList[:0]
	for _, goals := range [...][]*ServerGoal[G, F, R]{s.ended[max(0, len(s.ended)-endedInStatus):], s.active} {
		for _, g := range goals {
			list = append(list, action_msgs.GoalStatus{GoalInfo: g.info(), Status: g.status})
		}
	}
	s.statusMessage.StatusList = list
	s.report(s.status.Publish(&s.statusMessage))
}

// report logs a failure to publish. The goal goes on: its result has a way of its own.
func (s *Server[G, F, R]) report(err error) {
	if err != nil {
		s.node.Logger().Warn(fmt.Sprintf("%s: %v", s.action.Name, err))
	}
}

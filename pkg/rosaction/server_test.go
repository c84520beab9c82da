package rosaction_test

import (
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// bareServer is a Server that leaves its goals running, spoken to with no Client between.
type bareServer struct {
	fixture
	server *rosaction.Server[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]
	goals  []*spinGoal
}

func newBareServer(t *testing.T) *bareServer {
	s := &bareServer{fixture: newFixture(t)}
	var err error
	s.server, err = rosaction.NewServer(s.Peer, nav2_msgs.SpinAction(), "spin",
		rosaction.ServerConfig[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]{
			OnGoal: func(g *spinGoal) { s.goals = append(s.goals, g) }, ResultTimeout: time.Minute,
		})
	require.NoError(t, err)
	return s
}

// ask gives a service one second to answer. The reply is stored whenever it comes.
func ask[Req, Resp any](s *bareServer, typ rosidl.Service[Req, Resp], name string, request Req) *Resp {
	client, err := ros.NewClient(s.Node, typ, "spin/_action/"+name, nil)
	require.NoError(s.t, err)
	reply := new(Resp)
	_, err = client.Call(&request, func(response *Resp, err error) {
		require.NoError(s.t, err)
		*reply = *response
	})
	require.NoError(s.t, err)
	s.Loop.RunFor(time.Second)
	return reply
}

func (s *bareServer) send(id byte) *rosidl.SendGoalResponse {
	return ask(s, nav2_msgs.SpinAction().SendGoal(), "send_goal", rosidl.SendGoalRequest[nav2_msgs.SpinGoal]{GoalID: rosidl.GoalID{id}})
}

func (s *bareServer) result(id byte) *rosidl.GetResultResponse[nav2_msgs.SpinResult] {
	return ask(s, nav2_msgs.SpinAction().GetResult(), "get_result", rosidl.GetResultRequest{GoalID: rosidl.GoalID{id}})
}

func (s *bareServer) cancel(id byte, stamp builtin_interfaces.Time) (code int8, ids []byte) {
	var request action_msgs.CancelGoalRequest
	request.GoalInfo.GoalID.UUID[0], request.GoalInfo.Stamp = id, stamp
	reply := ask(s, action_msgs.CancelGoalService(), "cancel_goal", request)
	for _, g := range reply.GoalsCanceling {
		ids = append(ids, g.GoalID.UUID[0])
	}
	return reply.ReturnCode, ids
}

func TestServerRunsARepeatedGoalOnce(t *testing.T) {
	s := newBareServer(t)

	assert.Equal(t, s.send(1), s.send(1))
	assert.Len(t, s.goals, 1)
}

func TestServerRepeatsTheStatusToAClientThatAsksForTheResult(t *testing.T) {
	s := newBareServer(t)
	s.send(1)
	var heard []int8
	_, err := ros.Subscribe(s.Node, action_msgs.GoalStatusArrayType(), "spin/_action/status", ros.QoS{Depth: 1},
		func(m *action_msgs.GoalStatusArray) { heard = append(heard, m.StatusList[0].Status) })
	require.NoError(t, err)

	s.result(1)

	assert.Equal(t, []int8{action_msgs.GoalStatusStatusExecuting}, heard)
}

func TestServerKeepsTheFirstResultUntilItExpires(t *testing.T) {
	s := newBareServer(t)
	s.send(1)
	early := s.result(1)

	s.goals[0].Abort(&nav2_msgs.SpinResult{ErrorCode: 7})
	s.goals[0].Succeed(nil)

	late := s.result(1)
	assert.EqualValues(t, action_msgs.GoalStatusStatusAborted, late.Status)
	assert.EqualValues(t, 7, late.Result.ErrorCode)
	assert.Equal(t, late, early)
	s.Loop.RunFor(time.Minute)
	assert.Zero(t, s.result(1).Result.ErrorCode)
}

func TestServerCancelsByIDByStampOrAll(t *testing.T) {
	s := newBareServer(t)
	first := builtin_interfaces.TimeOf(s.send(1).Stamp)
	s.send(2)
	s.send(3)
	s.send(4)
	s.goals[3].Succeed(nil)

	for _, c := range []struct {
		id    byte
		stamp builtin_interfaces.Time
		code  int8
		ids   []byte
	}{
		{id: 2, ids: []byte{2}},
		{stamp: first, ids: []byte{1}},
		{id: 3, stamp: first, ids: []byte{1, 3}},
		{ids: []byte{1, 2, 3}},
		{id: 4, code: action_msgs.CancelGoalResponseErrorGoalTerminated},
		{id: 9, code: action_msgs.CancelGoalResponseErrorUnknownGoalID},
	} {
		code, ids := s.cancel(c.id, c.stamp)
		assert.Equal(t, c.code, code)
		assert.Equal(t, c.ids, ids)
	}
}

func TestClosingAServerAbortsItsGoals(t *testing.T) {
	s := newBareServer(t)
	s.send(1)
	result := s.result(1)

	require.NoError(t, s.server.Close())
	s.Loop.RunFor(time.Second)

	assert.EqualValues(t, action_msgs.GoalStatusStatusAborted, result.Status)
}

func TestServerActsOnACancelThenConfirmsItThenGivesTheResult(t *testing.T) {
	for _, endsAtOnce := range []bool{false, true} {
		s := &bareServer{fixture: newFixture(t)}
		var events []string
		_, err := rosaction.NewServer(s.Peer, nav2_msgs.SpinAction(), "spin",
			rosaction.ServerConfig[nav2_msgs.SpinGoal, nav2_msgs.SpinFeedback, nav2_msgs.SpinResult]{
				OnGoal: func(g *spinGoal) { s.goals = append(s.goals, g) },
				OnCancel: func(g *spinGoal) {
					s.Loop.NewTask(func() {
						if events = append(events, "stop"); endsAtOnce {
							g.Canceled(nil)
						}
					}).Reset(0)
				},
			})
		require.NoError(t, err)
		s.send(1)
		s.result(1)
		s.Graph.Intercept = func(p inproc.Packet) []time.Duration {
			if p.Kind == inproc.Reply {
				events = append(events, path.Base(p.Name))
			}
			return []time.Duration{0}
		}

		s.cancel(1, builtin_interfaces.Time{})
		s.goals[0].Canceled(nil)

		assert.Equal(t, []string{"stop", "cancel_goal", "get_result"}, events)
	}
}

package rosidl

import (
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
)

// Action describes an action type. On the wire an action is two services and a
// topic that wrap its three messages: see SendGoal, GetResult and FeedbackMessage.
type Action[G, F, R any] struct {
	Info
	Goal     Message[G]
	Feedback Message[F]
	Result   Message[R]
	Wrappers WrapperHashes
	Codes    ErrorCodes
}

// ErrorCodes are the constants of a result that name the failures which its server cannot report. Zero means none.
type ErrorCodes struct{ Unknown, Timeout, GoalRejected, SendGoalFailure uint16 }

// WrapperHashes holds the hashes of the types that an action implies.
type WrapperHashes struct {
	SendGoal, SendGoalRequest, SendGoalResponse    Hashes
	GetResult, GetResultRequest, GetResultResponse Hashes
	FeedbackMessage                                Hashes
}

// GoalID is the UUID that a client gives its goal.
type GoalID = [16]byte

// SendGoalRequest offers a goal to a server.
type SendGoalRequest[G any] struct {
	GoalID GoalID
	Goal   G
}

// SendGoalResponse says whether the server took the goal, and when.
type SendGoalResponse struct {
	Accepted bool
	Stamp    time.Time
}

// GetResultRequest asks for a goal's result. It is answered when the goal ends.
type GetResultRequest struct {
	GoalID GoalID
}

// GetResultResponse tells how a goal ended. Status is one of the constants of
// action_msgs/msg/GoalStatus.
type GetResultResponse[R any] struct {
	Status int8
	Result R
}

// FeedbackMessage is feedback on one goal.
type FeedbackMessage[F any] struct {
	GoalID   GoalID
	Feedback F
}

func (a Action[G, F, R]) wrapper(suffix string, hashes Hashes) Info {
	return Info{Name: a.Name + suffix, Distros: a.Distros, Hashes: hashes}
}

// SendGoal returns the type of the action's send_goal service.
func (a Action[G, F, R]) SendGoal() Service[SendGoalRequest[G], SendGoalResponse] {
	goal := a.Goal
	return Service[SendGoalRequest[G], SendGoalResponse]{
		Info: a.wrapper("_SendGoal", a.Wrappers.SendGoal),
		Request: Message[SendGoalRequest[G]]{
			Info: a.wrapper("_SendGoal_Request", a.Wrappers.SendGoalRequest),
			Encode: func(m *SendGoalRequest[G], e *cdr.Encoder) {
				e.Raw(m.GoalID[:])
				goal.Encode(&m.Goal, e)
			},
			Decode: func(m *SendGoalRequest[G], d *cdr.Decoder) {
				d.Raw(m.GoalID[:])
				goal.Decode(&m.Goal, d)
			},
			New: func() SendGoalRequest[G] { return SendGoalRequest[G]{Goal: goal.New()} },
		},
		Response: Message[SendGoalResponse]{
			Info: a.wrapper("_SendGoal_Response", a.Wrappers.SendGoalResponse),
			Encode: func(m *SendGoalResponse, e *cdr.Encoder) {
				sec, nanosec := SplitTime(m.Stamp)
				e.Bool(m.Accepted)
				e.Int32(sec)
				e.Uint32(nanosec)
			},
			Decode: func(m *SendGoalResponse, d *cdr.Decoder) {
				m.Accepted = d.Bool()
				m.Stamp = JoinTime(d.Int32(), d.Uint32())
			},
			New: func() SendGoalResponse { return SendGoalResponse{} },
		},
	}
}

// GetResult returns the type of the action's get_result service.
func (a Action[G, F, R]) GetResult() Service[GetResultRequest, GetResultResponse[R]] {
	result := a.Result
	return Service[GetResultRequest, GetResultResponse[R]]{
		Info: a.wrapper("_GetResult", a.Wrappers.GetResult),
		Request: Message[GetResultRequest]{
			Info:   a.wrapper("_GetResult_Request", a.Wrappers.GetResultRequest),
			Encode: func(m *GetResultRequest, e *cdr.Encoder) { e.Raw(m.GoalID[:]) },
			Decode: func(m *GetResultRequest, d *cdr.Decoder) { d.Raw(m.GoalID[:]) },
			New:    func() GetResultRequest { return GetResultRequest{} },
		},
		Response: Message[GetResultResponse[R]]{
			Info: a.wrapper("_GetResult_Response", a.Wrappers.GetResultResponse),
			Encode: func(m *GetResultResponse[R], e *cdr.Encoder) {
				e.Int8(m.Status)
				result.Encode(&m.Result, e)
			},
			Decode: func(m *GetResultResponse[R], d *cdr.Decoder) {
				m.Status = d.Int8()
				result.Decode(&m.Result, d)
			},
			New: func() GetResultResponse[R] { return GetResultResponse[R]{Result: result.New()} },
		},
	}
}

// FeedbackMessage returns the type of the action's feedback topic.
func (a Action[G, F, R]) FeedbackMessage() Message[FeedbackMessage[F]] {
	feedback := a.Feedback
	return Message[FeedbackMessage[F]]{
		Info: a.wrapper("_FeedbackMessage", a.Wrappers.FeedbackMessage),
		Encode: func(m *FeedbackMessage[F], e *cdr.Encoder) {
			e.Raw(m.GoalID[:])
			feedback.Encode(&m.Feedback, e)
		},
		Decode: func(m *FeedbackMessage[F], d *cdr.Decoder) {
			d.Raw(m.GoalID[:])
			feedback.Decode(&m.Feedback, d)
		},
		New: func() FeedbackMessage[F] { return FeedbackMessage[F]{Feedback: feedback.New()} },
	}
}

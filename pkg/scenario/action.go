package scenario

import (
	"cmp"
	"fmt"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const feedbackPeriod = 100 * time.Millisecond

type serverGoal = rosaction.ServerGoal[dynamic.Value, dynamic.Value, dynamic.Value]

// An actionServer works on one goal at a time, as Nav2's do. A goal that arrives
// meanwhile is an update: it takes the running goal's place, and its answer.
// Otherwise each replan would use up an answer that was meant for a later attempt.
type actionServer struct {
	*server
	typ      rosidl.Action[dynamic.Value, dynamic.Value, dynamic.Value]
	job      *job // nil while idle
	accepted *job // from the acceptance of a goal to its start
	operator *ros.Client[action_msgs.CancelGoalRequest, action_msgs.CancelGoalResponse]
}

// A job is one answer being played.
type job struct {
	answer
	call     *entry
	goal     *serverGoal
	started  time.Time
	end      *loop.Timer
	inform   *loop.Timer
	informed int // feedback messages so far
	course   *course
	refusal  string // the error code for a goal that Nav2's server would not work on

	byOperator bool // it is being canceled by another client
}

func (s *actionServer) check(a answer) {
	s.fillResult(s.typ.Result.New(), a)
	for _, fields := range a.feedback {
		s.world.fill(s.typ.Feedback.New(), fields)
	}
}

func (s *actionServer) fillResult(result dynamic.Value, a answer) {
	if a.verb != abort || !isKind(a.fields, yaml.ScalarNode) {
		s.world.fill(result, a.fields)
	} else if code, err := result.Field("error_code"); err == nil {
		s.world.fill(code, a.fields)
	} else {
		s.world.problems.Errorf(a.fields, `%s has no error_code on %s: write just "abort", or give it fields`, s.typ.Name, s.world.Distro)
	}
}

func (s *actionServer) listen() error {
	_, err := rosaction.NewServer(s.node, s.typ, s.name, rosaction.ServerConfig[dynamic.Value, dynamic.Value, dynamic.Value]{
		Accept: s.accept, OnGoal: s.onGoal, OnCancel: s.onCancel,
	})
	if err == nil {
		s.operator, err = ros.NewClient(s.node, action_msgs.CancelGoalService(), s.name+cancelSuffix, nil)
	}
	return err
}

func (s *actionServer) accept(request *dynamic.Value) bool {
	if s.job != nil {
		s.world.history.call(deed{update, s.name}, *request)
		return true
	}
	s.accepted = &job{answer: s.next(), call: s.world.history.call(deed{endpoint: s.name}, *request)}
	if code := refusalOf(*request); code != "" && s.accepted.verb != reject && s.accepted.verb != vanish {
		s.accepted.answer = answer{verb: abort, after: new(time.Duration), acceptAfter: s.accepted.acceptAfter}
		s.accepted.refusal = code
	}
	if s.accepted.verb == reject {
		s.world.history.end(s.accepted.call, "rejected")
	}
	return s.accepted.verb != reject
}

func (s *actionServer) onGoal(g *serverGoal) {
	l := s.world.loop
	if s.job != nil {
		s.job.goal.Abort(nil)
	} else {
		s.job = s.accepted
		s.job.started, s.job.end, s.job.inform = l.Now(), l.NewTimer(s.finish), l.NewTimer(s.sendFeedback)
		if len(s.job.feedback) > 0 || hasUsualFeedback(*g.Request) {
			s.job.inform.Reset(feedbackPeriod)
		}
	}
	s.job.goal = g
	s.schedule(s.job)
}

// schedule says when a job ends, and sets the robot going if the job drives it.
func (s *actionServer) schedule(j *job) {
	if j.verb == hang {
		return
	}
	robot, end := s.world.robot, j.started.Add(j.duration())
	j.end.ResetAt(end)
	poses := robot.courseFor(*j.goal.Request)
	if len(poses) == 0 || j.verb != succeed && j.verb != cancel {
		return
	}
	j.course = &course{poses: poses, speed: cruiseSpeed, onArrival: func() {}}
	robot.course = j.course
	switch {
	case j.verb == cancel:
	case j.after == nil && !docks(*j.goal.Request):
		j.end.Stop()
		j.course.onArrival = s.finish
	default:
		left := max(end.Sub(s.world.loop.Now())-robotPeriod, robotPeriod)
		j.course.speed = robot.lengthOf(poses) / left.Seconds()
	}
}

// duration returns how long the job takes, unless the robot's arrival ends it.
func (j *job) duration() time.Duration {
	if j.after != nil {
		return *j.after
	}
	return usualTime(*j.goal.Request) + time.Duration(len(j.feedback))*feedbackPeriod
}

// sendFeedback sends the job's next feedback. The last one repeats.
func (s *actionServer) sendFeedback() {
	j, feedback := s.job, s.typ.Feedback.New()
	s.world.robot.fillSuccess(*j.goal.Request, feedback)
	if len(j.feedback) > 0 {
		s.world.fill(feedback, j.feedback[min(j.informed, len(j.feedback)-1)])
	}
	j.informed++
	j.goal.Feedback(&feedback)
	j.inform.Reset(feedbackPeriod)
}

// drop stops working on the job, and returns it.
func (s *actionServer) drop() *job {
	j, robot := s.job, s.world.robot
	s.job = nil
	j.end.Stop()
	j.inform.Stop()
	if robot.course == j.course {
		robot.course = nil
	}
	return j
}

// cancelAsOperator sends a real request, so that the goal is CANCELING while the server stops.
func (s *actionServer) cancelAsOperator() {
	s.job.byOperator = true
	_, err := s.operator.Call(&action_msgs.CancelGoalRequest{}, func(*action_msgs.CancelGoalResponse, error) {})
	s.world.report(err)
}

func (s *actionServer) finish() {
	if s.job.verb == cancel {
		s.cancelAsOperator()
		return
	}
	j, result := s.drop(), s.typ.Result.New()
	switch j.verb {
	case vanish:
		s.world.history.end(j.call, "lost")
		s.vanish(j.away)
	case abort:
		fillFailure(result, cmp.Or(j.refusal, "UNKNOWN"))
		s.fillResult(result, j.answer)
		outcome := "aborted"
		if code, err := result.Field("error_code"); err == nil {
			outcome += fmt.Sprint(" with error code ", code.Interface())
		}
		s.world.history.end(j.call, outcome)
		j.goal.Abort(&result)
	default:
		if j.course != nil && len(j.course.poses) > 0 { // too little time was given to drive there
			s.world.robot.place(j.course.poses[len(j.course.poses)-1])
		}
		s.world.robot.fillSuccess(*j.goal.Request, result)
		s.fillResult(result, j.answer)
		s.world.history.end(j.call, "succeeded")
		j.goal.Succeed(&result)
	}
}

// onCancel ends the job as canceled, once the server has had its time to stop.
func (s *actionServer) onCancel(g *serverGoal) {
	j, outcome := s.drop(), "canceled by another client"
	if !j.byOperator {
		outcome = canceled
		s.world.history.call(deed{cancel, s.name}, *g.Request)
	}
	s.world.loop.After(j.stopAfter, func() {
		s.world.history.end(j.call, outcome)
		j.goal.Canceled(nil)
	})
}

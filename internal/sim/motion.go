package sim

import (
	"errors"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var (
	errCanceled  = errors.New("canceled")
	errPreempted = errors.New("a newer goal took over")
	errTimeout   = errors.New("the time allowance ran out")
)

// A job is a maneuver on behalf of a goal.
type job struct {
	maneuver maneuver
	limit    time.Duration // 0: none
	elapsed  time.Duration
	canceled func() bool
	report   func()
	end      func(error)

	braking bool // the outcome is settled, and is told once the robot stands still
	outcome error
}

// drive returns the command for this step.
func (r *Robot) drive() twist {
	j := r.job
	if j == nil {
		return twist{}
	}
	j.elapsed += step
	if !j.braking {
		command, done, err := j.maneuver.steer(&r.base, r.localCostmap.floor())
		switch {
		case j.canceled():
			err = errCanceled
		case !done && j.limit > 0 && j.elapsed > j.limit:
			err = errTimeout
		}
		if !done && err == nil {
			j.report()
			return command
		}
		j.braking, j.outcome = true, err
	}
	if r.base.stopped() {
		r.job = nil
		j.end(j.outcome)
	}
	return twist{}
}

// A motion describes an action that moves the robot by maneuvers of type M.
type motion[G, F, R any, M maneuver] struct {
	action   rosidl.Action[G, F, R]
	name     string
	begin    func(*G) (m M, limit time.Duration, err error)
	feedback func(m M, elapsed time.Duration) F
	// result gets a nil error for a success. Canceled and preempted goals have empty results.
	result func(elapsed time.Duration, err error) R
}

// serve offers the action, if the distribution has it. A new goal takes the
// robot from the last one without stopping it.
func (m motion[G, F, R, M]) serve(r *Robot) error {
	if !m.action.Distros.Has(r.node.Distro()) {
		return nil
	}
	_, err := rosaction.NewServer(r.node, m.action, m.name, rosaction.ServerConfig[G, F, R]{
		OnGoal: func(goal *rosaction.ServerGoal[G, F, R]) { m.start(r, goal) },
	})
	return err
}

func (m motion[G, F, R, M]) start(r *Robot, goal *rosaction.ServerGoal[G, F, R]) {
	if r.job != nil {
		r.job.end(errPreempted)
		r.job = nil
	}
	maneuver, limit, err := m.begin(goal.Request)
	j := &job{maneuver: maneuver, limit: limit, canceled: goal.CancelRequested}
	j.report = func() { goal.Feedback(new(m.feedback(maneuver, j.elapsed))) }
	j.end = func(err error) {
		switch {
		case goal.CancelRequested():
			goal.Canceled(nil)
		case errors.Is(err, errPreempted):
			goal.Abort(nil)
		default:
			conclude(goal, m.result(j.elapsed, err), err)
		}
	}
	if err != nil {
		j.end(err)
		return
	}
	r.job = j
}

func conclude[G, F, R any](goal *rosaction.ServerGoal[G, F, R], result R, err error) {
	if err != nil {
		goal.Abort(&result)
		return
	}
	goal.Succeed(&result)
}

// errorCodes gives an action's code for each error that it can end with.
type errorCodes map[error]uint16

// of returns a result's error_code and error_msg. Codecs leave them out where a distribution has none.
func (codes errorCodes) of(err error) (code uint16, message string) {
	if err == nil {
		return 0, ""
	}
	return codes[err], err.Error()
}

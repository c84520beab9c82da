package executor

import "github.com/bt-navigator/bt_navigator/pkg/runner"

// A Job is a tree that is run on its own: a Goal with nothing to put on the blackboard.
type Job struct {
	Tree *Tree
	Name string
	// Ready, if set, holds the start back as Goal.Validate does.
	Ready func() error
	// Done gets how the tree ended. The error says why it never ran, or that the robot may not have stopped.
	Done func(runner.Outcome, error)

	canceled, started bool
	outcome           runner.Outcome
}

// Cancel halts the job's tree, or keeps it from starting.
func (j *Job) Cancel(e *Executor) {
	j.canceled = true
	e.NoteCancel()
}

// Validate implements Goal.
func (j *Job) Validate(Goal) (*Tree, error) {
	if j.Ready == nil {
		return j.Tree, nil
	}
	return j.Tree, j.Ready()
}

// Describe implements Goal.
func (j *Job) Describe() runner.Run { return runner.Run{Goal: j.Name} }

// Write implements Goal.
func (j *Job) Write() ([]string, error) {
	j.started = true
	return nil, nil
}

// CancelRequested implements Goal.
func (j *Job) CancelRequested() bool { return j.canceled }

// Feedback implements Goal.
func (*Job) Feedback() {}

// End implements Goal.
func (j *Job) End(outcome runner.Outcome) { j.outcome = outcome }

// Answer implements Goal.
func (j *Job) Answer(notStopped error) {
	if !j.started && j.outcome.Reason != nil {
		j.Done(runner.Outcome{}, j.outcome.Reason)
		return
	}
	j.Done(j.outcome, notStopped)
}

package executor

import (
	"cmp"
	"errors"
	"io"

	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// A pause is the robot's, not a goal's. An operator who has paused it may walk up to it, so nothing but a resume
// may move it again: not the next goal of a queue, nor a client that cancels and sends another. Goals are still
// taken, preempted and canceled meanwhile, and get their feedback. Only their trees are not ticked.

// The services of OfferPause.
const (
	PauseService  = "~/pause"
	ResumeService = "~/resume"
)

var errResumed = errors.New("it was resumed before the robot had stopped")

// OfferPause serves pause and resume on node, until the Executor is closed. The reply to a pause comes once the robot has stopped.
func (e *Executor) OfferPause(node *ros.Node) error {
	for name, act := range map[string]func(done func(error)){PauseService: e.pause, ResumeService: e.resume} {
		service, err := serveTrigger(node, name, act)
		if err != nil {
			return err
		}
		e.services = append(e.services, service)
	}
	return nil
}

func serveTrigger(node *ros.Node, name string, act func(done func(error))) (io.Closer, error) {
	return ros.Serve(node, std_srvs.TriggerService(), name, func(_ *std_srvs.TriggerRequest, reply func(*std_srvs.TriggerResponse)) {
		node.Loop().NewTask(func() { // the request may have come in the middle of a tick
			act(func(err error) {
				response := std_srvs.TriggerResponse{Success: err == nil}
				if err != nil {
					response.Message = err.Error()
				}
				reply(&response)
			})
		}).Reset(0)
	})
}

// Paused reports whether trees are held where they are.
func (e *Executor) Paused() bool { return e.runner.Paused() }

func (e *Executor) pause(stopped func(error)) {
	if !e.Paused() {
		e.config.Log.Info("Paused")
	}
	e.runner.Pause()
	if e.led == nil {
		e.whenStill(stopped)
		return
	}
	e.led.runner.Pause()
	e.whenStill(func(err error) { e.led.whenStill(func(ledErr error) { stopped(cmp.Or(err, ledErr)) }) })
}

func (e *Executor) whenStill(done func(error)) {
	e.config.Host.WhenSettled(func(err error) {
		if !e.Paused() {
			err = errResumed
		}
		done(err)
	})
}

func (e *Executor) resume(done func(error)) {
	if e.Paused() {
		e.config.Log.Info("Resumed")
	}
	if e.led != nil {
		e.led.runner.Resume()
	}
	e.runner.Resume()
	done(nil)
}

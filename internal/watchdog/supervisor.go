package watchdog

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const (
	// ordersVariable makes a process the watchdog, and holds its orders.
	ordersVariable = "BT_NAVIGATOR_WATCHDOG"
	// processName differs from the navigator's, so that killall and pkill -f of that one spare it.
	processName = "bt_watchdog"
	// ownProgram runs even if an upgrade has replaced the file.
	ownProgram = "/proc/self/exe"
	// retryDelay follows a watchdog that could not start, or that failed by itself.
	retryDelay = time.Second
)

// orders are what the watchdog needs in order to join the navigator's graph.
type orders struct {
	Args                     []string // the navigator's command line
	Distro                   distro.Distro
	Name, Namespace, Enclave string
	Ledger                   string // the file; empty if there is none
}

// A supervisor keeps one watchdog running, on a goroutine that a stalled loop does not hold up.
type supervisor struct {
	link     link
	lifeline *os.File
	log      *zap.Logger
	orders   orders

	stopping context.Context
	askStop  context.CancelFunc
	spare    bool // the running watchdog, when stopping
	stopped  chan struct{}
}

// supervise returns once the first watchdog exists, so that no goal is sent without one.
func supervise(link link, lifeline *os.File, log *zap.Logger, orders orders) *supervisor {
	s := &supervisor{link: link, lifeline: lifeline, log: log, orders: orders, stopped: make(chan struct{})}
	s.stopping, s.askStop = context.WithCancel(context.Background())
	cmd, err := s.start()
	go s.replace(cmd, err)
	return s
}

func (s *supervisor) start() (*exec.Cmd, error) {
	orders, err := json.Marshal(s.orders)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: ownProgram, Args: []string{processName}, Env: append(os.Environ(), ordersVariable+"="+string(orders)),
		Stderr: os.Stderr, ExtraFiles: s.link.files(),
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // out of reach of Ctrl-Z, and of a kill of the process group
	}
	return cmd, cmd.Start()
}

// replace takes what start returned.
func (s *supervisor) replace(cmd *exec.Cmd, err error) {
	defer close(s.stopped)
	for reported := false; ; cmd, err = s.start() {
		if err == nil {
			err = s.await(cmd)
		}
		if s.stopping.Err() != nil {
			return
		}
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Exited() {
			s.log.Warn("Replacing the watchdog", zap.Error(err))
		} else if err != nil {
			if !reported {
				s.log.Error("The watchdog does not run, so nothing will stop the robot if this process dies", zap.Error(err))
			}
			select {
			case <-time.After(retryDelay):
			case <-s.stopping.Done():
				return
			}
		}
		reported = err != nil
	}
}

func (s *supervisor) await(cmd *exec.Cmd) error {
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		return err
	case <-s.stopping.Done():
		if s.spare {
			return nil
		}
		_ = cmd.Process.Kill() // fails only if it has ended
		return <-exited
	}
}

// stop ends the watchdog. If it is spared instead, it takes the navigator for dead.
func (s *supervisor) stop(spare bool) {
	s.spare = spare
	s.askStop()
	<-s.stopped
	s.lifeline.Close()
}

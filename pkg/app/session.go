package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/bt-navigator/bt_navigator/internal/monitor/terminal"
	"github.com/bt-navigator/bt_navigator/internal/watchdog"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/inproc"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// stopPatience is how long stopping may take after a panic, or before signals kill the process again.
const stopPatience = 10 * time.Second

var (
	errNoDistro = errors.New("no ROS distribution is named, and a guess would misread messages: source ROS 2, set ROS_DISTRO or pass --distro")
	errPanicked = errors.New("stopped after a panic")
)

// A session is the loop of a command that may move a robot. Whatever asks the
// process to end, the command gets to stop the robot first.
type session struct {
	app     *app
	loop    *loop.Loop
	screen  *terminal.Screen // standard error, which cannot stall the loop
	console zapcore.Core
	log     *zap.Logger
	stdout  io.Writer
	node    *ros.Node // nil until connect
	guard   watchdog.Guard

	stopAsked context.Context
	askToStop context.CancelFunc
	running   context.Context
	finish    context.CancelFunc // ends drive
}

func (a *app) newSession(cmd *cobra.Command) *session {
	s := &session{app: a, loop: cmp.Or(a.config.Loop, loop.New()), stdout: cmd.OutOrStdout()}
	s.stopAsked, s.askToStop = context.WithCancel(cmd.Context())
	s.running, s.finish = context.WithCancel(context.WithoutCancel(cmd.Context()))
	s.screen = terminal.NewScreen(cmd.ErrOrStderr(), a.getenv)
	s.screen.OnError(func(err error) {
		if errors.Is(err, syscall.EPIPE) {
			s.askToStop()
		}
	})
	s.console = ros.NewConsoleLog(s.screen)
	s.log = zap.New(s.console, zap.IncreaseLevel(a.rosArgs.LogLevels.Of("")))
	return s
}

// connect joins the ROS graph, once.
func (s *session) connect(name string, d distro.Distro) (_ *ros.Node, err error) {
	if d == 0 {
		return nil, s.app.whyNoDistro()
	}
	if s.node == nil {
		s.node, err = ros.NewNode(ros.Config{
			Name: name, Distro: d, Args: s.app.rosArgs, Driver: s.app.config.Driver,
			Loop: s.loop, Getenv: s.app.getenv, Log: s.console,
		})
		if onNode := s.app.config.OnNode; err == nil && onNode != nil {
			err = onNode(s.node)
		}
	}
	return s.node, err
}

// watch has the host's goals cancelled should this process die or stall.
func (s *session) watch(host *rosaction.Host) error {
	if _, diesWithUs := s.app.config.Driver.(*inproc.Graph); diesWithUs {
		return nil
	}
	return s.guard.Start(watchdog.Config{Node: s.node, Host: host, Enclave: s.app.rosArgs.Enclave, Getenv: s.app.getenv})
}

// commonWatchers are those of every command that runs trees.
func (s *session) commonWatchers() []navigator.WatcherFactory {
	guard := func(navigator.Host) (runner.Watcher, error) { return &s.guard, nil }
	return append([]navigator.WatcherFactory{guard}, s.app.config.Watchers...)
}

func (s *session) close() error {
	defer s.screen.Drain()
	s.askToStop()
	s.finish()
	if s.node == nil {
		return nil
	}
	return errors.Join(s.guard.Stop(), s.node.Close())
}

// drive runs the loop until finish is called. On a signal, a closed output or a
// panic it calls stop on the loop, which must lead to finish and may be called twice.
func (s *session) drive(stop func()) error {
	defer s.catchSignals()()
	defer context.AfterFunc(s.stopAsked, func() { s.loop.Post(stop) })()
	var err error
	for s.running.Err() == nil {
		if s.runLoop() && err == nil {
			err = errPanicked
			s.loop.Post(stop)
			s.loop.After(stopPatience, s.finish) // the panic may have broken the way to finish
		}
	}
	return err
}

func (s *session) runLoop() (panicked bool) {
	defer func() {
		if cause := recover(); cause != nil {
			panicked = true
			s.log.Error(fmt.Sprintf("Stopping after a panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	s.loop.Run(s.running)
	return false
}

func (s *session) catchSignals() (release func()) {
	// A write to a closed pipe then fails instead of killing the process.
	signal.Ignore(syscall.SIGPIPE)
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	// Repeats are absorbed for a while: Ctrl-C under ros2 launch delivers two SIGINTs.
	signalled, uncatch := signal.NotifyContext(context.Background(), signals...)
	forget := context.AfterFunc(signalled, func() {
		s.askToStop()
		time.AfterFunc(stopPatience, uncatch)
	})
	return func() {
		if signalled.Err() == nil { // else the repeat may yet come, while the node closes
			forget()
			uncatch()
		}
	}
}

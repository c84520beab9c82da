package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor"
	"github.com/bt-navigator/bt_navigator/internal/monitor/terminal"
	"github.com/bt-navigator/bt_navigator/internal/sim"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// startPatience is how long the robot may take to be heard from.
const startPatience = 30 * time.Second

// A stage is everything but the robot: the navigator, and a node that looks on.
type stage struct {
	*options
	domain int
	loop   *loop.Loop
	log    io.Writer
	screen *terminal.Screen // nil if the terminal is someone else's

	nodes     []*ros.Node
	onlooker  *ros.Node
	sight     sight
	monitor   *monitor.Monitor     // nil unless it serves the web view or records
	view      *terminal.View       // nil without a screen
	navigator *navigator.Navigator // nil with noNavigator
	trees     *rosaction.Env       // the navigator's
}

// open returns once the robot can be given goals. Close the stage even if it fails.
func (s *stage) open(ctx context.Context) (err error) {
	if s.onlooker, err = s.join("onlooker"); err != nil {
		return err
	}
	if err := s.sight.follow(s.onlooker); err != nil {
		return err
	}
	if s.sight.web != nil || s.recordDir != "" {
		transforms, err := tf.NewListener(s.onlooker) // as the navigator's own view has, so that a late viewer gets the whole trail
		if err != nil {
			return err
		}
		s.monitor, err = monitor.Open(monitor.Config{
			Loop: s.loop, Log: s.onlooker.Logger(), Node: s.onlooker, Settings: rosaction.DefaultSettings(), TF: transforms,
			Web: s.sight.web, RecordDir: s.recordDir,
		})
		if err != nil {
			return err
		}
	}
	if err := s.await(ctx, startPatience, "the simulated robot", s.sight.complete); err != nil || s.noNavigator {
		return err
	}
	return s.startNavigator(ctx)
}

func (s *stage) startNavigator(ctx context.Context) error {
	// These allow for a computer that is busy, say with compiling.
	node, err := s.join("bt_navigator", "-p", "bt_loop_duration:=50", "-p", "default_server_timeout:=5000",
		"-p", fmt.Sprint("wait_for_service_timeout:=", startPatience.Milliseconds()))
	if err != nil {
		return err
	}
	s.navigator, err = navigator.New(navigator.Config{Node: node, NodeSets: []rosaction.NodeSet{nav2.Register}, NodeFiles: s.nodeFiles, Watchers: s.watchers()})
	if err != nil {
		return err
	}
	started := false
	s.navigator.Start(func(failure error) { started, err = true, failure })
	if waitErr := s.await(ctx, 2*startPatience, "the navigator", func() bool { return started }); waitErr != nil || err != nil {
		return cmp.Or(waitErr, err)
	}
	transforms, err := s.trees.TF()
	if err != nil {
		return err
	}
	return s.await(ctx, startPatience, "the robot's transforms", func() bool {
		_, err := transforms.PoseOf(sim.BaseFrame, sim.MapFrame)
		return err == nil
	})
}

func (s *stage) watchers() []navigator.WatcherFactory {
	factories := []navigator.WatcherFactory{func(host navigator.Host) (runner.Watcher, error) {
		s.trees = host.Env
		return nil, nil
	}}
	if s.screen != nil {
		s.view = terminal.NewView(s.screen, s.loop, s.sight.panel)
		factories = append(factories, func(navigator.Host) (runner.Watcher, error) { return s.view, nil })
	}
	if s.monitor != nil {
		factories = append(factories, func(host navigator.Host) (runner.Watcher, error) {
			return s.monitor.Watch(host.Env, host.Missions), nil
		})
	}
	return factories
}

func (s *stage) join(name string, rosArgs ...string) (*ros.Node, error) {
	args, _, err := ros.ParseArgs(append([]string{"--ros-args", "--log-level", "warn"}, rosArgs...))
	if err != nil {
		return nil, err
	}
	node, err := ros.NewNode(ros.Config{
		Name: name, Distro: s.distro, Args: args, Driver: s.driver, Loop: s.loop, Log: ros.NewConsoleLog(s.log),
	})
	if err == nil {
		s.nodes = append(s.nodes, node)
	}
	return node, err
}

// await runs the loop until done holds, and otherwise says why it stopped waiting.
func (s *stage) await(ctx context.Context, limit time.Duration, what string, done func() bool) error {
	defer context.AfterFunc(ctx, func() { s.loop.Post(func() {}) })() // wakes the loop
	if !s.loop.Await(limit, func() bool { return ctx.Err() != nil || done() }) {
		return fmt.Errorf("gave up waiting for %s after %v", what, limit)
	}
	return context.Cause(ctx)
}

// close stops the robot and leaves the graph.
func (s *stage) close() error {
	var errs []error
	if s.navigator != nil {
		stopped := false
		s.navigator.Stop(func() { stopped = true })
		errs = append(errs, s.await(context.Background(), stopPatience, "the navigator to stop", func() bool { return stopped }))
	}
	if s.monitor != nil {
		s.monitor.Close()
	}
	for _, node := range s.nodes {
		errs = append(errs, node.Close())
	}
	return errors.Join(errs...)
}

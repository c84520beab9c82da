package navigator

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A stack is everything that configure makes and cleanup drops.
type stack struct {
	node     *ros.Node
	params   parameters
	env      *rosaction.Host
	lanes    []*lane
	goals    *dispatcher
	watchers Watchers
	closers  []io.Closer
}

func newStack(config Config, params parameters, env *rosaction.Host) (*stack, error) {
	s := &stack{node: config.Node, params: params, env: env}
	env.Configure(params.settings)
	if err := s.build(config); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *stack) build(config Config) error {
	registry, err := config.registryWith(s.env.Env, s.params.extraNodes)
	if err != nil {
		return err
	}
	host := Host{Loop: s.node.Loop(), Log: s.node.Logger(), Env: s.env.Env, Node: s.node}
	s.watchers, err = OpenWatchers(host, append([]WatcherFactory{TreeLog}, config.Watchers...))
	if err := s.keep(s.watchers, err); err != nil {
		return err
	}
	robot, err := newRobot(s.node, s.env.Env)
	if err != nil {
		return err
	}
	s.goals = newDispatcher(s.node, s.env, s.params, robot, s.watchers)
	s.closers = append(s.closers, s.goals)
	library := newLibrary(s.node, registry, config.Files, s.params, s.goals.runner.Wake)
	for _, params := range s.params.lanes {
		if config.Only != "" && config.Only != params.action {
			continue
		}
		if err := s.addLane(params, library); err != nil {
			return fmt.Errorf("%s: %w", params.action, err)
		}
	}
	return nil
}

func (s *stack) addLane(params laneParameters, library *library) error {
	board, err := newBoard(s.node.Distro(), params, s.params)
	if err != nil {
		return err
	}
	l := &lane{laneParameters: params, board: board, library: library}
	s.lanes = append(s.lanes, l)
	if l.action == throughPoses {
		return s.keep(serve(s.node, s.goals, l, throughPosesAction(s.node.Distro())))
	}
	if err := s.keep(serve(s.node, s.goals, l, toPoseAction())); err != nil {
		return err
	}
	return s.keep(relayGoalPose(s.node))
}

func (s *stack) keep(endpoint io.Closer, err error) error {
	if err == nil {
		s.closers = append(s.closers, endpoint)
	}
	return err
}

func (s *stack) loadDefaultTrees() error {
	var errs []error
	for _, l := range s.lanes {
		tree, err := l.idleTree(l.defaultTree)
		if err != nil {
			errs = append(errs, fmt.Errorf("the default tree of %s does not load:\n%w", l.action, err))
			continue
		}
		l.install(tree)
		s.watchers.TreeLoaded(l.action, tree.Tree)
	}
	return errors.Join(errs...)
}

// minActivationWait allows for discovery on a busy network, and for servers that
// a launch file starts together with the navigator.
const minActivationWait = 10 * time.Second

// awaitServers waits for the servers of the default trees.
func (s *stack) awaitServers(interrupted func() bool, done func(error)) {
	trees := make([]*bt.Tree, len(s.lanes))
	for i, l := range s.lanes {
		trees[i] = l.tree.Tree
	}
	wait := ServerWait{
		Loop: s.node.Loop(), Env: s.env, Trees: trees, Interrupted: interrupted,
		Timeout: max(s.params.serverWait, minActivationWait),
	}
	wait.Start(func(err error) {
		for _, l := range s.lanes {
			l.tree.connected = err == nil
		}
		done(err)
	})
}

func (s *stack) close() error {
	for _, l := range s.lanes {
		l.install(nil)
	}
	var errs []error
	for _, closer := range slices.Backward(s.closers) {
		errs = append(errs, closer.Close())
	}
	return errors.Join(append(errs, s.env.Reset())...)
}

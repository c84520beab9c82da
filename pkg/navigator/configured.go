package navigator

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/executor"
	"github.com/bt-navigator/bt_navigator/internal/served"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var errInactive = errors.New("the navigator is not active")

// configured is everything that configure makes and cleanup drops.
type configured struct {
	node       *ros.Node
	params     parameters
	env        *rosaction.Host
	health     *health
	executor   *executor.Executor
	robot      *robot
	navigators []*navigator
	watchers   Watchers
	closers    []io.Closer
	missions   *configured // nil if none is served
	only       string      // as in Config
}

func configure(config Config, params parameters, env *rosaction.Host, health *health) (*configured, error) {
	c := &configured{node: config.Node, params: params, env: env, health: health, only: config.Only}
	env.Configure(params.settings)
	if err := c.build(config); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func (c *configured) build(config Config) error {
	registry, err := config.registryWith(c.env.Env, c.params.extraNodes)
	if err != nil {
		return err
	}
	actions, err := c.servedActions(config)
	if err != nil {
		return err
	}
	library, err := c.open(config, registry, ofRole(actions, false))
	if err != nil {
		return err
	}
	if err := c.executor.OfferPause(c.node); err != nil {
		return err
	}
	if c.only != "" && len(ofRole(actions, true)) > 0 {
		return c.addMissions(config, actions) // the test of a mission plays the navigators itself
	}
	for _, params := range c.params.navigators {
		if err := c.addNavigator(params, library); err != nil {
			return fmt.Errorf("%s: %w", params.action, err)
		}
	}
	return c.addMissions(config, ofRole(actions, true))
}

// open makes the executor and its watchers, and offers users' actions of one role.
func (c *configured) open(config Config, registry *bt.Registry, actions []served.Action) (_ *library, err error) {
	host := Host{Loop: c.node.Loop(), Log: c.node.Logger(), Env: c.env.Env, Node: treeNode(c.node)}
	for _, action := range actions {
		host.Served, host.Missions = append(host.Served, action.Name), action.Mission
	}
	c.watchers, err = OpenWatchers(host, append([]WatcherFactory{TreeLog}, config.Watchers...))
	if err := c.keep(c.watchers, err); err != nil {
		return nil, err
	}
	if c.robot, err = newRobot(c.node, c.env.Env); err != nil {
		return nil, err
	}
	c.executor = executor.New(executor.Config{
		Loop: host.Loop, Log: host.Log, Host: c.env, Period: c.params.settings.LoopDuration, ServerWait: c.params.serverWait,
	})
	c.executor.Watch(c.watchers...)
	c.executor.Shut(errInactive)
	c.closers = append(c.closers, c.executor)
	library := newLibrary(c.node, registry, config.TreeFiles(c.node.Distro()), c.params, c.executor)
	library.main = config.MainTree
	return library, c.addAllServed(actions, library, config)
}

func (c *configured) addNavigator(params navigatorParameters, library *library) error {
	blackboard, err := newBlackboard(c.node.Distro(), params, c.params)
	if err != nil {
		return err
	}
	n := &navigator{navigatorParameters: params, blackboard: blackboard, library: library}
	c.navigators = append(c.navigators, n)
	if n.action == throughPoses {
		return c.keep(serve(c, n, throughPosesAction(c.node.Distro())))
	}
	if err := c.keep(serve(c, n, toPoseAction())); err != nil {
		return err
	}
	return c.keep(relayGoalPose(c.node))
}

func (c *configured) keep(endpoint io.Closer, err error) error {
	if err == nil {
		c.closers = append(c.closers, endpoint)
	}
	return err
}

func (c *configured) loadDefaultTrees() error {
	var errs []error
	if c.missions != nil {
		errs = append(errs, c.missions.loadDefaultTrees())
	}
	pinned := map[*library]bool{}
	for _, n := range c.navigators {
		if c.params.pinTrees && !pinned[n.library] {
			pinned[n.library] = true
			n.library.pinAnew()
		}
		if n.defaultTree == "" && n.goalKey == "" {
			continue // a served action whose goals name their trees
		}
		if c.only != "" && !sameName(c.node, c.only, n.action) {
			continue
		}
		tree, err := n.idleTree(n.want(n.defaultTree))
		if err != nil {
			errs = append(errs, fmt.Errorf("the default tree of %s does not load:\n%w", n.action, err))
			continue
		}
		hold(&n.tree, tree)
		c.watchers.TreeLoaded(n.action, tree.Tree.Tree)
	}
	return errors.Join(errs...)
}

// minActivationWait allows for discovery on a busy network, and for servers that
// a launch file starts together with the navigator.
const minActivationWait = 10 * time.Second

// awaitServers waits for the servers of the default trees.
func (c *configured) awaitServers(interrupted func() bool, done func(error)) {
	var trees []*executor.Tree
	for _, n := range c.navigators {
		if n.tree != nil {
			trees = append(trees, n.tree.Tree)
		}
	}
	c.executor.AwaitServers(trees, max(c.params.serverWait, minActivationWait), interrupted, func(err error) {
		if err != nil || c.missions == nil {
			done(err)
			return
		}
		c.missions.awaitServers(interrupted, done)
	})
}

func (c *configured) close() error {
	for _, n := range c.navigators {
		hold(&n.tree, nil)
	}
	var errs []error
	if c.missions != nil {
		errs = append(errs, c.missions.close())
	}
	for _, closer := range slices.Backward(c.closers) {
		errs = append(errs, closer.Close())
	}
	return errors.Join(append(errs, c.env.Reset())...)
}

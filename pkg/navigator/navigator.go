// Package navigator is Nav2's bt_navigator: a lifecycle node that serves
// navigate_to_pose and navigate_through_poses by running behavior trees.
//
// It starts no goroutine and reads no clock but its node's, so it runs the same
// on a real graph and on inproc in virtual time.
package navigator

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/ros/bond"
	"github.com/bt-navigator/bt_navigator/internal/ros/claim"
	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/internal/ros/typedesc"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Config describes a Navigator. Everything else comes from the node's parameters.
type Config struct {
	Node     *ros.Node
	NodeSets []rosaction.NodeSet
	// NodeFiles declare nodes, beside those of the parameter node_files.
	NodeFiles []string
	// Plugins are loaded beside those of the parameter plugin_lib_names.
	Plugins []string
	// LoadPlugins returns the node sets of all plugins, except Nav2's own libraries
	// in plugin_lib_names. If it is nil, any other entry there is an error.
	LoadPlugins func(names []string) ([]rosaction.NodeSet, error)
	// Getenv names the ROS install that has the types of node_files. If it is nil, none is read.
	Getenv func(name string) string
	// Files says where tree files are read. The zero value suits a ROS 2 install.
	Files    btxml.Options
	Watchers []WatcherFactory
	// Only, unless empty, is the action whose tree is under test. No other loads a default tree, and no feedback is sent.
	Only string
	// MainTree, unless empty, is the ID of the tree to run in each file, in place of main_tree_to_execute.
	MainTree string
	// OnAutostartFailed, unless nil, is told why autostart_node can never make the navigator active.
	OnAutostartFailed func(error)
	// OnlyTree, unless empty, is the default tree of Only, if that is a served action.
	OnlyTree string
}

var (
	errDeactivated  = errors.New("the navigator was deactivated")
	errShuttingDown = errors.New("the navigator is shutting down")
)

// A Navigator is the lifecycle node. Call its methods on the node's loop.
type Navigator struct {
	config     Config
	lifecycle  *lifecycle.Machine
	env        *rosaction.Host // outlives cleanup, as may a goal that is yet to be cancelled
	configured *configured     // from configure to cleanup
	bond       *bond.Bond      // while active
	advised    bool            // whether the advice on parameters was given
	claim      *claim.Claim    // held from configure to cleanup
	displaced  error           // why the claim was lost, until the next configure
	health     health
	autostart  bool
	starting   bool // while autostart is on its way to the active state
	stopping   bool
}

// New declares the parameters and offers the lifecycle services. With
// autostart_node it also configures and activates, once the loop runs.
func New(config Config) (*Navigator, error) {
	adoptHelperSections(config.Node)
	params, err := readParameters(config)
	if err != nil {
		return nil, err
	}
	if err := typedesc.Serve(config.Node); err != nil {
		return nil, err
	}
	n := &Navigator{config: config, env: rosaction.NewHost(rosaction.HostConfig{
		Distro:  config.Node.Distro(),
		Connect: func() (*ros.Node, error) { return treeNode(config.Node), nil },
	})}
	action, err := config.Node.ResolveName(toPose)
	if err != nil {
		return nil, err
	}
	if n.claim, err = claim.New(config.Node, action, n.yield); err != nil {
		return nil, err
	}
	n.lifecycle, err = lifecycle.New(config.Node, lifecycle.Callbacks{
		Configure:  n.noting("configure", n.claimAndConfigure),
		Activate:   n.noting("activate", n.activate),
		Deactivate: func(done func(error)) { n.deactivate(func() { done(nil) }) },
		Cleanup:    n.cleanup,
		Shutdown:   func(done func(error)) { done(n.env.Close()) },
		Error:      func(done func(error)) { n.deactivate(func() { n.cleanup(done) }) },
	})
	if err != nil {
		return nil, err
	}
	if params.reportPeriod > 0 {
		if err := n.reportEvery(params.reportPeriod); err != nil {
			return nil, err
		}
	}
	if params.autostart {
		n.scheduleAutostart()
	}
	return n, nil
}

// Lifecycle returns the state machine, for callers that stand in for a lifecycle manager.
func (n *Navigator) Lifecycle() *lifecycle.Machine { return n.lifecycle }

// Host returns what owns the goals that the trees send.
func (n *Navigator) Host() *rosaction.Host { return n.env }

// Stop prepares the process's exit: it aborts all goals, stops the robot and
// finalizes the lifecycle. Keep the loop running until done, then close the node.
func (n *Navigator) Stop(done func()) {
	n.stopping = true
	if n.configured != nil {
		n.configured.executor.Shut(errShuttingDown) // at once, even if a transition is under way
	}
	n.lifecycle.Stop(done)
}

func (n *Navigator) claimAndConfigure(done func(error)) {
	n.displaced = nil
	n.claim.Take(func(err error) {
		if err == nil {
			err = n.configure()
		}
		if err != nil {
			n.claim.Release()
		}
		done(err)
	})
}

func (n *Navigator) configure() error {
	params, err := readParameters(n.config)
	if err != nil {
		return err
	}
	if n.configured, err = configure(n.config, params, n.env, &n.health); err == nil && n.starting {
		n.configured.executor.Hold(errInactive) // a client that waits for the action sends its goal just now
	}
	return err
}

func (n *Navigator) activate(done func(error)) {
	err := n.configured.loadDefaultTrees()
	// Only now have the trees' nodes declared their own parameters.
	if !n.advised {
		n.advised = true
		advise(n.config.Node, n.configured.params)
	}
	if err != nil {
		done(err)
		return
	}
	n.configured.awaitServers(func() bool { return n.stopping || n.displaced != nil }, func(err error) {
		err = cmp.Or(n.displaced, err)
		if err == nil {
			err = n.startBond()
		}
		if err == nil {
			n.configured.executor.Open()
		}
		done(err)
	})
}

func (n *Navigator) startBond() (err error) {
	n.bond, err = bond.Start(n.config.Node, bond.Config{ID: n.config.Node.Name(), HeartbeatPeriod: n.configured.params.bondPeriod})
	if err != nil {
		return fmt.Errorf("start the bond: %w", err)
	}
	return nil
}

func (n *Navigator) deactivate(done func()) {
	if n.configured == nil {
		done()
		return
	}
	n.configured.executor.Shut(errDeactivated)
	n.configured.executor.WhenIdle(func() {
		if n.bond != nil {
			n.bond.Break()
			n.bond = nil
		}
		done()
	})
}

func (n *Navigator) cleanup(done func(error)) {
	state := n.configured
	if state == nil {
		n.claim.Release() // after a crash in configure
		done(nil)
		return
	}
	state.env.Drain(func() {
		n.configured = nil
		n.claim.Release()
		done(state.close())
	})
}

// Package groot lets Groot2 monitor a tree, by version 2 of the protocol of
// BehaviorTree.CPP's Groot2Publisher. It refuses breakpoints and substitutions.
package groot

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// Config describes a Publisher.
type Config struct {
	Host string
	// Port takes requests. The next port is bound too, since Groot2 subscribes there to breakpoints.
	Port int
	// Navigator says whose trees are published, as runner.Run names it.
	Navigator string
	Loop      *loop.Loop
}

// A Publisher is the runner.Watcher that answers Groot2.
type Publisher struct {
	config           Config
	requests, events *socket

	current   atomic.Pointer[publishedTree]
	unobserve func() // nil between the runs that it follows

	reading  sync.Mutex // one client at a time has the loop read blackboards
	nextRead time.Time
}

// Listen binds the ports, until Close.
func Listen(config Config) (p *Publisher, err error) {
	p = &Publisher{config: config}
	address := func(port int) string { return net.JoinHostPort(config.Host, strconv.Itoa(port)) }
	if p.requests, err = bind(address(config.Port), zmq4.Rep, p.answer); err != nil {
		return nil, fmt.Errorf("cannot serve Groot2: %w", err)
	}
	if p.events, err = bind(address(config.Port+1), zmq4.Pub, nil); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot serve Groot2, which also needs the port after %d: %w", config.Port, err), p.requests.close())
	}
	return p, nil
}

// Close frees the ports and drops the clients.
func (p *Publisher) Close() error { return errors.Join(p.requests.close(), p.events.close()) }

// TreeLoaded publishes a tree that has not run yet.
func (p *Publisher) TreeLoaded(navigator string, tree *bt.Tree) {
	if current := p.current.Load(); navigator == p.config.Navigator && (current == nil || current.tree != tree) {
		p.current.Store(newPublishedTree(tree))
	}
}

// RunStarted implements runner.Watcher.
func (p *Publisher) RunStarted(run runner.Run) {
	if run.Navigator != p.config.Navigator {
		return
	}
	p.TreeLoaded(run.Navigator, run.Tree)
	published := p.current.Load()
	p.unobserve = run.Tree.Observe(func(n *bt.Node, from, to bt.Status) {
		published.statuses.change(n.UID(), from, to, p.config.Loop)
	})
}

// Ticked implements runner.Watcher.
func (p *Publisher) Ticked() {}

// RunEnded implements runner.Watcher.
func (p *Publisher) RunEnded(runner.Outcome) {
	if p.unobserve != nil {
		p.unobserve()
		p.unobserve = nil
	}
}

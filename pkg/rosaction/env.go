package rosaction

import (
	"errors"
	"io"
	"reflect"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/served"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

// A NodeSet registers nodes: it is the Register function of a package of nodes.
// It may read env.Distro, but leaves the rest of env to the nodes, because
// trees are also listed and checked with no ROS graph.
type NodeSet func(r *bt.Registry, env *Env) error

// ErrOffline is what Env.Node returns when the Env has no way to join a graph.
var ErrOffline = errors.New("not connected to ROS")

// Env is what tree nodes share and what outlives them: the ROS node, the action
// clients with their goals, and whatever nodes keep through Shared.
type Env struct {
	config    HostConfig
	node      *ros.Node
	shared    map[sharedKey]any
	made      []sharedKey // oldest first
	interrupt func() bool
	abortRun  func(reason error)

	navigators *served.Navigators // nil unless the trees are missions
	drivers    []*driver

	owners     []*owner
	controller *owner // the last that was asked to follow a path, or else the first to answer
	ledger     Ledger
	notStopped error
	waiters    []*loop.Timer // look again when goalsChanged
	needs      map[*bt.Node]server
	watchers   []*func(GoalEvent)
	onTraffic  []*func(ros.Traffic)
	served     []served.Action
	missions   *Host // nil until it is asked for
	peer       *Env  // the missions' for the navigators', and the reverse

	guards      map[*bt.Node]guardedTopic
	undelivered int // calls of Deliver that have not ended
}

// Distro returns the distribution, which is zero if none was named.
func (e *Env) Distro() distro.Distro { return e.config.Distro }

// Settings returns the navigator's parameters.
func (e *Env) Settings() Settings { return e.config.Settings }

// Node returns the ROS node, joining the graph on first use.
func (e *Env) Node() (*ros.Node, error) {
	if e.node != nil {
		return e.node, nil
	}
	if e.config.Connect == nil {
		return nil, ErrOffline
	}
	node, err := e.config.Connect()
	if err != nil {
		return nil, err
	}
	e.node = node.Observed(e.announceTraffic)
	return e.node, nil
}

// Logger returns the program's log.
func (e *Env) Logger() *zap.Logger {
	if e.node == nil && e.config.Log != nil {
		return e.config.Log
	}
	if node, err := e.Node(); err == nil {
		return node.Logger()
	}
	return zap.NewNop()
}

// TF returns the transform listener, starting it on first use.
func (e *Env) TF() (*tf.Listener, error) { return Shared(e, "", tf.NewListener) }

func (e *Env) interrupted() bool { return e.interrupt != nil && e.interrupt() }

// maxTickWait bounds all the waits of one tick together, so that its guards are checked again within 100 ms.
const maxTickWait = 80 * time.Millisecond

// Await holds up the tick until done holds, timeout passes, the tick has taken 80 ms or the tree
// is to be halted, and reports whether done held. Messages are delivered meanwhile.
// It is only for a node whose RUNNING would make a reactive parent halt the robot.
func (e *Env) Await(timeout time.Duration, done func() bool) bool {
	e.wait(timeout, func() bool { return done() || e.interrupted() })
	return done()
}

func (e *Env) wait(timeout time.Duration, done func() bool) {
	if e.node != nil {
		e.node.Loop().Await(min(timeout, maxTickWait-e.node.Loop().TaskTime()), done)
	}
}

type sharedKey struct {
	kind reflect.Type
	name string
}

// Shared returns the Env's one T for key, creating it on first use. It outlives
// goals and trees, so it is the place for a subscription and what was heard on
// it. A T that is an io.Closer is closed with the Env, and one with a method
// GoalEnded() hears of the end of each navigation goal.
func Shared[T any](e *Env, key string, create func(*ros.Node) (T, error)) (value T, err error) {
	id := sharedKey{reflect.TypeFor[T](), key}
	if known, ok := e.shared[id]; ok {
		return known.(T), nil
	}
	node, err := e.Node()
	if err != nil {
		return value, err
	}
	if value, err = create(node); err != nil {
		return value, err
	}
	e.shared[id], e.made = value, append(e.made, id)
	return value, nil
}

// resolveName gives an endpoint's full name, so that two spellings of it share one client.
func (e *Env) resolveName(name string) (string, error) {
	node, err := e.Node()
	if err != nil {
		return "", err
	}
	return node.ResolveName(name)
}

// endpoints are closed together.
type endpoints []io.Closer

func (all endpoints) Close() error {
	var errs []error
	for _, c := range all {
		errs = append(errs, c.Close())
	}
	return errors.Join(errs...)
}

// keep takes what a constructor returned.
func (all *endpoints) keep(endpoint io.Closer, err error) error {
	if err == nil {
		*all = append(*all, endpoint)
	}
	return err
}

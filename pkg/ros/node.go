// Package ros is a ROS 2 node over any Transport: names and remapping, typed
// topics and services, parameters, the ROS clock and logging.
//
// A Node and its endpoints belong to one loop.Loop. Call them only there, or
// before it runs; their callbacks run there too. Only the logger is safe on any
// goroutine.
package ros

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// Config describes a Node. Name, Distro, Driver and Loop are required.
type Config struct {
	Name   string // unless Args renames it
	Distro distro.Distro
	Args   Args
	Driver Driver
	Loop   *loop.Loop
	Getenv func(name string) string // nil: os.Getenv
	Log    zapcore.Core             // nil: entries go only to /rosout
	Random io.Reader                // for UUIDs, and must not fail; nil: crypto/rand
	// Bare leaves out /rosout, /parameter_events and the parameter services.
	Bare bool
}

// A Node is one member of a ROS graph.
type Node struct {
	*member
	remaps  names.Rules
	observe func(Traffic) // may be nil
}

// member is what a Node shares with those that WithRemapsOf and Observed make of it.
type member struct {
	id         names.Node
	distro     distro.Distro
	loop       *loop.Loop
	random     io.Reader
	transport  Transport
	logger     *zap.Logger
	rosout     *rosout
	clock      *Clock
	parameters *Parameters
	closed     bool
}

// NewNode joins the graph. The caller closes the Node.
func NewNode(c Config) (*Node, error) {
	if c.Distro == 0 {
		return nil, errors.New("no ROS distribution is named, and a guess would misread messages: set ROS_DISTRO")
	}
	if c.Driver == nil || c.Loop == nil {
		return nil, errors.New("a ROS node needs a Driver and a Loop")
	}
	n := &Node{remaps: c.Args.Remaps, member: &member{
		id:     c.Args.Remaps.Rename(names.Node{Namespace: "/", Name: c.Name}),
		distro: c.Distro,
		loop:   c.Loop,
		random: cmp.Or(c.Random, rand.Reader),
		rosout: &rosout{loop: c.Loop},
	}}
	if err := n.id.Validate(); err != nil {
		return nil, err
	}
	n.logger = newLogger(n.id, c.Args.LogLevels, c.Loop, n.logSinks(c))
	n.clock = newClock(n)
	n.parameters = newParameters(n, c.Args.Overrides)
	if err := n.join(c); err != nil {
		return nil, err
	}
	if err := n.openStandardEndpoints(c); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

func (c Config) usesRosout() bool { return !c.Bare && !c.Args.NoRosoutLogs }

func (n *Node) logSinks(c Config) (sinks []zapcore.Core) {
	if c.Log != nil && !c.Args.NoStdoutLogs {
		sinks = append(sinks, c.Log)
	}
	if c.usesRosout() {
		sinks = append(sinks, textCore{write: n.rosout.enqueue})
	}
	return sinks
}

func (n *Node) join(c Config) (err error) {
	if c.Getenv == nil {
		c.Getenv = os.Getenv
	}
	n.transport, err = c.Driver.Open(Participant{
		Name:      n.id.Name,
		Namespace: n.id.Namespace,
		Enclave:   cmp.Or(c.Args.Enclave, "/"),
		Distro:    c.Distro,
		Loop:      c.Loop,
		Getenv:    c.Getenv,
		Warn:      func(message string) { n.logger.Warn(message) },
	})
	return err
}

func (n *Node) openStandardEndpoints(c Config) error {
	if c.usesRosout() {
		if err := n.rosout.open(n); err != nil {
			return err
		}
	}
	if !c.Bare {
		if err := n.parameters.serve(); err != nil {
			return err
		}
	}
	return n.clock.followParameter()
}

// Loop returns the loop that the node's callbacks run on.
func (n *Node) Loop() *loop.Loop { return n.loop }

// Distro returns the distribution whose message layouts the node uses.
func (n *Node) Distro() distro.Distro { return n.distro }

// Name returns the node's name after remapping, without its namespace.
func (n *Node) Name() string { return n.id.Name }

// Namespace returns the node's absolute namespace: "/" or "/robot".
func (n *Node) Namespace() string { return n.id.Namespace }

// FullName returns the node's name with its namespace: "/robot/bt_navigator".
func (n *Node) FullName() string { return n.id.String() }

// Logger returns the logger that obeys --log-level and feeds /rosout.
func (n *Node) Logger() *zap.Logger { return n.logger }

// Clock returns the node's ROS clock.
func (n *Node) Clock() *Clock { return n.clock }

// Parameters returns the node's parameters.
func (n *Node) Parameters() *Parameters { return n.parameters }

// ResolveName expands and remaps the name of a topic or an action. Endpoints
// resolve their own names, so pass them the original.
func (n *Node) ResolveName(name string) (string, error) {
	return n.remaps.Resolve(n.id, names.Topic, name)
}

// WithRemapsOf returns the same node, except that its new endpoints also follow the remappings addressed to some
// other nodes, ahead of those addressed to n. It is for a node that does the work of several.
func (n *Node) WithRemapsOf(others ...string) *Node {
	return &Node{member: n.member, remaps: append(n.remaps.For(others...), n.remaps...), observe: n.observe}
}

// RemappedApart returns the names that some other nodes, in n's place, would not all resolve alike.
func (n *Node) RemappedApart(others ...string) []string { return n.remaps.Disputed(n.id, others...) }

// NewUUID returns a random (version 4) UUID.
func (n *Node) NewUUID() (id [16]byte) {
	if _, err := io.ReadFull(n.random, id[:]); err != nil {
		panic(fmt.Errorf("ros: Config.Random failed: %w", err))
	}
	id[6] = id[6]&0x0f | 0x40
	id[8] = id[8]&0x3f | 0x80
	return id
}

// Close sends the last log entries and leaves the graph, which closes every endpoint.
func (n *Node) Close() error {
	if n.closed {
		return nil
	}
	n.rosout.close()
	n.closed = true
	return n.transport.Close()
}

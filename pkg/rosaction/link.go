package rosaction

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// The ports that say where a node's server is.
const (
	serverNamePort  = "server_name"
	serviceNamePort = "service_name"
)

// A link is a tree node's way to its server: the name and timeout ports, and the client they lead to.
type link[C server] struct {
	env         *Env
	node        *bt.Node
	namePort    string // empty if the name is fixed
	defaultName string
	dial        func(name string) (C, error)

	nameInput    bt.In[string]
	timeoutInput bt.In[any]

	name    string // that client was dialled with
	client  C
	timeout time.Duration
}

func linkPorts(namePort, defaultName string) []bt.PortInfo {
	ports := []bt.PortInfo{timeoutPortInfo()}
	if namePort == "" {
		return ports
	}
	help := "name of the server"
	if defaultName != "" {
		help += "; " + defaultName + " if not set"
	}
	return append([]bt.PortInfo{bt.InputPort[string](namePort, help)}, ports...)
}

// init dials at load, so that discovery is over by the first tick. What comes
// from the blackboard may not be there yet, and is left to refresh.
func (l *link[C]) init() (err error) {
	if l.timeoutInput, err = bt.InputOf[any](l.node, timeoutPort); err != nil {
		return err
	}
	name := l.defaultName
	if l.namePort != "" {
		if l.nameInput, err = bt.InputOf[string](l.node, l.namePort); err != nil {
			return err
		}
		if name, err = l.readName(); errors.Is(err, bt.ErrUnset) {
			_, err = l.env.Node()
			return err
		} else if err != nil {
			return err
		}
	}
	return l.connect(name)
}

// refresh reads the ports again, before each goal or request.
func (l *link[C]) refresh() (err error) {
	if l.timeout, err = readTimeout(l.timeoutInput, l.env.Settings().ServerTimeout); err != nil {
		return fmt.Errorf("port %s: %w", timeoutPort, err)
	}
	if l.namePort == "" {
		return nil
	}
	name, err := l.readName()
	if err != nil {
		return err
	}
	return l.connect(name)
}

// readName does not fall back to the default server when a key has no value: the tree meant another one.
func (l *link[C]) readName() (string, error) {
	if !l.nameInput.Connected() {
		return l.defaultName, nil
	}
	name, err := l.nameInput.Get()
	return cmp.Or(name, l.defaultName), err
}

func (l *link[C]) connect(name string) error {
	if name == "" {
		return fmt.Errorf("port %s must name a server", l.namePort)
	}
	if name == l.name {
		return nil
	}
	client, err := l.dial(name)
	if err != nil {
		return err
	}
	l.name, l.client, l.env.needs[l.node] = name, client, client
	return nil
}

func (l *link[C]) close() { delete(l.env.needs, l.node) }

// ifAvailable adds the option that refuses a node whose interface the distribution lacks.
func ifAvailable(env *Env, typ rosidl.Info, options []bt.Option) []bt.Option {
	if d := env.Distro(); d != 0 && !typ.Distros.Has(d) {
		return append(slices.Clone(options), bt.Unavailable(fmt.Sprintf("%v has no %s", d, typ.Name)))
	}
	return options
}

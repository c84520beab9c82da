package rosaction

import (
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/endpoint"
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

	server       endpoint.Port[C]
	timeoutInput bt.In[any]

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

func (l *link[C]) init() (err error) {
	l.server = endpoint.Port[C]{Default: l.defaultName, Open: l.connect}
	if l.timeoutInput, err = bt.InputOf[any](l.node, timeoutPort); err == nil && l.namePort != "" {
		l.server.Name, err = bt.InputOf[string](l.node, l.namePort)
	}
	if err != nil {
		return err
	}
	if _, err = l.env.Node(); err != nil {
		return err
	}
	return l.server.Init()
}

// refresh reads the ports again, before each goal or request.
func (l *link[C]) refresh() (err error) {
	if l.timeout, err = readTimeout(l.timeoutInput, l.env.Settings().ServerTimeout); err != nil {
		return fmt.Errorf("port %s: %w", timeoutPort, err)
	}
	_, err = l.server.Get()
	return err
}

func (l *link[C]) connect(name string) (client C, err error) {
	if name == "" {
		return client, fmt.Errorf("port %s must name a server", l.namePort)
	}
	if client, err = l.dial(name); err == nil {
		l.client, l.env.needs[l.node] = client, client
	}
	return client, err
}

func (l *link[C]) close() { delete(l.env.needs, l.node) }

// ifAvailable adds the option that refuses a node whose interface the distribution lacks.
func ifAvailable(env *Env, typ rosidl.Info, options []bt.Option) []bt.Option {
	if d := env.Distro(); d != 0 && !typ.Distros.Has(d) {
		return append(slices.Clone(options), bt.Unavailable(fmt.Sprintf("%v has no %s", d, typ.Name)))
	}
	return options
}

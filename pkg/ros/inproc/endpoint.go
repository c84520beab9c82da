package inproc

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/mismatch"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// Role says which end of a topic or service an Endpoint is.
type Role uint8

// The roles of an endpoint.
const (
	Publisher Role = iota
	Subscription
	Client
	Server
)

func (r Role) String() string { return [...]string{"publisher", "subscription", "client", "server"}[r] }

// An Endpoint is one end of a topic or service.
type Endpoint struct {
	Role Role
	Name string // of the topic or service
	Node string // full name
}

// An endpoint holds what all roles share: discovery and closing.
type endpoint struct {
	Endpoint
	transport *transport
	typeName  string
	qos       ros.QoS
	links     []*link
	closed    bool

	onMatch   func(*link) // publisher: both ends have now found each other
	onChange  func()      // client: a server came or went
	onMessage func(payload []byte)
	onRequest func(request []byte, reply func([]byte) error)
	calls     map[uint64]func(response []byte)
}

// A link joins a source (publisher or client) to its sink (subscription or server).
type link struct {
	source, sink           *endpoint
	sourceKnows, sinkKnows bool
}

func paired(source, sink *endpoint) bool {
	roles := source.Role == Publisher && sink.Role == Subscription || source.Role == Client && sink.Role == Server
	return roles && source.Name == sink.Name && source.typeName == sink.typeName
}

// announce links a new endpoint to every compatible one.
func (g *Graph) announce(e *endpoint) {
	for _, t := range g.nodes {
		for _, peer := range t.endpoints {
			switch {
			case paired(e, peer):
				g.match(e, peer)
			case paired(peer, e):
				g.match(peer, e)
			}
		}
	}
}

func (g *Graph) match(source, sink *endpoint) {
	var policy mismatch.Policy
	switch {
	case source.qos.BestEffort && !sink.qos.BestEffort:
		policy = mismatch.Reliability
	case sink.qos.TransientLocal && !source.qos.TransientLocal:
		policy = mismatch.Durability
	default:
		g.connect(source, sink)
		return
	}
	g.loop.Post(func() {
		if source.closed || sink.closed {
			return
		}
		source.transport.warn(mismatch.Subscriber(source.Name, policy))
		if !sink.qos.Quiet {
			sink.transport.warn(mismatch.Publisher(sink.Name, policy))
		}
	})
}

func (g *Graph) connect(source, sink *endpoint) {
	l := &link{source: source, sink: sink}
	source.links, sink.links = append(source.links, l), append(sink.links, l)
	g.discover(l, sink, source, &l.sinkKnows)
	g.discover(l, source, sink, &l.sourceKnows)
}

func (g *Graph) discover(l *link, observer, found *endpoint, knows *bool) {
	learn := func() {
		if observer.closed || found.closed {
			return
		}
		*knows = true
		observer.peersChanged()
		if l.sourceKnows && l.sinkKnows && l.source.onMatch != nil {
			l.source.onMatch(l)
		}
	}
	if g.Discovery == nil {
		learn()
		return
	}
	g.after(g.Discovery(observer.Endpoint, found.Endpoint), learn)
}

func (e *endpoint) peersChanged() {
	if e.onChange == nil {
		return
	}
	e.transport.graph.loop.Post(func() {
		if !e.closed {
			e.onChange()
		}
	})
}

// knowsSink reports whether a publisher or client has found anyone to send to.
func (e *endpoint) knowsSink() bool {
	return slices.ContainsFunc(e.links, func(l *link) bool { return l.sourceKnows })
}

// usable refuses a closed endpoint. That of a killed node is only mute: its process would never know.
func (e *endpoint) usable() error {
	if e.closed && !e.transport.killed {
		return ros.ErrClosed
	}
	return nil
}

// Close implements io.Closer.
func (e *endpoint) Close() error {
	e.leave(0)
	return nil
}

// leave closes the endpoint, which its peers notice after the given time.
func (e *endpoint) leave(noticed time.Duration) {
	if e.closed {
		return
	}
	t := e.transport
	t.endpoints = without(t.endpoints, e)
	for _, l := range e.links {
		t.graph.after(noticed, l.sever)
	}
	e.closed, e.links = true, nil
	clear(e.calls)
}

func (l *link) sever() {
	l.source.links, l.sink.links = without(l.source.links, l), without(l.sink.links, l)
	if l.sourceKnows {
		l.source.peersChanged()
	}
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}

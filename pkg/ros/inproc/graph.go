// Package inproc is a ROS graph inside one process, for tests and simulations.
//
// Every node shares one loop and no goroutine is started, so on a virtual loop
// a run is the same every time. By default nothing is late or lost; the fields
// of Graph and its Kill method inject the faults of a real network.
package inproc

import (
	"errors"
	"path"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// DefaultLease is the Lease of a new Graph.
const DefaultLease = 10 * time.Second

// A Graph is a ros.Driver whose nodes see only each other. Its fields may be
// changed at any time, from the loop.
type Graph struct {
	// Intercept decides the fate of each packet as it is sent, once per
	// receiver. It returns a delay for each copy to deliver: none drops the
	// packet, two duplicate it, and unequal delays reorder packets.
	// If it is nil, every packet arrives once, in order, with no delay.
	Intercept func(Packet) []time.Duration

	// Discovery says how long observer takes to find a matching endpoint.
	// It is asked once for each direction. While only the sender has found the
	// other, a client is Ready, yet its requests are lost without a trace, as
	// are volatile messages. If it is nil, endpoints match as they are created.
	Discovery func(observer, found Endpoint) time.Duration

	// Lease is how long the endpoints of a killed node still seem to be there.
	Lease time.Duration

	loop  *loop.Loop
	nodes []*transport
}

// NewGraph returns an empty graph on l.
func NewGraph(l *loop.Loop) *Graph { return &Graph{loop: l, Lease: DefaultLease} }

// String implements ros.Driver.
func (g *Graph) String() string { return "inproc" }

// Open implements ros.Driver. The participant must be on the graph's loop.
func (g *Graph) Open(p ros.Participant) (ros.Transport, error) {
	if p.Loop != g.loop {
		return nil, errors.New("inproc: a node must run on its graph's loop")
	}
	t := &transport{graph: g, warn: p.Warn, name: path.Join("/", p.Namespace, p.Name)}
	g.nodes = append(g.nodes, t)
	return t, nil
}

// Kill ends the nodes with the given full name, such as "/robot/planner", as
// SIGKILL would, and reports whether there was one. What they have sent still
// arrives. They send and receive nothing more, and peers notice after Lease.
func (g *Graph) Kill(node string) (found bool) {
	for _, t := range slices.Clone(g.nodes) {
		if t.name == node {
			t.killed, found = true, true
			t.leave(g.Lease)
		}
	}
	return found
}

// Endpoints lists the open endpoints of every live node, for leak tests.
func (g *Graph) Endpoints() []Endpoint {
	var open []Endpoint
	for _, t := range g.nodes {
		for _, e := range t.endpoints {
			open = append(open, e.Endpoint)
		}
	}
	return open
}

// PendingCalls counts the requests that are neither answered nor forgotten, for leak tests.
func (g *Graph) PendingCalls() (count int) {
	for _, t := range g.nodes {
		for _, e := range t.endpoints {
			count += len(e.calls)
		}
	}
	return count
}

// after runs f on the loop, never before the caller has returned to it.
func (g *Graph) after(delay time.Duration, f func()) {
	if delay <= 0 {
		g.loop.Post(f)
	} else {
		g.loop.After(delay, f)
	}
}

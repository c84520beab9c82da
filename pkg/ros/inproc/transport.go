package inproc

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// A transport is one node of a Graph.
type transport struct {
	graph     *Graph
	name      string
	warn      func(message string)
	endpoints []*endpoint
	closed    bool
	killed    bool
}

// add gives e to the node, and lets the graph discover it.
func (t *transport) add(e *endpoint) error {
	e.transport, e.Node = t, t.name
	if t.closed {
		e.closed = true
		return e.usable()
	}
	t.graph.announce(e)
	t.endpoints = append(t.endpoints, e)
	return nil
}

func (t *transport) Close() error {
	t.leave(0)
	return nil
}

func (t *transport) leave(noticed time.Duration) {
	for _, e := range slices.Clone(t.endpoints) {
		e.leave(noticed)
	}
	t.closed = true
	t.graph.nodes = without(t.graph.nodes, t)
}

var _ ros.Transport = (*transport)(nil)

package inproc

import (
	"bytes"
	"io"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func serviceEndpoint(role Role, service ros.Service) endpoint {
	return endpoint{Endpoint: Endpoint{Role: role, Name: service.Name}, typeName: service.Type}
}

func (t *transport) Serve(service ros.Service, onRequest func([]byte, func([]byte) error)) (io.Closer, error) {
	server := serviceEndpoint(Server, service)
	server.onRequest = onRequest
	if err := t.add(&server); err != nil {
		return nil, err
	}
	return &server, nil
}

type client struct {
	endpoint
	sequence uint64
	latest   []byte // request; a guard asks the same on every tick, and nothing changes a payload
}

func (t *transport) Dial(service ros.Service, onServersChanged func()) (ros.RawClient, error) {
	c := &client{endpoint: serviceEndpoint(Client, service)}
	c.onChange, c.calls = onServersChanged, map[uint64]func([]byte){}
	if err := t.add(&c.endpoint); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *client) Ready() bool { return c.knowsSink() }

func (c *client) Call(request []byte, onResponse func([]byte)) (func(), error) {
	if err := c.usable(); err != nil {
		return nil, err
	}
	c.sequence++
	id := c.sequence
	c.calls[id] = onResponse
	if !bytes.Equal(request, c.latest) {
		c.latest = bytes.Clone(request)
	}
	request = c.latest
	for _, l := range c.links {
		if server := l.sink; l.sourceKnows && l.sinkKnows && !server.closed {
			c.transport.graph.send(Request, &c.endpoint, server, request, func() {
				server.onRequest(request, func(response []byte) error { return c.replyFrom(server, id, response) })
			})
		}
	}
	return func() { delete(c.calls, id) }, nil
}

func (c *client) replyFrom(server *endpoint, id uint64, response []byte) error {
	if server.closed {
		return server.usable()
	}
	response = bytes.Clone(response)
	c.transport.graph.send(Reply, server, &c.endpoint, response, func() {
		if onResponse, waiting := c.calls[id]; waiting {
			delete(c.calls, id)
			onResponse(response)
		}
	})
	return nil
}

package ros

import (
	"io"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// serviceEnd is what a client and a server have in common.
type serviceEnd[Req, Resp any] struct {
	endpoint
	service   Service
	requests  *codec[Req]
	responses *codec[Resp]
}

func newServiceEnd[Req, Resp any](node *Node, typ rosidl.Service[Req, Resp], name string) (serviceEnd[Req, Resp], error) {
	e, err := node.newEndpoint(names.Service, name, typ.Info)
	s := serviceEnd[Req, Resp]{endpoint: e, requests: newCodec(node, typ.Request), responses: newCodec(node, typ.Response)}
	s.service = Service{Name: e.name, Type: typ.Name, Request: s.requests.wireType(), Response: s.responses.wireType()}
	return s, err
}

// A Client calls one service, until it or its node is closed.
type Client[Req, Resp any] struct {
	serviceEnd[Req, Resp]
	raw RawClient
}

// NewClient creates a client without waiting for a server. onServersChanged,
// unless nil, runs whenever a server of that name comes or goes.
func NewClient[Req, Resp any](node *Node, typ rosidl.Service[Req, Resp], name string, onServersChanged func()) (*Client[Req, Resp], error) {
	end, err := newServiceEnd(node, typ, name)
	if err != nil {
		return nil, err
	}
	if onServersChanged == nil {
		onServersChanged = func() {}
	}
	c := &Client[Req, Resp]{serviceEnd: end}
	if c.raw, err = node.transport.Dial(c.service, onServersChanged); err != nil {
		return nil, c.wrap(err)
	}
	c.closer = c.raw
	return c, nil
}

// Call sends a request. onResponse runs at most once, and not after forget, with
// a response that it may keep or the reason why that did not decode.
// A request can be lost without a trace, so callers time out and forget it.
func (c *Client[Req, Resp]) Call(request *Req, onResponse func(*Resp, error)) (forget func(), err error) {
	if !c.isOpen() {
		return nil, c.wrap(ErrClosed)
	}
	payload, err := c.requests.encode(request)
	if err != nil {
		return nil, c.wrap(err)
	}
	forget, err = c.raw.Call(payload, func(payload []byte) {
		response := new(Resp)
		if err := c.responses.decode(payload, response); err != nil {
			onResponse(nil, c.wrap(err))
			return
		}
		c.report(Answered, response)
		onResponse(response, nil)
	})
	if err == nil {
		c.report(Called, request)
	}
	return forget, c.wrap(err)
}

// Ready reports whether a server is known. That server may not know us yet.
func (c *Client[Req, Resp]) Ready() bool { return c.isOpen() && c.raw.Ready() }

type server[Req, Resp any] struct {
	serviceEnd[Req, Resp]
	handle          func(request *Req, reply func(*Resp))
	corrupt, unsent Throttle
}

// Serve passes each request to handle, which may keep it and reply later; only
// its first reply is sent. A request that does not decode is logged and dropped.
func Serve[Req, Resp any](node *Node, typ rosidl.Service[Req, Resp], name string, handle func(request *Req, reply func(*Resp))) (io.Closer, error) {
	end, err := newServiceEnd(node, typ, name)
	if err != nil {
		return nil, err
	}
	s := &server[Req, Resp]{serviceEnd: end, handle: handle}
	if s.closer, err = node.transport.Serve(s.service, s.onRequest); err != nil {
		return nil, s.wrap(err)
	}
	return s, nil
}

// Answer is Serve for a service that replies at once and lasts as long as its node.
func Answer[Req, Resp any](node *Node, typ rosidl.Service[Req, Resp], name string, answer func(*Req) Resp) error {
	_, err := Serve(node, typ, name, func(request *Req, reply func(*Resp)) {
		response := answer(request)
		reply(&response)
	})
	return err
}

func (s *server[Req, Resp]) onRequest(payload []byte, send func([]byte) error) {
	request := new(Req)
	if err := s.requests.decode(payload, request); err != nil {
		s.corrupt.Warn(s.node, "Dropped a request to "+s.name, err)
		return
	}
	replied := false
	s.handle(request, func(response *Resp) {
		if replied || !s.isOpen() {
			return
		}
		replied = true
		payload, err := s.responses.encode(response)
		if err == nil {
			err = send(payload)
		}
		if err != nil {
			s.unsent.Warn(s.node, "Could not reply on "+s.name, err)
		}
	})
}

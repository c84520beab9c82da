//go:build cgo

package fastdds

import (
	"math/rand/v2"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
)

type client struct {
	endpoint
	onServersChanged func()
	ready            bool
	calls            map[int64]func(response []byte)
	last             cycloneHeader
}

func (t *transport) Dial(service ros.Service, onServersChanged func()) (ros.RawClient, error) {
	c := &client{onServersChanged: onServersChanged, calls: map[int64]func([]byte){}, last: cycloneHeader{client: rand.Uint64()}}
	c.onSample, c.onPeer = c.takeReply, c.countServers
	requests, replies := t.describeService(service, clientKey)
	if err := t.open(&c.endpoint, service.Name, replies, requests); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *client) Ready() bool { return c.ready && !c.closed }

func (c *client) countServers(changed dds.GUID) {
	c.transport.warnIfForeign(changed.Prefix(), c.name)
	wasReady := c.ready
	c.ready = false
	for peer := range c.peers {
		readers, writers := c.matchedIn(peer.Prefix())
		c.ready = c.ready || readers > 0 && writers > 0 && !c.transport.isForeign(peer.Prefix())
	}
	if (wasReady || c.ready) && c.onServersChanged != nil {
		c.onServersChanged()
	}
}

func (c *client) Call(request []byte, onResponse func([]byte)) (forget func(), err error) {
	if !c.closed && !c.ready && c.hasForeignServer() {
		return func() {}, nil // lost, rather than misread as some other request
	}
	var sequence int64
	if c.transport.dialect == cycloneDialect {
		c.last.sequence++
		sequence = c.last.sequence
		_, err = c.write(c.last.wrap(request), nil)
	} else {
		sequence, err = c.write(request, &dds.Identity{GUID: c.reader.GUID})
	}
	if err != nil {
		return nil, err
	}
	c.calls[sequence] = onResponse
	return func() { delete(c.calls, sequence) }, nil
}

func (c *client) hasForeignServer() bool {
	for peer := range c.peers {
		if c.transport.isForeign(peer.Prefix()) {
			return true
		}
	}
	return false
}

// takeReply sees the replies to every client of the service.
func (c *client) takeReply(event *dds.Event, response []byte) {
	sequence, ours := event.Related.Sequence, event.Related.GUID == c.reader.GUID || event.Related.GUID == c.writer.GUID
	if c.transport.dialect == cycloneDialect {
		var header cycloneHeader
		header, response, ours = unwrapCyclone(response)
		sequence, ours = header.sequence, ours && header.client == c.last.client
	}
	if onResponse, waiting := c.calls[sequence]; ours && waiting {
		delete(c.calls, sequence)
		onResponse(response)
	}
}

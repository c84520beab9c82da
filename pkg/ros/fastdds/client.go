//go:build cgo

package fastdds

import (
	"math/rand/v2"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// cycloneHeadStart is the time that a Cyclone DDS server gets to discover a client. It skips
// the requests that Fast DDS wrote before then, and nothing tells us when that is.
const cycloneHeadStart = 250 * time.Millisecond

type client struct {
	endpoint
	onServersChanged func()
	ready            bool
	headStart        *loop.Timer // armed while a server that has matched is not yet ready
	calls            map[int64]func(response []byte)
	last             cycloneHeader
}

func (t *transport) Dial(service ros.Service, onServersChanged func()) (ros.RawClient, error) {
	c := &client{onServersChanged: onServersChanged, calls: map[int64]func([]byte){}, last: cycloneHeader{client: rand.Uint64()}}
	c.headStart = t.node.Loop.NewTimer(func() { c.setReady(true) })
	c.onSample, c.onPeer, c.onShut = c.takeReply, c.countServers, c.headStart.Stop
	requests, replies := t.describeService(service, clientKey)
	if err := t.open(&c.endpoint, service.Name, replies, requests); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *client) Ready() bool { return c.ready && !c.closed }

func (c *client) countServers(changed dds.GUID) {
	c.transport.warnIfForeign(changed.Prefix(), c.name)
	matched := false
	for peer := range c.peers {
		readers, writers := c.matchedIn(peer.Prefix())
		matched = matched || readers > 0 && writers > 0 && !c.transport.isForeign(peer.Prefix())
	}
	if matched && !c.ready && c.transport.dialect == cycloneDialect {
		c.headStart.Reset(cycloneHeadStart)
		return
	}
	c.headStart.Stop()
	c.setReady(matched)
}

func (c *client) setReady(ready bool) {
	wasReady := c.ready
	c.ready = ready
	if (wasReady || c.ready) && c.onServersChanged != nil {
		c.onServersChanged()
	}
}

func (c *client) Call(request []byte, onResponse func([]byte)) (forget func(), err error) {
	if !c.closed && !c.ready && !c.headStart.Armed() && c.hasForeignServer() {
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

package rclgo

import (
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo/internal/rcl"
)

type client struct {
	endpoint
	rcl              rcl.Client
	calls            map[int64]func(response []byte)
	onServersChanged func()
	ready            bool
	servers          []string
}

func (t *transport) Dial(service ros.Service, onServersChanged func()) (ros.RawClient, error) {
	c := &client{calls: map[int64]func([]byte){}, onServersChanged: onServersChanged}
	c.take = c.takeReply
	err := t.open(&c.endpoint, service.Name, 1, func() (io.Closer, error) {
		serviceType, err := rcl.LoadService(service.Type)
		if err != nil {
			return nil, err
		}
		entity, err := t.node.NewClient(service.Name, serviceType, &rclgo.ClientOptions{Qos: profileOf(ros.QoS{Depth: backlog})})
		if err != nil {
			return nil, err
		}
		c.rcl, err = rcl.WrapClient(entity, serviceType, c.counter)
		return wrapped(entity, err)
	})
	if err != nil {
		return nil, err
	}
	t.servers.add(c)
	return c, nil
}

func (c *client) Ready() bool { return c.ready && !c.closed }

func (c *client) Call(request []byte, onResponse func([]byte)) (forget func(), err error) {
	var sequence int64
	err = c.send(func() (err error) {
		sequence, err = c.rcl.Send(request)
		return err
	})
	if err != nil {
		return nil, err
	}
	c.calls[sequence] = onResponse
	return func() { delete(c.calls, sequence) }, nil
}

func (c *client) takeReply(buffer *rcl.Buffer) error {
	var id rcl.RequestID
	if err := c.rcl.Take(&id, buffer); err != nil {
		return err
	}
	if onResponse, waiting := c.calls[id.Sequence()]; waiting {
		delete(c.calls, id.Sequence())
		onResponse(buffer.Bytes())
	}
	return nil
}

func (c *client) lookForServers() {
	servers := c.rcl.Servers(c.name)
	// rmw_fastrtps denies that there is any server while a second one is half discovered.
	stayed := c.ready && slices.ContainsFunc(servers, func(id string) bool { return slices.Contains(c.servers, id) })
	ready := stayed || c.rcl.Available()
	changed := ready != c.ready || ready && !slices.Equal(servers, c.servers)
	c.ready, c.servers = ready, servers
	if changed && c.onServersChanged != nil {
		c.onServersChanged()
	}
}

// Endpoints match a little after the graph has changed, and nothing announces that.
// So each change is followed by looks at growing intervals, between these two.
const (
	firstLook = 2 * time.Millisecond
	lastLook  = 3 * time.Second
)

// A serverWatch keeps clients up to date with the graph.
type serverWatch struct {
	transport *transport
	clients   []*client
	timer     *loop.Timer
	interval  time.Duration
	posted    atomic.Bool
	stop      func()
}

func watchServers(t *transport) (*serverWatch, error) {
	w, l := &serverWatch{transport: t}, t.participant.Loop
	w.timer = l.NewTimer(w.look)
	var err error
	w.stop, err = rcl.WatchGraph(t.node, func() {
		if !w.posted.Swap(true) {
			l.Post(w.graphChanged)
		}
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (w *serverWatch) add(c *client) {
	w.clients = append(w.clients, c)
	w.interval = firstLook
	w.timer.Reset(0)
}

func (w *serverWatch) graphChanged() {
	w.posted.Store(false)
	if imminent := w.timer.Armed() && w.interval == firstLook; !imminent && !w.transport.closed {
		w.interval = firstLook
		w.timer.Reset(firstLook)
	}
}

func (w *serverWatch) look() {
	if w.interval *= 4; w.interval <= lastLook {
		w.timer.Reset(w.interval)
	}
	w.transport.deliver() // a server's last reply comes before the news that it has left
	w.clients = slices.DeleteFunc(w.clients, func(c *client) bool { return c.closed })
	for _, c := range slices.Clone(w.clients) {
		if !c.closed {
			c.lookForServers()
		}
	}
}

func (w *serverWatch) close() {
	w.stop()
	w.timer.Stop()
}

package declared

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/endpoint"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	ifEmptyPort = "if_empty"
	droppedPort = "dropped"

	defaultQueueDepth = 100
	maxQueueDepth     = 10_000
	burstDepth        = 1000
)

func readQueue(e *entry) registration {
	t, ok := e.readTopic("reliable")
	if !ok {
		return nil
	}
	t.qos.Depth = e.readDepth()
	mappings := e.readMappings("outputs", t.typ.New().Type(), bt.Output)
	own, _ := bt.PortsOf[*taker]() // its tags are fixed
	e.ports = append(e.ports, own...)
	manifest := bt.Manifest{ID: e.id, Kind: bt.KindDecorator, Help: e.help("Runs its child for the next " + t.typ.Name + "."), Ports: e.ports}
	return func(r *bt.Registry, env *rosaction.Env) error {
		return r.RegisterManifest(manifest, func(n *bt.Node) (bt.Behavior, error) {
			ports, portsErr := bindOutputs(n, mappings)
			topic, topicErr := topicPortOf(n, env, t, t.openQueue)
			k := &taker{node: n, topic: topic, wait: t.wait, ports: ports}
			return bt.Composite(k), errors.Join(portsErr, topicErr, n.Bind(k))
		}, e.options()...)
	}
}

func (e *entry) readDepth() int {
	node := e.values["depth"]
	if node == nil {
		return defaultQueueDepth
	}
	text, ok := e.Text(node, "a number of messages")
	depth, err := strconv.Atoi(text)
	if ok && (err != nil || depth < 1 || depth > maxQueueDepth) {
		e.Errorf(node, "depth is a whole number from 1 to %d, not %q", maxQueueDepth, text)
	}
	return depth
}

// A queue keeps the messages of a topic until a tree has dealt with them. When it is full it
// drops the newest, so that those which it has accepted are all done, and in order.
type queue struct {
	*ros.Subscription
	opened   opening
	messages []*dynamic.Value // that wait, oldest first
	heard    bool
	dropped  int
	overflow ros.Throttle
	empty    error // the reason to fail with, made once
}

func (t topic) openQueue(node *ros.Node, name string) (_ *queue, err error) {
	q := &queue{opened: opening{node, node.Loop().Now()}}
	// The middleware holds more than the queue, since it would drop the oldest of a burst without a word.
	qos := t.qos
	qos.Depth += burstDepth
	q.Subscription, err = ros.Subscribe(node, t.typ, name, qos, func(message *dynamic.Value) {
		if q.heard = true; len(q.messages) < t.qos.Depth {
			q.messages = append(q.messages, message)
			return
		}
		q.dropped++
		q.overflow.Warn(node, "Dropped a message on "+q.Name(), fmt.Errorf("the queue is full at %d, and has dropped %d in all", t.qos.Depth, q.dropped))
	})
	if err != nil {
		return nil, err
	}
	q.empty = fmt.Errorf("no message is waiting on %s", q.Name())
	return q, nil
}

func (q *queue) Close() error {
	if len(q.messages) > 0 {
		q.opened.node.Logger().Warn(fmt.Sprintf("The queue of %s is closed with messages that were not dealt with: %d", q.Name(), len(q.messages)))
	}
	return q.Subscription.Close()
}

// A taker is the decorator of a queue.
//
//   - It writes the oldest message to its outputs, runs its child, and has the child's result.
//   - Only that result uses the message up. A halt puts it back at the front, so no job is lost to a low battery or a cancel.
//   - For a new message the nodes below forget their place. For one that was put back, they go on.
type taker struct {
	IfEmpty bt.In[bt.Status] `port:"if_empty" default:"RUNNING" help:"result while no message is waiting"`
	Dropped bt.Out[int]      `port:"dropped" help:"how many messages the full queue has dropped so far"`

	node  *bt.Node
	topic *endpoint.Port[*queue]
	wait  time.Duration
	ports outputs

	from    *queue         // nil unless it holds a message
	message *dynamic.Value // that it holds, or has put back
	empty   *queue         // that its last tick found so, or nil
}

func (k *taker) Tick() (bt.Status, error) {
	if k.empty = nil; k.from == nil {
		if status, err := k.take(); k.from == nil {
			return status, err
		}
	}
	k.node.SetStatus(bt.Running)
	status, err := k.node.Children()[0].Tick()
	if err != nil || status == bt.Running {
		return status, err
	}
	k.from, k.message = nil, nil
	if status == bt.Skipped {
		return bt.Success, nil // the message is used up, so the node has run
	}
	return status, nil
}

// take gives the node a message, or else returns its result.
func (k *taker) take() (bt.Status, error) {
	q, err := k.topic.Get()
	if err != nil {
		return k.node.Fail(err), nil
	}
	k.Dropped.Set(q.dropped)
	if len(q.messages) == 0 {
		k.empty = q
		return k.whenEmpty(q)
	}
	message := q.messages[0]
	q.messages[0], q.messages = nil, q.messages[1:]
	if message != k.message {
		k.node.ForgetWork()
	}
	if err := k.ports.write(*message); err != nil {
		return k.node.Fail(err), nil
	}
	k.from, k.message = q, message
	return bt.Running, nil
}

func (k *taker) whenEmpty(q *queue) (bt.Status, error) {
	status, err := k.IfEmpty.Get()
	switch {
	case err == nil && !q.heard && q.opened.within(k.wait):
		return bt.Running, nil
	case status == bt.Failure:
		return k.node.Fail(q.empty), err
	}
	return status, err
}

// SteadyFor lasts while the node waits for a message, or for its child.
func (k *taker) SteadyFor() time.Duration {
	switch q := k.empty; {
	case q == nil && k.from == nil:
		return 0 // each message counts
	case q != nil && !q.heard && q.opened.within(k.wait):
		return q.opened.left(k.wait)
	}
	return bt.Indefinitely
}

func (k *taker) Halt() {
	if k.from != nil {
		k.from.messages = slices.Insert(k.from.messages, 0, k.message)
	}
	k.from = nil
}

package ros

import (
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// defaultDepth is the depth of a QoS that gives none, as in ROS 2.
const defaultDepth = 10

func topicOf[T any](name string, messages *codec[T], qos QoS) Topic {
	if qos.Depth < 1 {
		qos.Depth = defaultDepth
	}
	return Topic{Name: name, Type: messages.wireType(), QoS: qos}
}

// A Publisher sends messages of type T on one topic.
type Publisher[T any] struct {
	endpoint
	raw      RawPublisher
	messages *codec[T]
}

// NewPublisher advertises a topic until the Publisher or its node is closed.
func NewPublisher[T any](node *Node, typ rosidl.Message[T], topic string, qos QoS) (*Publisher[T], error) {
	e, err := node.newEndpoint(names.Topic, topic, typ.Info)
	if err != nil {
		return nil, err
	}
	p := &Publisher[T]{endpoint: e, messages: newCodec(node, typ)}
	if p.raw, err = node.transport.Advertise(topicOf(p.name, p.messages, qos)); err != nil {
		return nil, p.wrap(err)
	}
	p.closer = p.raw
	return p, nil
}

// Publish sends a message, which the caller may reuse afterwards.
func (p *Publisher[T]) Publish(message *T) error {
	if !p.isOpen() {
		return p.wrap(ErrClosed)
	}
	payload, err := p.messages.encode(message)
	if err != nil {
		return p.wrap(err)
	}
	if err = p.raw.Publish(payload); err == nil {
		p.report(Published, message)
	}
	return p.wrap(err)
}

// HasSubscribers reports whether anyone would receive a message sent now.
func (p *Publisher[T]) HasSubscribers() bool { return p.isOpen() && p.raw.HasSubscribers() }

// A Subscription receives from one topic, until it or its node is closed.
// A message that does not decode is logged and dropped.
type Subscription struct {
	endpoint
	raw        RawSubscription
	delivering bool
	corrupt    Throttle

	heard          bool
	asked, matched time.Time // when ExpectsFirst was first called, and when it first saw a publisher
}

// Subscribe calls onMessage as each message arrives. It may keep the message.
func Subscribe[T any](node *Node, typ rosidl.Message[T], topic string, qos QoS, onMessage func(*T)) (*Subscription, error) {
	return subscribe(node, typ, topic, qos, Prompt, func() *T { return new(T) }, onMessage)
}

// SubscribeBatched lets messages gather until Drain, or until waiting longer
// would lose some. The next message overwrites this one, slices included, so
// onMessage copies what it keeps and does not Await.
func SubscribeBatched[T any](node *Node, typ rosidl.Message[T], topic string, qos QoS, onMessage func(*T)) (*Subscription, error) {
	reused := new(T)
	return subscribe(node, typ, topic, qos, Batched, func() *T { return reused }, onMessage)
}

func subscribe[T any](node *Node, typ rosidl.Message[T], topic string, qos QoS, delivery Delivery, next func() *T, onMessage func(*T)) (*Subscription, error) {
	e, err := node.newEndpoint(names.Topic, topic, typ.Info)
	if err != nil {
		return nil, err
	}
	s, messages := &Subscription{endpoint: e}, newCodec(node, typ)
	s.raw, err = node.transport.Subscribe(topicOf(s.name, messages, qos), delivery, func(payload []byte) {
		message := next()
		if err := messages.decode(payload, message); err != nil {
			s.corrupt.Warn(node, "Dropped a message on "+s.name, err)
			return
		}
		s.heard, s.delivering = true, true
		defer func() { s.delivering = false }()
		onMessage(message)
	})
	if err != nil {
		return nil, s.wrap(err)
	}
	s.closer = s.raw
	return s, nil
}

// Drain delivers the batched messages that have arrived, before it returns.
// Inside the subscription's own callback it does nothing.
func (s *Subscription) Drain() {
	if s.isOpen() && !s.delivering {
		s.raw.Drain()
	}
}

// ExpectsFirst reports whether no message has come yet, and one is worth waiting for. That is so for
// discovery after the first call, while no publisher is known, and for wait after a call first sees one.
func (s *Subscription) ExpectsFirst(discovery, wait time.Duration) bool {
	if s.Drain(); s.heard || !s.isOpen() {
		return false
	}
	now := s.node.Loop().Now()
	if s.asked.IsZero() {
		s.asked = now
	}
	if !s.raw.HasPublishers() {
		return now.Sub(s.asked) < discovery
	}
	if s.matched.IsZero() {
		s.matched = now
	}
	return now.Sub(s.matched) < wait
}

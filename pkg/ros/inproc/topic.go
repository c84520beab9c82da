package inproc

import (
	"bytes"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func topicEndpoint(role Role, topic ros.Topic) endpoint {
	return endpoint{Endpoint: Endpoint{Role: role, Name: topic.Name}, typeName: topic.Type.Name, qos: topic.QoS}
}

type publisher struct {
	endpoint
	history []sample // for late joiners, if transient local
}

type sample struct {
	payload []byte
	sent    time.Time
}

func (t *transport) Advertise(topic ros.Topic) (ros.RawPublisher, error) {
	p := &publisher{endpoint: topicEndpoint(Publisher, topic)}
	p.onMatch = p.replay
	if err := t.add(&p.endpoint); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *publisher) Publish(payload []byte) error {
	if p.closed || len(p.links) == 0 && !p.qos.TransientLocal {
		return p.usable()
	}
	payload = bytes.Clone(payload)
	if p.qos.TransientLocal {
		p.history = append(p.history, sample{payload, p.transport.graph.loop.Now()})
		p.history = slices.Delete(p.history, 0, max(0, len(p.history)-p.qos.Depth))
	}
	for _, l := range p.links {
		if l.sourceKnows && l.sinkKnows {
			p.sendTo(l.sink, payload)
		}
	}
	return nil
}

func (p *publisher) replay(l *link) {
	if !l.sink.qos.TransientLocal {
		return
	}
	now := p.transport.graph.loop.Now()
	for _, s := range p.history {
		if p.qos.Lifespan == 0 || now.Sub(s.sent) < p.qos.Lifespan {
			p.sendTo(l.sink, s.payload)
		}
	}
}

func (p *publisher) sendTo(sink *endpoint, payload []byte) {
	p.transport.graph.send(Message, &p.endpoint, sink, payload, func() { sink.onMessage(payload) })
}

func (p *publisher) HasSubscribers() bool { return p.knowsSink() }

type subscription struct {
	endpoint
	deliver  func(payload []byte)
	gathered [][]byte
}

func (t *transport) Subscribe(topic ros.Topic, delivery ros.Delivery, onMessage func([]byte)) (ros.RawSubscription, error) {
	s := &subscription{endpoint: topicEndpoint(Subscription, topic), deliver: onMessage}
	s.onMessage = onMessage
	if delivery == ros.Batched {
		s.onMessage = s.gather
	}
	if err := t.add(&s.endpoint); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *subscription) gather(payload []byte) {
	if s.gathered = append(s.gathered, payload); len(s.gathered) >= s.qos.Depth {
		s.Drain()
	}
}

func (s *subscription) HasPublishers() bool {
	return slices.ContainsFunc(s.links, func(l *link) bool { return l.sinkKnows })
}

func (s *subscription) Drain() {
	for len(s.gathered) > 0 && !s.closed {
		payload := s.gathered[0]
		s.gathered = s.gathered[1:]
		s.deliver(payload)
	}
}

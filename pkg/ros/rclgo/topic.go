package rclgo

import (
	"io"
	"time"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo/internal/rcl"
)

// batchSize is how many Batched messages gather before they wake the loop. The rest of the backlog is margin.
const batchSize = 64

func profileOf(qos ros.QoS) rclgo.QosProfile {
	profile := rclgo.NewDefaultQosProfile()
	profile.Depth, profile.Lifespan = max(qos.Depth, 1), qos.Lifespan
	if qos.BestEffort {
		profile.Reliability = rclgo.ReliabilityBestEffort
	}
	if qos.TransientLocal {
		profile.Durability = rclgo.DurabilityTransientLocal
	}
	return profile
}

// recountPeriod is how long subscribers are assumed to stay. Counting them costs as much as sending.
const recountPeriod = time.Second

type publisher struct {
	endpoint
	rcl       rcl.Publisher
	count     func() (int, error) // of subscribers
	recountAt time.Time
}

func (t *transport) Advertise(topic ros.Topic) (ros.RawPublisher, error) {
	p := &publisher{}
	err := t.open(&p.endpoint, topic.Name, 1, func() (io.Closer, error) {
		messageType, err := rcl.LoadMessage(topic.Type.Name)
		if err != nil {
			return nil, err
		}
		entity, err := t.node.NewPublisher(topic.Name, messageType, &rclgo.PublisherOptions{Qos: profileOf(topic.QoS)})
		if err != nil {
			return nil, err
		}
		p.rcl, p.count = rcl.WrapPublisher(entity), entity.GetSubscriptionCount
		p.mismatches, err = p.rcl.WatchMismatches(t.bell.FD())
		return wrapped(entity, err)
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *publisher) Publish(payload []byte) error {
	return p.send(func() error { return p.rcl.Send(payload) })
}

func (p *publisher) HasSubscribers() bool {
	if p.closed {
		return false
	}
	now := time.Now()
	if now.Before(p.recountAt) {
		return true
	}
	if count, err := p.count(); err == nil && count == 0 { // if in doubt, send
		return false
	}
	p.recountAt = now.Add(recountPeriod)
	return true
}

type subscription struct {
	endpoint
	count func() (int, error) // of publishers
}

func (t *transport) Subscribe(topic ros.Topic, delivery ros.Delivery, onMessage func([]byte)) (ros.RawSubscription, error) {
	s, threshold, profile := &subscription{endpoint: endpoint{batched: delivery == ros.Batched}}, 1, profileOf(topic.QoS)
	if s.batched {
		threshold, profile.Depth = batchSize, max(profile.Depth, backlog)
	}
	var source rcl.Subscription
	s.take = func(buffer *rcl.Buffer) error {
		err := source.Take(buffer)
		if err == nil {
			onMessage(buffer.Bytes())
		}
		return err
	}
	err := t.open(&s.endpoint, topic.Name, threshold, func() (io.Closer, error) {
		messageType, err := rcl.LoadMessage(topic.Type.Name)
		if err != nil {
			return nil, err
		}
		entity, err := t.node.NewSubscription(topic.Name, messageType, &rclgo.SubscriptionOptions{Qos: profile}, nil)
		if err != nil {
			return nil, err
		}
		s.count = entity.GetPublisherCount
		if source, err = rcl.WrapSubscription(entity, messageType, s.counter); err == nil && !topic.QoS.Quiet {
			s.mismatches, err = source.WatchMismatches(t.bell.FD())
		}
		return wrapped(entity, err)
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *subscription) HasPublishers() bool {
	if s.closed {
		return false
	}
	count, err := s.count()
	return err == nil && count > 0
}

func (s *subscription) Drain() {
	if s.batched {
		s.drain()
	}
}

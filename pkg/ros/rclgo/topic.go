package rclgo

import (
	"io"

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

type publisher struct {
	endpoint
	rcl *rclgo.Publisher
}

func (t *transport) Advertise(topic ros.Topic) (ros.RawPublisher, error) {
	p := &publisher{}
	err := t.open(&p.endpoint, topic.Name, 1, func() (io.Closer, error) {
		messageType, err := rcl.LoadMessage(topic.Type.Name)
		if err != nil {
			return nil, err
		}
		p.rcl, err = t.node.NewPublisher(topic.Name, messageType, &rclgo.PublisherOptions{Qos: profileOf(topic.QoS)})
		return p.rcl, err
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *publisher) Publish(payload []byte) error {
	return p.send(func() error { return p.rcl.PublishSerialized(payload) })
}

func (p *publisher) HasSubscribers() bool {
	if p.closed {
		return false
	}
	count, err := p.rcl.GetSubscriptionCount()
	return err != nil || count > 0 // if in doubt, send
}

type subscription struct {
	endpoint
	batched bool
}

func (t *transport) Subscribe(topic ros.Topic, delivery ros.Delivery, onMessage func([]byte)) (ros.RawSubscription, error) {
	s, threshold, profile := &subscription{batched: delivery == ros.Batched}, 1, profileOf(topic.QoS)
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
		source, err = rcl.WrapSubscription(entity, s.counter)
		return wrapped(entity, err)
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *subscription) Drain() {
	if s.batched {
		s.drain()
	}
}

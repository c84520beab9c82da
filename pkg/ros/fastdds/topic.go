//go:build cgo

package fastdds

import (
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
)

// Each heartbeat and acknowledgement wakes threads on both sides. Left to itself,
// Fast DDS trades them at the rate of a stream, yet takes 3 s to repair a last message.
const (
	streamHeartbeat = 250 * time.Millisecond
	streamInFlight  = 100 * time.Millisecond
	batchedAck      = 100 * time.Millisecond
)

// streamsFresh is how long a reading of the streams will do. A message takes as long to come from another process.
const streamsFresh = 100 * time.Microsecond

// batchSize is how many Batched messages gather before they wake the loop.
const batchSize = 256

func describeTopic(topic ros.Topic) dds.EndpointConfig {
	config := describe("rt"+topic.Name, topic.Type)
	config.BestEffort, config.TransientLocal, config.Lifespan = topic.QoS.BestEffort, topic.QoS.TransientLocal, topic.QoS.Lifespan
	return config
}

type publisher struct{ endpoint }

func (t *transport) Advertise(topic ros.Topic) (ros.RawPublisher, error) {
	config := describeTopic(topic)
	config.Depth, config.Heartbeat, config.InFlight = max(topic.QoS.Depth, 1), streamHeartbeat, streamInFlight
	if topic.QoS.TransientLocal {
		repairPromptly(&config)
	}
	p := &publisher{}
	if err := t.open(&p.endpoint, topic.Name, nil, &config); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *publisher) Publish(payload []byte) error {
	_, err := p.write(payload, nil)
	return err
}

func (p *publisher) HasSubscribers() bool { return !p.closed && len(p.peers) > 0 }

type subscription struct {
	endpoint
	batched, stream bool
}

func (t *transport) Subscribe(topic ros.Topic, delivery ros.Delivery, onMessage func([]byte)) (ros.RawSubscription, error) {
	config := describeTopic(topic)
	s := &subscription{endpoint: endpoint{quiet: topic.QoS.Quiet}, batched: delivery == ros.Batched}
	s.onSample, s.onBatchFull = func(_ *dds.Event, payload []byte) { onMessage(payload) }, s.takeBatch
	if s.batched {
		s.stream = topic.QoS.Stream
		config.Batch, config.AckDelay, config.Stream = batchSize, batchedAck, s.stream
	}
	if err := t.open(&s.endpoint, topic.Name, &config, nil); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *subscription) HasPublishers() bool { return !s.closed && len(s.peers) > 0 }

func (s *subscription) Drain() {
	if !s.batched || s.closed {
		return
	}
	if s.stream {
		s.transport.readStreams()
	}
	s.takeBatch()
}

// readStreams takes a system call, and a tick may ask for thousands of poses.
func (t *transport) readStreams() {
	if now := t.node.Loop.Now(); now.Sub(t.streamsRead) >= streamsFresh {
		t.streamsRead = now
		t.participant.ReadStreams()
	}
}

func (s *subscription) takeBatch() {
	s.handleUnread()
	s.reader.Batch.Fill()
	s.handleUnread()
}

func (s *subscription) handleUnread() {
	for s.reader.Batch.Unread() {
		s.reader.Batch.Next(s.handle)
	}
}

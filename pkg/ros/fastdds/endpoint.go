//go:build cgo

package fastdds

import (
	"fmt"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/mismatch"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	// lingerTime bounds how long a closed endpoint stays, so that what it sent arrives before its goodbye.
	lingerTime = time.Second
	lingerPoll = 25 * time.Millisecond

	// backlog is how many samples can wait for a lost one to be repaired, or for a service's peer to catch up.
	backlog = 4096

	// promptAck is Fast DDS's own delay before a reader answers a heartbeat.
	promptAck = 5 * time.Millisecond
)

// An endpoint is one end of a topic or service: a reader, a writer, or one of each.
type endpoint struct {
	transport *transport
	id        uint64
	name      string
	reader    *dds.Reader
	writer    *dds.Writer
	peers     map[dds.GUID]struct{} // the readers and writers matched with ours
	quiet     bool                  // see ros.QoS
	closed    bool
	linger    *loop.Timer

	// Each of these may be nil.
	onSample    func(event *dds.Event, payload []byte)
	onPeer      func(peer dds.GUID)
	onBatchFull func()
	onShut      func()
}

// open creates the reader and the writer whose configurations are not nil.
func (t *transport) open(e *endpoint, name string, reader, writer *dds.EndpointConfig) (err error) {
	if t.closed {
		return ros.ErrClosed
	}
	t.lastID++
	e.transport, e.id, e.name, e.peers = t, t.lastID, name, map[dds.GUID]struct{}{}
	if reader != nil {
		reader.ID = e.id
		e.reader, err = t.participant.NewReader(*reader)
	}
	if writer != nil && err == nil {
		writer.ID = e.id
		e.writer, err = t.participant.NewWriter(*writer)
	}
	if err != nil {
		e.destroy()
		return fmt.Errorf("opening %s: %w", name, err)
	}
	t.endpoints[e.id] = e
	t.graph.changed()
	return nil
}

func (e *endpoint) handle(event *dds.Event, payload []byte) {
	if e.closed {
		return
	}
	switch peer := event.Source.GUID; event.Kind {
	case dds.Sample:
		e.onSample(event, payload)
	case dds.Matched:
		e.peers[peer] = struct{}{}
		e.peerChanged(peer)
	case dds.Unmatched:
		delete(e.peers, peer)
		e.peerChanged(peer)
	case dds.BatchFull:
		e.onBatchFull()
	case dds.Overflow:
		e.transport.node.Warn("messages were dropped, first on " + e.name + ", because the node was too busy to take them")
	case dds.ReliabilityDiffers:
		e.warnOfMismatch(mismatch.Reliability)
	case dds.DurabilityDiffers:
		e.warnOfMismatch(mismatch.Durability)
	case dds.QoSDiffers:
		e.warnOfMismatch(mismatch.Other)
	}
}

func (e *endpoint) warnOfMismatch(policy mismatch.Policy) {
	if e.reader == nil {
		e.transport.node.Warn(mismatch.Subscriber(e.name, policy))
	} else if !e.quiet {
		e.transport.node.Warn(mismatch.Publisher(e.name, policy))
	}
}

func (e *endpoint) peerChanged(peer dds.GUID) {
	if e.onPeer != nil {
		e.onPeer(peer)
	}
}

// matchedIn counts the peers that belong to one participant.
func (e *endpoint) matchedIn(participant dds.Prefix) (readers, writers int) {
	for peer := range e.peers {
		switch {
		case peer.Prefix() != participant:
		case peer.IsReader():
			readers++
		default:
			writers++
		}
	}
	return readers, writers
}

func (e *endpoint) write(payload []byte, related *dds.Identity) (sequence int64, err error) {
	if e.closed {
		return 0, ros.ErrClosed
	}
	if sequence, err = e.writer.Write(payload, related); err != nil {
		return 0, fmt.Errorf("sending on %s: %w", e.name, err)
	}
	return sequence, nil
}

// Close implements io.Closer. It does not wait: an endpoint with undelivered samples lingers on a timer.
func (e *endpoint) Close() error {
	if e.closed {
		return nil
	}
	e.shut()
	l := e.transport.node.Loop
	deadline := l.Now().Add(lingerTime)
	leave := func() {
		if e.flush(0) || l.Now().After(deadline) {
			e.destroy()
		} else {
			e.linger.Reset(lingerPoll)
		}
	}
	e.linger = l.NewTimer(leave)
	leave()
	return nil
}

// shut ends the endpoint's callbacks and writes.
func (e *endpoint) shut() {
	if !e.closed && e.onShut != nil {
		e.onShut()
	}
	e.closed = true
}

func (e *endpoint) flush(timeout time.Duration) (delivered bool) {
	return e.writer == nil || e.writer.AwaitAcknowledgments(timeout)
}

func (e *endpoint) destroy() {
	if e.linger != nil {
		e.linger.Stop()
	}
	if e.reader != nil {
		e.reader.Close()
	}
	if e.writer != nil {
		e.writer.Close()
	}
	delete(e.transport.endpoints, e.id)
	e.transport.graph.changed()
}

// describe returns the configuration that a reader and a writer of one DDS topic share.
func describe(topic string, wire ros.WireType) dds.EndpointConfig {
	scope := strings.LastIndex(wire.Name, "/") + 1
	config := dds.EndpointConfig{
		Topic:    topic,
		Type:     strings.ReplaceAll(wire.Name[:scope], "/", "::") + "dds_::" + wire.Name[scope:] + "_",
		Depth:    backlog,
		AckDelay: promptAck,
	}
	if wire.Hash != "" {
		config.UserData = "typehash=" + wire.Hash + ";"
	}
	return config
}

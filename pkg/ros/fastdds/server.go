//go:build cgo

package fastdds

import (
	"bytes"
	"io"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// holdTime is how long a reply waits for its client's reader, which may have left instead.
const holdTime = 10 * time.Second

type server struct {
	endpoint
	onRequest func(request []byte, reply func([]byte) error)
	held      []reply // oldest first
	expiry    *loop.Timer
}

// A reply that is written before its client's reader has matched never reaches it.
type reply struct {
	// to is the client's reader if the request named it, or else its writer.
	to      dds.Identity
	payload []byte
	expires time.Time
}

func (t *transport) Serve(service ros.Service, onRequest func([]byte, func([]byte) error)) (io.Closer, error) {
	s := &server{onRequest: onRequest}
	s.expiry = t.node.Loop.NewTimer(s.release)
	s.onSample, s.onShut = s.takeRequest, s.releaseAll
	s.onPeer = func(peer dds.GUID) {
		t.warnIfForeign(peer.Prefix(), s.name)
		s.release()
	}
	requests, replies := t.describeService(service, serverKey)
	// A Cyclone DDS reader skips every sample that its first heartbeat counts. For a new client, Fast DDS may put
	// such a heartbeat between writing the reply and sending it. So an earlier one must get there first. It does:
	// a client finds our writer before it sends a request, and the reply is held until we have found its reader.
	replies.HeartbeatFirst = t.dialect == cycloneDialect
	if err := t.open(&s.endpoint, service.Name, requests, replies); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *server) takeRequest(event *dds.Event, request []byte) {
	to, namesReader := event.Source, event.Related.GUID.IsReader()
	if s.transport.isForeign(to.GUID.Prefix()) {
		return
	}
	if s.transport.dialect == fastDialect {
		if namesReader {
			to.GUID = event.Related.GUID
		}
		s.onRequest(request, func(response []byte) error { return s.send(to, response) })
	} else if header, request, ok := unwrapCyclone(request); ok && !namesReader {
		s.onRequest(request, func(response []byte) error { return s.send(to, header.wrap(response)) })
	}
}

func (s *server) send(to dds.Identity, payload []byte) error {
	if s.closed || s.reaches(to.GUID) {
		return s.writeReply(to, payload)
	}
	s.held = append(s.held, reply{to, bytes.Clone(payload), s.transport.node.Loop.Now().Add(holdTime)})
	s.expiry.ResetAt(s.held[0].expires)
	return nil
}

func (s *server) writeReply(to dds.Identity, payload []byte) error {
	related := &to
	if s.transport.dialect == cycloneDialect {
		related = nil
	}
	_, err := s.write(payload, related)
	return err
}

// reaches reports whether a reply written now would get to the client.
func (s *server) reaches(client dds.GUID) bool {
	if client.IsReader() {
		_, matched := s.peers[client]
		return matched
	}
	// Each client in that participant has one reader and one writer.
	readers, writers := s.matchedIn(client.Prefix())
	return readers >= max(writers, 1)
}

func (s *server) release() {
	now := s.transport.node.Loop.Now()
	s.releaseIf(func(r reply) bool { return s.reaches(r.to.GUID) || !now.Before(r.expires) })
}

func (s *server) releaseAll() { s.releaseIf(func(reply) bool { return true }) }

func (s *server) releaseIf(due func(reply) bool) {
	s.held = slices.DeleteFunc(s.held, func(r reply) bool {
		if !due(r) {
			return false
		}
		if err := s.writeReply(r.to, r.payload); err != nil {
			s.transport.node.Warn(err.Error())
		}
		return true
	})
	if len(s.held) == 0 {
		s.expiry.Stop()
	} else {
		s.expiry.ResetAt(s.held[0].expires)
	}
}

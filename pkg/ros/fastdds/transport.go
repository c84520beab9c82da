//go:build cgo

package fastdds

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds/internal/dds"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// String implements ros.Driver.
func (Driver) String() string { return "fastdds (Fast DDS " + dds.Version() + ")" }

// Open implements ros.Driver.
func (Driver) Open(node ros.Participant) (ros.Transport, error) {
	s, err := readSettings(node)
	if err != nil {
		return nil, err
	}
	t := &transport{node: node, dialect: s.dialect, endpoints: map[uint64]*endpoint{}, foreign: map[dds.Prefix]bool{}}
	t.resume = func() {
		t.resumePosted = false
		t.handleUnread()
	}
	if t.bell, err = node.Loop.NewBell(t.deliver); err != nil {
		return nil, err
	}
	if t.participant, err = s.join(t.bell.FD()); err != nil {
		t.bell.Close()
		return nil, err
	}
	if t.graph, err = newGraphAnnouncer(t); err != nil {
		t.participant.Close()
		t.bell.Close()
		return nil, err
	}
	return t, nil
}

// A transport is a DDS participant that speaks for one ROS node.
type transport struct {
	node        ros.Participant
	dialect     dialect
	participant *dds.Participant
	bell        *loop.Bell
	graph       *graphAnnouncer
	streamsRead time.Time
	closed      bool

	endpoints map[uint64]*endpoint // including closed ones that still linger
	lastID    uint64
	// foreign holds the participants that speak the other dialect, and whether the user was told.
	foreign map[dds.Prefix]bool

	resume       func()
	resumePosted bool
}

// deliver handles everything that Fast DDS has queued, with one call into C.
func (t *transport) deliver() {
	t.handleUnread()
	t.participant.Inbox.Fill()
	t.handleUnread()
}

func (t *transport) handleUnread() {
	for t.participant.Inbox.Unread() {
		t.participant.Inbox.Next(t.handle)
	}
}

func (t *transport) handle(event *dds.Event, payload []byte) {
	// A callback may Await one of the events queued behind its own.
	if t.participant.Inbox.Unread() && !t.resumePosted {
		t.resumePosted = true
		t.node.Loop.Post(t.resume)
	}
	if event.Kind == dds.ServiceReader {
		t.noteDialect(event.Source.GUID.Prefix(), payload)
	} else if e := t.endpoints[event.Endpoint]; e != nil {
		e.handle(event, payload)
	}
}

func (t *transport) noteDialect(peer dds.Prefix, userData []byte) {
	if _, known := t.foreign[peer]; !known && t.dialect.ruledOutBy(userData) {
		t.foreign[peer] = false
	}
}

// isForeign reports whether peer's requests and replies would be misread.
func (t *transport) isForeign(peer dds.Prefix) bool {
	_, foreign := t.foreign[peer]
	return foreign || t.dialect == fastDialect && isCycloneVendor(peer)
}

func (t *transport) warnIfForeign(peer dds.Prefix, service string) {
	if !t.isForeign(peer) || t.foreign[peer] {
		return
	}
	t.foreign[peer] = true
	t.node.Warn(fmt.Sprintf("a peer on %s uses %s, but this node speaks as %s and the two cannot call each other: "+
		"give every node the same RMW_IMPLEMENTATION", service, t.dialect.other(), t.dialect))
}

// sortedEndpoints returns the endpoints, oldest first.
func (t *transport) sortedEndpoints() []*endpoint {
	var endpoints []*endpoint
	for _, id := range slices.Sorted(maps.Keys(t.endpoints)) {
		endpoints = append(endpoints, t.endpoints[id])
	}
	return endpoints
}

func (t *transport) Close() error {
	if t.closed {
		return nil
	}
	t.closed = true
	deadline := time.Now().Add(lingerTime)
	endpoints := t.sortedEndpoints()
	for _, e := range endpoints {
		e.shut()
	}
	for _, e := range endpoints {
		e.flush(time.Until(deadline))
	}
	for _, e := range endpoints {
		e.destroy()
	}
	t.graph.close()
	t.participant.Close()
	return t.bell.Close()
}

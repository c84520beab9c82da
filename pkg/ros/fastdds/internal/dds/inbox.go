package dds

/*
#cgo noescape shim_take
#cgo nocallback shim_take
#include "shim.h"
*/
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// A GUID names a participant or an endpoint.
type GUID [16]byte

// A Prefix is the part of a GUID that a participant shares with its endpoints. It starts with the vendor's id.
type Prefix [12]byte

// Prefix returns the participant's part of g.
func (g GUID) Prefix() Prefix { return Prefix(g[:]) }

// IsReader reports whether g names a reader without a key, as all ROS services have.
func (g GUID) IsReader() bool { return g[15] == 0x04 }

func guidOf(c C.shim_guid) GUID { return *(*GUID)(unsafe.Pointer(&c)) }

// An Identity names a sample. It has the layout of shim_identity.
type Identity struct {
	GUID     GUID
	Sequence int64
}

// EventKind says what an Event reports.
type EventKind uint32

// The kinds of event.
const (
	Sample        EventKind = C.SHIM_SAMPLE         // Source sent the payload
	Matched       EventKind = C.SHIM_MATCHED        // Source is now a peer of the endpoint
	Unmatched     EventKind = C.SHIM_UNMATCHED      // Source no longer is
	BatchFull     EventKind = C.SHIM_BATCH_FULL     // the reader's Batch should be read
	ServiceReader EventKind = C.SHIM_SERVICE_READER // Source reads some service's requests or replies; the payload is its user data
	Overflow      EventKind = C.SHIM_OVERFLOW       // the inbox was not read for so long that samples were dropped

	// A reader or writer was found that cannot match the endpoint, for the reason named.
	ReliabilityDiffers EventKind = C.SHIM_RELIABILITY_DIFFERS
	DurabilityDiffers  EventKind = C.SHIM_DURABILITY_DIFFERS
	QoSDiffers         EventKind = C.SHIM_QOS_DIFFERS // in some other policy
)

// An Event is something that happened to an endpoint. It has the layout of shim_event.
type Event struct {
	Endpoint uint64
	Kind     EventKind
	size     uint32
	Source   Identity
	Related  Identity
}

// keptBytes is the largest buffer that an Inbox keeps between events.
const keptBytes = 1 << 20

// An Inbox queues events until they are asked for.
type Inbox struct {
	handle   *C.shim_inbox
	waiting  *uint64 // in C's memory: most looks find nothing, and need no call
	buffer   []byte
	unread   []byte // of buffer
	handlers int    // on the stack; each holds a payload
}

func inboxOf(handle *C.shim_inbox) Inbox {
	return Inbox{handle: handle, waiting: (*uint64)(C.shim_waiting(handle))}
}

// Fill takes all the events that have arrived, unless some are still unread.
func (in *Inbox) Fill() {
	if in.Unread() || in.handle == nil || atomic.LoadUint64(in.waiting) == 0 {
		return
	}
	if in.handlers > 0 {
		in.buffer = nil
	}
	for {
		size := int(C.shim_take(in.handle, (*C.uint8_t)(unsafe.SliceData(in.buffer)), C.size_t(len(in.buffer))))
		if size <= len(in.buffer) {
			in.unread = in.buffer[:size]
			break
		}
		in.buffer = make([]byte, size+size/4)
	}
	if len(in.buffer) > keptBytes {
		in.buffer = nil
	}
}

// Unread reports whether Next has an event to handle.
func (in *Inbox) Unread() bool { return len(in.unread) > 0 }

// Next passes the oldest unread event to handle, which may itself use the
// inbox. The event and its payload are valid until handle returns.
func (in *Inbox) Next(handle func(event *Event, payload []byte)) {
	event := (*Event)(unsafe.Pointer(unsafe.SliceData(in.unread)))
	end := C.sizeof_shim_event + int(event.size)
	payload := in.unread[C.sizeof_shim_event:end:end]
	if in.unread = in.unread[(end+C.SHIM_ALIGNMENT-1)&^(C.SHIM_ALIGNMENT-1):]; !in.Unread() {
		in.unread = nil
	}
	in.handlers++
	defer func() { in.handlers-- }()
	handle(event, payload)
}

func (in *Inbox) close() { in.handle, in.unread = nil, nil }

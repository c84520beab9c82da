package dds

/*
#cgo noescape shim_write
#cgo nocallback shim_write
#include "shim.h"
*/
import "C"

import (
	"errors"
	"math"
	"time"
	"unsafe"
)

// EndpointConfig describes a reader or a writer.
type EndpointConfig struct {
	ID                    uint64 // names the endpoint in its events
	Topic, Type, UserData string
	Depth                 int
	BestEffort            bool
	TransientLocal        bool
	Lifespan              time.Duration

	// Heartbeat is how often a writer asks about unacknowledged samples, and so how soon a loss is repaired.
	Heartbeat time.Duration
	// Piggyback also lets a writer ask along with its samples.
	Piggyback bool
	// HeartbeatFirst has a writer tell its readers where it stands just before each sample.
	HeartbeatFirst bool
	// InFlight is how long a writer assumes that its samples are on their way. At 0, each one wakes a timer thread.
	InFlight time.Duration
	// AckDelay is how long a reader gathers heartbeats before it answers them all.
	AckDelay time.Duration
	// Batch, unless 0, sends a reader's samples to its own inbox, with a BatchFull event once there are that many.
	Batch int
	// Stream lets a reader's samples wait in the kernel until Participant.ReadStreams, or for a quarter of a second.
	Stream bool
}

func (e EndpointConfig) toC(strs *cStrings) *C.shim_endpoint_config {
	return &C.shim_endpoint_config{
		id:              C.uint64_t(e.ID),
		topic:           strs.add(e.Topic),
		type_name:       strs.add(e.Type),
		user_data:       strs.add(e.UserData),
		depth:           C.int32_t(min(e.Depth, math.MaxInt32)),
		best_effort:     C.bool(e.BestEffort),
		transient_local: C.bool(e.TransientLocal),
		lifespan_ns:     C.int64_t(e.Lifespan),
		heartbeat_ns:    C.int64_t(e.Heartbeat),
		piggyback:       C.bool(e.Piggyback),
		heartbeat_first: C.bool(e.HeartbeatFirst),
		in_flight_ns:    C.int64_t(e.InFlight),
		ack_delay_ns:    C.int64_t(e.AckDelay),
		batch:           C.uint32_t(e.Batch),
		stream:          C.bool(e.Stream),
	}
}

// A Writer sends samples.
type Writer struct {
	GUID   GUID
	handle *C.shim_writer
}

// NewWriter creates a writer.
func (p *Participant) NewWriter(config EndpointConfig) (*Writer, error) {
	var strs cStrings
	defer strs.free()
	var guid C.shim_guid
	var failure *C.char
	handle := C.shim_writer_new(p.handle, config.toC(&strs), &guid, &failure) //nolint:gocritic // in the code that cgo generates
	if handle == nil {
		return nil, errors.New(C.GoString(failure))
	}
	return &Writer{GUID: guidOf(guid), handle: handle}, nil
}

// Write sends a sample without waiting for any reader, and returns its sequence number. related may be nil.
func (w *Writer) Write(payload []byte, related *Identity) (int64, error) {
	data := (*C.uint8_t)(unsafe.SliceData(payload))
	sequence := C.shim_write(w.handle, data, C.size_t(len(payload)), (*C.shim_identity)(unsafe.Pointer(related)))
	if sequence == 0 {
		return 0, errors.New("the sample was refused by Fast DDS")
	}
	return int64(sequence), nil
}

// AwaitAcknowledgments blocks until every reader has every sample or timeout has passed, and reports which.
func (w *Writer) AwaitAcknowledgments(timeout time.Duration) bool {
	return bool(C.shim_await_acknowledgments(w.handle, C.int64_t(max(timeout, 0))))
}

// Close deletes the writer, and any sample that it has not delivered.
func (w *Writer) Close() { C.shim_writer_delete(w.handle) }

// A Reader receives samples.
type Reader struct {
	GUID GUID
	// Batch holds the samples of a batched reader.
	Batch  Inbox
	handle *C.shim_reader
}

// NewReader creates a reader.
func (p *Participant) NewReader(config EndpointConfig) (*Reader, error) {
	var strs cStrings
	defer strs.free()
	var guid C.shim_guid
	var failure *C.char
	handle := C.shim_reader_new(p.handle, config.toC(&strs), &guid, &failure) //nolint:gocritic // in the code that cgo generates
	if handle == nil {
		return nil, errors.New(C.GoString(failure))
	}
	return &Reader{GUID: guidOf(guid), Batch: inboxOf(C.shim_reader_batch(handle)), handle: handle}, nil
}

// Close deletes the reader.
func (r *Reader) Close() {
	r.Batch.close()
	C.shim_reader_delete(r.handle)
}

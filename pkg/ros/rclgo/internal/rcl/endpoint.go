package rcl

/*
#include <stdlib.h>
#include "bridge.h"
*/
import "C"

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo"
)

// A Counter counts what arrives at one endpoint, on the RMW's own threads.
type Counter struct{ c *C.bridge_counter }

// NewCounter returns a Counter that signals the eventfd wake each time it reaches threshold.
func NewCounter(threshold, wake int) Counter {
	c := (*C.bridge_counter)(C.malloc(C.sizeof_bridge_counter))
	*c = C.bridge_counter{threshold: C.uint64_t(threshold), fd: C.int(wake)}
	return Counter{c}
}

// Full reports whether the count has reached the threshold.
func (c Counter) Full() bool {
	return atomic.LoadUint64((*uint64)(&c.c.count)) >= uint64(c.c.threshold)
}

// Reset returns the count, and starts again from zero.
func (c Counter) Reset() int { return int(atomic.SwapUint64((*uint64)(&c.c.count), 0)) }

// Free releases the counter. Close its endpoint first.
func (c Counter) Free() { C.free(unsafe.Pointer(c.c)) }

func countingError(code C.rcl_ret_t) error {
	if code == C.RCL_RET_OK {
		return nil
	}
	return fmt.Errorf("%s cannot announce arrivals (rcl error %d)", Implementation(), code)
}

// A Buffer holds one taken payload. Its zero value is ready for use.
type Buffer struct{ c C.rcl_serialized_message_t }

func (b *Buffer) prepare() *C.rcl_serialized_message_t {
	if b.c.allocator.allocate == nil {
		b.c.allocator = C.rcutils_get_default_allocator()
	}
	return &b.c
}

// Bytes returns the payload, which is valid until the next take or Free.
func (b *Buffer) Bytes() []byte { return unsafe.Slice((*byte)(b.c.buffer), b.c.buffer_length) }

// Free releases the buffer's memory. It can be used again.
func (b *Buffer) Free() {
	C.free(unsafe.Pointer(b.c.buffer))
	*b = Buffer{}
}

// A RequestID ties a reply to its request.
type RequestID struct{ c C.rmw_request_id_t }

// Sequence returns the number that Client.Send gave the request.
func (id *RequestID) Sequence() int64 { return int64(id.c.sequence_number) }

// A Publisher sends through an rclgo publisher, without the copy and the three calls into C that its own method takes.
type Publisher struct{ handle *C.rcl_publisher_t }

// WrapPublisher returns the Publisher of p.
func WrapPublisher(p *rclgo.Publisher) Publisher {
	return Publisher{handleOf[C.rcl_publisher_t](p, "rcl_publisher_t")}
}

// Send sends a message.
func (p Publisher) Send(payload []byte) error {
	return errorOf(C.bridge_publish(p.handle, dataOf(payload), C.size_t(len(payload))))
}

// A Subscription takes messages from an rclgo subscription.
type Subscription struct {
	handle  *C.rcl_subscription_t
	message *MessageType
}

// WrapSubscription makes counter count the messages of s.
func WrapSubscription(s *rclgo.Subscription, message *MessageType, counter Counter) (Subscription, error) {
	handle := handleOf[C.rcl_subscription_t](s, "rcl_subscription_t")
	code := C.rcl_subscription_set_on_new_message_callback(handle, C.rcl_event_callback_t(C.bridge_count), unsafe.Pointer(counter.c))
	// Lyrical's rmw_fastrtps does not announce a message with a uint8[] field that came before the callback was set.
	C.bridge_count(unsafe.Pointer(counter.c), 1)
	return Subscription{handle, message}, countingError(code)
}

// Take takes one message, or returns ErrEmpty.
func (s Subscription) Take(into *Buffer) error {
	return errorOf(C.bridge_take_message(s.handle, &s.message.c, into.prepare()))
}

// A Client sends requests and takes replies through an rclgo client.
type Client struct {
	handle *C.rcl_client_t
	node   *C.rcl_node_t
	types  *ServiceType
	fits   bool // a request has proved to be of the installed type
}

// WrapClient makes counter count the replies that c sees, which may include those to other clients.
func WrapClient(c *rclgo.Client, types *ServiceType, counter Counter) (Client, error) {
	handle := handleOf[C.rcl_client_t](c, "rclClient")
	code := C.rcl_client_set_on_new_response_callback(handle, C.rcl_event_callback_t(C.bridge_count), unsafe.Pointer(counter.c))
	return Client{handle: handle, node: nodeHandle(c.Node()), types: types}, countingError(code)
}

// Send sends a request, and returns its sequence number.
func (c *Client) Send(request []byte) (int64, error) {
	// Nothing else would notice that our definition of the type is not the installed one.
	if bool(c.types.request.c.verbatim) && !c.fits {
		if err := errorOf(C.bridge_check(&c.types.request.c, dataOf(request), C.size_t(len(request)))); err != nil {
			return 0, err
		}
		c.fits = true
	}
	var sequence C.int64_t
	err := errorOf(C.bridge_send_request(c.handle, &c.types.request.c, dataOf(request), C.size_t(len(request)), &sequence))
	return int64(sequence), err
}

// Take takes one reply. It returns ErrEmpty if there is none, or if the next was another client's.
func (c *Client) Take(id *RequestID, into *Buffer) error {
	return errorOf(C.bridge_take_response(c.handle, &c.types.response.c, &id.c, into.prepare()))
}

// A Service takes requests and sends replies through an rclgo service.
type Service struct {
	handle *C.rcl_service_t
	types  *ServiceType
}

// WrapService makes counter count the requests of s.
func WrapService(s *rclgo.Service, types *ServiceType, counter Counter) (Service, error) {
	handle := handleOf[C.rcl_service_t](s, "rclService")
	code := C.rcl_service_set_on_new_request_callback(handle, C.rcl_event_callback_t(C.bridge_count), unsafe.Pointer(counter.c))
	return Service{handle, types}, countingError(code)
}

// Take takes one request, or returns ErrEmpty.
func (s Service) Take(id *RequestID, into *Buffer) error {
	return errorOf(C.bridge_take_request(s.handle, &s.types.request.c, &id.c, into.prepare()))
}

// Send sends a reply, from any goroutine. The RMW waits up to 100 ms for the client's reader, then returns ErrTimeout.
func (s Service) Send(id *RequestID, response []byte) error {
	return errorOf(C.bridge_send_response(s.handle, &s.types.response.c, dataOf(response), C.size_t(len(response)), &id.c))
}

func dataOf(payload []byte) *C.uint8_t { return (*C.uint8_t)(unsafe.SliceData(payload)) }

package rcl

/*
#include <stdlib.h>
#include "bridge.h"
*/
import "C"

import (
	"unsafe"

	"github.com/bt-navigator/bt_navigator/internal/ros/mismatch"
)

// Mismatches hears of the peers of a publisher or subscription whose QoS is incompatible with it.
type Mismatches struct {
	event   *C.rcl_event_t
	counter Counter
}

// WatchMismatches signals the eventfd wake when it finds an incompatible subscriber.
func (p Publisher) WatchMismatches(wake int) (*Mismatches, error) {
	return watchMismatches(p.handle, nil, wake)
}

// WatchMismatches signals the eventfd wake when it finds an incompatible publisher.
func (s Subscription) WatchMismatches(wake int) (*Mismatches, error) {
	return watchMismatches(nil, s.handle, wake)
}

func watchMismatches(p *C.rcl_publisher_t, s *C.rcl_subscription_t, wake int) (*Mismatches, error) {
	m := &Mismatches{event: (*C.rcl_event_t)(C.malloc(C.sizeof_rcl_event_t)), counter: NewCounter(1, wake)}
	if err := errorOf(C.bridge_mismatches_init(m.event, p, s, m.counter.c)); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Take reports whether a peer was found since the last call, and in what it differs.
func (m *Mismatches) Take() (_ mismatch.Policy, found bool) {
	if !m.counter.Full() {
		return 0, false
	}
	m.counter.Reset()
	switch C.bridge_mismatches_take(m.event) {
	case C.RMW_QOS_POLICY_RELIABILITY:
		return mismatch.Reliability, true
	case C.RMW_QOS_POLICY_DURABILITY:
		return mismatch.Durability, true
	default:
		return mismatch.Other, true
	}
}

// Close ends the watch. Call it before closing the publisher or subscription.
func (m *Mismatches) Close() {
	C.bridge_mismatches_fini(m.event)
	C.free(unsafe.Pointer(m.event))
	m.counter.Free()
}

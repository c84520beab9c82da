package rclgo

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/mismatch"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo/internal/rcl"
)

const (
	// lingerTime is how long a closed endpoint outlives its last send, so that this
	// arrives before its goodbye. rcl cannot tell when a request or reply has arrived.
	lingerTime = 200 * time.Millisecond

	// backlog is the depth of services and batched subscriptions, which must not lose anything.
	backlog = 1000
)

// An endpoint is one of rclgo's publishers, subscriptions, clients or services.
type endpoint struct {
	transport *transport
	name      string
	entity    io.Closer
	closed    bool
	lastSend  time.Time
	linger    *loop.Timer

	// take takes one arrival, and passes it on. It is nil for a publisher.
	take    func(*rcl.Buffer) error
	counter rcl.Counter
	batched bool // whose callback never Awaits
	owed    int  // takes to try before the endpoint can be thought empty

	replies    *replyQueue     // of a service
	mismatches *rcl.Mismatches // of a publisher or a subscription
}

// open registers e, whose entity is made by create. If e takes anything, threshold arrivals wake the loop.
func (t *transport) open(e *endpoint, name string, threshold int, create func() (io.Closer, error)) error {
	if t.closed {
		return ros.ErrClosed
	}
	e.transport, e.name, e.counter = t, name, rcl.NewCounter(threshold, t.bell.FD())
	entity, err := create()
	if err != nil {
		e.counter.Free()
		return fmt.Errorf("opening %s: %w", name, err)
	}
	e.entity = entity
	t.endpoints = append(t.endpoints, e)
	return nil
}

// wrapped returns entity, or closes it if wrapping it failed.
func wrapped(entity io.Closer, err error) (io.Closer, error) {
	if err != nil {
		return nil, errors.Join(err, entity.Close())
	}
	return entity, nil
}

func (e *endpoint) due() bool { return !e.closed && (e.owed > 0 || e.counter.Full()) }

func (e *endpoint) warnOfMismatch() {
	if e.closed || e.mismatches == nil {
		return
	}
	switch policy, found := e.mismatches.Take(); {
	case !found:
	case e.take == nil:
		e.transport.participant.Warn(mismatch.Subscriber(e.name, policy))
	default:
		e.transport.participant.Warn(mismatch.Publisher(e.name, policy))
	}
}

// drain passes on what has arrived. Under a flood it stops after two full queues, and the rescan goes on.
func (e *endpoint) drain() {
	if e.closed {
		return
	}
	if e.owed += e.counter.Reset(); e.owed == 0 {
		return
	}
	t := e.transport
	buffer := t.borrowBuffer()
	defer t.returnBuffer(buffer)
	// An empty take does not prove an empty queue (it may have met another client's reply), nor does the count bound it.
	for turn := 0; turn < 2*backlog && e.owed > 0 && !e.closed; turn++ {
		if !e.batched {
			t.postRescan()
		}
		switch err := e.take(buffer); {
		case err == nil:
			e.owed = max(e.owed-1, 1)
		case errors.Is(err, rcl.ErrEmpty):
			e.owed--
		default:
			e.owed--
			t.participant.Warn(fmt.Sprintf("receiving on %s: %v", e.name, err))
		}
	}
	if e.owed > 0 {
		t.postRescan()
	}
}

// send runs a function that sends through the entity.
func (e *endpoint) send(send func() error) error {
	if e.closed {
		return ros.ErrClosed
	}
	e.lastSend = time.Now()
	if err := send(); err != nil {
		return fmt.Errorf("sending on %s: %w", e.name, err)
	}
	return nil
}

// Close implements io.Closer. It does not wait: an endpoint that has just sent lingers on a timer.
func (e *endpoint) Close() error {
	if e.closed {
		return nil
	}
	e.shut()
	wait := e.lingerLeft()
	if wait <= 0 {
		return e.destroy()
	}
	e.linger = e.transport.participant.Loop.After(wait, func() {
		if err := e.destroy(); err != nil {
			e.transport.participant.Warn(err.Error())
		}
	})
	return nil
}

func (e *endpoint) shut() {
	e.closed = true
	if e.replies != nil && e.replies.stopRetrying() {
		e.lastSend = time.Now()
	}
}

func (e *endpoint) lingerLeft() time.Duration { return time.Until(e.lastSend.Add(lingerTime)) }

func (e *endpoint) destroy() error {
	if e.linger != nil {
		e.linger.Stop()
	}
	if e.replies != nil {
		e.replies.close()
	}
	if e.mismatches != nil {
		e.mismatches.Close()
	}
	t := e.transport
	t.endpoints = slices.DeleteFunc(t.endpoints, func(other *endpoint) bool { return other == e })
	if err := e.entity.Close(); err != nil {
		return fmt.Errorf("closing %s: %w", e.name, err)
	}
	e.counter.Free()
	return nil
}

func (t *transport) closeEndpoints() (err error) {
	var wait time.Duration
	for _, e := range t.endpoints {
		e.shut()
		wait = max(wait, e.lingerLeft())
	}
	time.Sleep(wait)
	for len(t.endpoints) > 0 {
		err = errors.Join(err, t.endpoints[0].destroy())
	}
	return err
}

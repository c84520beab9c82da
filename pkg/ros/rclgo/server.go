package rclgo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo/internal/rcl"
)

// holdTime is how long a reply is tried again while its client's reader has not matched.
const holdTime = 10 * time.Second

func (t *transport) Serve(service ros.Service, onRequest func([]byte, func([]byte) error)) (io.Closer, error) {
	q := &replyQueue{warn: func(err error) {
		t.participant.Loop.Post(func() { t.participant.Warn(fmt.Sprintf("a reply on %s was lost: %v", service.Name, err)) })
	}}
	s := &endpoint{replies: q}
	s.take = func(buffer *rcl.Buffer) error {
		id := new(rcl.RequestID)
		if err := q.service.Take(id, buffer); err != nil {
			return err
		}
		onRequest(buffer.Bytes(), func(response []byte) error {
			return s.send(func() error {
				q.push(reply{id, bytes.Clone(response), time.Now().Add(holdTime)})
				return nil
			})
		})
		return nil
	}
	err := t.open(s, service.Name, 1, func() (io.Closer, error) {
		serviceType, err := rcl.LoadService(service.Type)
		if err != nil {
			return nil, err
		}
		entity, err := t.node.NewService(service.Name, serviceType, &rclgo.ServiceOptions{Qos: profileOf(ros.QoS{Depth: backlog})}, nil)
		if err != nil {
			return nil, err
		}
		q.service, err = rcl.WrapService(entity, serviceType, s.counter)
		return wrapped(entity, err)
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

type reply struct {
	id      *rcl.RequestID
	payload []byte
	expires time.Time
}

// A replyQueue sends a service's replies off the loop, since the RMW makes the
// sender wait for a new client's reader. Its goroutine runs only while there are some.
type replyQueue struct {
	service rcl.Service
	warn    func(error)
	sender  sync.WaitGroup

	mu       sync.Mutex
	waiting  []reply
	sending  bool
	lastTurn bool
}

func (q *replyQueue) push(r reply) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, r)
	if !q.sending {
		q.sending = true
		q.sender.Go(q.sendAll)
	}
}

func (q *replyQueue) sendAll() {
	for {
		r, retry, ok := q.pop()
		if !ok {
			return
		}
		switch err := q.service.Send(r.id, r.payload); {
		case errors.Is(err, rcl.ErrTimeout) && retry && time.Now().Before(r.expires):
			q.push(r) // behind the replies to other clients
		case err != nil:
			q.warn(err)
		}
	}
}

func (q *replyQueue) pop() (r reply, retry, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.waiting, q.sending = nil, false
		return r, false, false
	}
	r, q.waiting = q.waiting[0], q.waiting[1:]
	return r, !q.lastTurn, true
}

// stopRetrying gives each reply one more try, and reports whether any is left.
func (q *replyQueue) stopRetrying() (busy bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.lastTurn = true
	return q.sending
}

// close drops the replies that are still waiting, and returns once the service is no longer in use.
func (q *replyQueue) close() {
	q.mu.Lock()
	q.waiting = nil
	q.mu.Unlock()
	q.sender.Wait()
}

package declared

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

const (
	// inboxDepth is how many messages may come between two ticks without one going unseen.
	inboxDepth = 10
	// copyLag is how far the best-effort copy of a message may be behind the reliable one.
	copyLag = time.Second
)

// An inbox keeps the latest messages of a topic.
//
// No one subscription hears all that is sent. A reliable one does not match a best-effort sensor, and a best-effort
// one can lose a stop that is published once. So unless the node names its qos, the inbox has both. Every reliable
// message counts, which keeps their order, and a best-effort one counts unless it is the copy of one of those.
type inbox struct {
	*ros.Subscription           // the one that matches every publisher that the inbox can hear
	reliable          io.Closer // the second of two, or nil
	opened            opening
	recent            [inboxDepth]arrival // a ring
	count             int
	silence           error // the reason to fail with before the first message, made once
}

type arrival struct {
	message *dynamic.Value
	at      time.Time // ROS time
	copyDue bool      // it came reliably, and its best-effort copy has not come since
}

func (t topic) subscribe(node *ros.Node, name string) (_ *inbox, err error) {
	box, qos := &inbox{opened: opening{node, node.Loop().Now()}}, t.qos
	if !qos.TransientLocal {
		qos.Depth = inboxDepth
	}
	// The reliable one goes first, for a publisher that sends as soon as it has one subscriber.
	if t.anyQoS {
		box.reliable, err = ros.Subscribe(node, t.typ, name, ros.QoS{Depth: inboxDepth, Quiet: true}, func(m *dynamic.Value) { box.add(m, true) })
		if err != nil {
			return nil, err
		}
	}
	if box.Subscription, err = ros.Subscribe(node, t.typ, name, qos, box.addUnlessCopy); err != nil {
		return nil, errors.Join(err, box.closeReliable())
	}
	box.silence = fmt.Errorf("no %s has arrived on %s", t.typ.Name, box.Name())
	return box, nil
}

func (b *inbox) add(message *dynamic.Value, copyDue bool) {
	*b.at(b.count) = arrival{message, b.opened.node.Clock().Now(), copyDue}
	b.count++
}

func (b *inbox) addUnlessCopy(message *dynamic.Value) {
	for i := b.oldest(); i < b.count; i++ {
		if a := b.at(i); a.copyDue && b.age(a) < copyLag && reflect.DeepEqual(a.message.Interface(), message.Interface()) {
			a.copyDue = false
			return
		}
	}
	b.add(message, false)
}

// at returns the i-th message since the start, if that is no older than the oldest.
func (b *inbox) at(i int) *arrival { return &b.recent[i%inboxDepth] }

func (b *inbox) oldest() int { return max(b.count-inboxDepth, 0) }

// age is never negative: after a simulation restarts, a message from the old run lies in the future.
func (b *inbox) age(a *arrival) time.Duration { return b.opened.node.Clock().Now().Sub(a.at).Abs() }

func (b *inbox) Close() error { return errors.Join(b.Subscription.Close(), b.closeReliable()) }

func (b *inbox) closeReliable() error {
	if b.reliable == nil {
		return nil
	}
	return b.reliable.Close()
}

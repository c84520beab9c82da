package declared

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const (
	// inboxDepth is how many messages may come between two ticks without one going unseen.
	inboxDepth = 10
	// copyLag is how far apart the reliable and the best-effort copy of a message may come.
	copyLag = time.Second
)

// An inbox keeps the latest messages of a topic.
//
// No one subscription hears all that is sent. A reliable one does not match a best-effort sensor, and a best-effort
// one can lose a stop that is published once. So unless the node names its qos, the inbox has both. Every reliable
// message counts, which keeps their order, and a best-effort one counts unless it is the copy of one of those.
//
// Only the latest message is kept whole, since ten point clouds are large. Of the others it keeps the fields that its
// conditions read. That is enough, because a condition looks back no further than its own last tick.
type inbox struct {
	*ros.Subscription           // the one that matches every publisher that the inbox can hear
	reliable          io.Closer // the second of two, or nil
	opened            opening
	recent            [inboxDepth]arrival // a ring
	count             int
	read              []dynamic.Path
	seed              maphash.Seed
	silence           error // the reason to fail with before the first message, made once
}

type arrival struct {
	message              dynamic.Value
	digest               uint64    // of its payload
	at                   time.Time // ROS time
	reliably, bestEffort bool      // how it has come so far
}

func (t topic) subscribe(node *ros.Node, name string) (_ *inbox, err error) {
	box, qos := &inbox{opened: opening{node, node.Loop().Now()}, seed: maphash.MakeSeed()}, t.qos
	typ := box.arrivalsOf(t.typ)
	if !qos.TransientLocal {
		qos.Depth = inboxDepth
	}
	// The reliable one goes first, for a publisher that sends as soon as it has one subscriber.
	if t.anyQoS {
		box.reliable, err = ros.Subscribe(node, typ, name, ros.QoS{Depth: inboxDepth, Quiet: true}, box.addReliable)
		if err != nil {
			return nil, err
		}
	}
	if box.Subscription, err = ros.Subscribe(node, typ, name, qos, box.addUnlessCopy); err != nil {
		return nil, errors.Join(err, box.closeReliable())
	}
	box.silence = fmt.Errorf("no %s has arrived on %s", t.typ.Name, box.Name())
	return box, nil
}

// arrivalsOf decodes a message once, although it comes twice.
func (b *inbox) arrivalsOf(typ rosidl.Message[dynamic.Value]) rosidl.Message[arrival] {
	return rosidl.Message[arrival]{Info: typ.Info, Decode: func(a *arrival, d *cdr.Decoder) {
		*a = arrival{digest: maphash.Bytes(b.seed, d.Unread()), at: b.opened.node.Clock().Now()}
		if b.count > 0 && b.at(b.count-1).digest == a.digest {
			a.message = b.at(b.count - 1).message
		} else {
			typ.Decode(&a.message, d)
		}
	}}
}

// keep has older messages keep these fields too.
func (b *inbox) keep(fields []dynamic.Path) {
	for _, field := range fields {
		if !slices.ContainsFunc(b.read, func(kept dynamic.Path) bool { return kept.String() == field.String() }) {
			b.read = append(b.read, field)
		}
	}
}

func (b *inbox) add(a *arrival) {
	if b.count > 0 {
		older := b.at(b.count - 1)
		older.message = older.message.Only(b.read)
	}
	*b.at(b.count) = *a
	b.count++
}

// addReliable lets a message take the place of its own copy, if that came just before it.
func (b *inbox) addReliable(a *arrival) {
	a.reliably = true
	if b.count > 0 {
		if latest := b.at(b.count - 1); !latest.reliably && b.areCopies(latest, a) {
			latest.reliably, latest.at = true, a.at
			return
		}
	}
	b.add(a)
}

func (b *inbox) addUnlessCopy(a *arrival) {
	a.bestEffort = true
	for i := b.oldest(); i < b.count; i++ {
		if earlier := b.at(i); !earlier.bestEffort && b.areCopies(earlier, a) {
			earlier.bestEffort = true
			return
		}
	}
	b.add(a)
}

func (b *inbox) areCopies(earlier, later *arrival) bool {
	return earlier.digest == later.digest && b.age(earlier) < copyLag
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

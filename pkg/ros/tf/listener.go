package tf

import (
	"errors"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

const (
	// queueDepth is how many messages may gather between two looks at them.
	queueDepth = 1000
	// For settleTime after the clock jumps back, a transform stamped more than
	// maxLead ahead of it is a straggler from before. Localisers lead by about a second.
	settleTime = time.Second
	maxLead    = 2 * time.Second
)

// A Listener keeps a Buffer up to date from /tf and /tf_static. It reads them in
// batches and before each lookup, so an idle node is rarely woken. Lookups never wait.
type Listener struct {
	node           *ros.Node
	buffer         Buffer
	moving, static *ros.Subscription
	stopWatching   func()
	settledAt      time.Time // loop time
	ignored        ros.Throttle
	watchers       []*func(*Buffer)
}

// NewListener subscribes to the transforms of node's graph. The caller closes it.
func NewListener(node *ros.Node) (*Listener, error) {
	l := &Listener{node: node}
	var err error
	l.moving, err = ros.SubscribeBatched(node, tf2_msgs.TFMessageType(), "/tf", ros.QoS{Depth: queueDepth, Stream: true}, l.onMoving)
	if err != nil {
		return nil, err
	}
	l.static, err = ros.SubscribeBatched(node, tf2_msgs.TFMessageType(), "/tf_static", ros.QoS{Depth: queueDepth, TransientLocal: true}, l.onStatic)
	if err != nil {
		return nil, errors.Join(err, l.moving.Close())
	}
	l.stopWatching = node.Clock().OnJump(l.onJump)
	return l, nil
}

// Lookup is Buffer.Lookup on all that has arrived.
func (l *Listener) Lookup(target, source string, at time.Time) (geometry_msgs.TransformStamped, error) {
	return l.current().Lookup(target, source, at)
}

// TransformPose is Buffer.TransformPose on all that has arrived.
func (l *Listener) TransformPose(pose geometry_msgs.PoseStamped, target string) (geometry_msgs.PoseStamped, error) {
	return l.current().TransformPose(pose, target)
}

// PoseOf is Buffer.PoseOf on all that has arrived.
func (l *Listener) PoseOf(frame, in string) (geometry_msgs.PoseStamped, error) {
	return l.current().PoseOf(frame, in)
}

// Watch calls updated after each message of /tf, until stop is called. It is for what must miss no pose,
// and is called in batches, so it tells the time by the stamps. It may use only the Buffer that it is given.
func (l *Listener) Watch(updated func(*Buffer)) (stop func()) {
	l.watchers = append(l.watchers, &updated)
	return func() {
		l.watchers = slices.DeleteFunc(l.watchers, func(w *func(*Buffer)) bool { return w == &updated })
	}
}

// Close unsubscribes.
func (l *Listener) Close() error {
	l.stopWatching()
	return errors.Join(l.moving.Close(), l.static.Close())
}

func (l *Listener) current() *Buffer {
	l.node.Clock().Now() // Brings any jump to light.
	l.static.Drain()
	l.moving.Drain()
	return &l.buffer
}

func (l *Listener) onStatic(message *tf2_msgs.TFMessage) {
	for i := range message.Transforms {
		l.report(l.buffer.SetStatic(&message.Transforms[i]))
	}
}

func (l *Listener) onMoving(message *tf2_msgs.TFMessage) {
	now := stamp(l.node.Clock().Now().UnixNano()) // First, so that a jump does not clear what follows it.
	settling := l.node.Loop().Now().Before(l.settledAt)
	for i := range message.Transforms {
		t := &message.Transforms[i]
		at := stampOf(t.Header.Stamp)
		if settling && at > now+stamp(maxLead) {
			continue
		}
		// While settling, a frame's step back is its own sign of the jump.
		if f := l.buffer.frames[frameName(t.ChildFrameID)]; f != nil && at < f.newest().stamp && (settling || f.supersededBy(at, now)) {
			l.buffer.remove(f)
		}
		l.report(l.buffer.Set(t))
	}
	for _, updated := range l.watchers {
		(*updated)(&l.buffer)
	}
}

// supersededBy reports whether a stamp is too old for f's history, yet agrees
// better with our clock. Keeping that history would freeze the frame after one
// stamp from the future, or after the system clock was set back.
func (f *frame) supersededBy(at, now stamp) bool {
	newest := f.newest().stamp
	return now != 0 && at < newest-stamp(History) && now-at < newest-now
}

func (l *Listener) onJump(delta time.Duration) {
	if delta >= 0 {
		return
	}
	l.buffer.ClearMoving()
	l.settledAt = l.node.Loop().Now().Add(settleTime)
	l.moving.Drain()
}

func (l *Listener) report(err error) {
	if err != nil {
		l.ignored.Warn(l.node, "Ignored a transform", err)
	}
}

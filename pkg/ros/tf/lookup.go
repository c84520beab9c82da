package tf

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
)

// The reasons why a lookup fails, for errors.Is.
var (
	ErrUnknownFrame = errors.New("unknown frame")
	ErrNotConnected = errors.New("the frames are not connected")
	ErrLoop         = errors.New("the frames form a loop")
	// ErrTooNew means that the transform for that time has not arrived yet.
	ErrTooNew = errors.New("extrapolation into the future")
	// ErrExpired means that the time is before the oldest transform that is kept.
	ErrExpired = errors.New("extrapolation into the past")
)

// Lookup returns the transform that takes coordinates in source to those in
// target. The zero time, and the Unix epoch, mean the latest time at which every
// link between them is known. Its error names both frames.
func (b *Buffer) Lookup(target, source string, at time.Time) (geometry_msgs.TransformStamped, error) {
	if at.IsZero() {
		return b.lookup(target, source, latest)
	}
	return b.lookup(target, source, stamp(at.UnixNano()))
}

// TransformPose expresses pose in target at the pose's stamp, or at the latest time if that is zero.
func (b *Buffer) TransformPose(pose geometry_msgs.PoseStamped, target string) (geometry_msgs.PoseStamped, error) {
	t, err := b.lookup(target, pose.Header.FrameID, stampOf(pose.Header.Stamp))
	if err != nil {
		return geometry_msgs.PoseStamped{}, err
	}
	t.Transform = compose(t.Transform, transform{Translation: vector(pose.Pose.Position), Rotation: pose.Pose.Orientation})
	return asPose(t), nil
}

// PoseOf returns the latest pose of frame's origin in another frame.
func (b *Buffer) PoseOf(frame, in string) (geometry_msgs.PoseStamped, error) {
	t, err := b.lookup(in, frame, latest)
	return asPose(t), err
}

func asPose(t geometry_msgs.TransformStamped) geometry_msgs.PoseStamped {
	return geometry_msgs.PoseStamped{
		Header: t.Header,
		Pose:   geometry_msgs.Pose{Position: geometry_msgs.Point(t.Transform.Translation), Orientation: t.Transform.Rotation},
	}
}

func (b *Buffer) lookup(target, source string, at stamp) (geometry_msgs.TransformStamped, error) {
	target, source = frameName(target), frameName(source)
	t, common, err := b.connect(target, source, at)
	if err == nil && at == latest && common != latest {
		at = common
		t, _, err = b.connect(target, source, at)
	}
	if err != nil {
		return geometry_msgs.TransformStamped{}, fmt.Errorf("no transform from %.80q to %.80q: %w", source, target, err)
	}
	if f := b.frames[source]; f != nil && target == source && at == latest {
		at = f.newest().stamp
	}
	return geometry_msgs.TransformStamped{
		Header:       std_msgs.Header{Stamp: builtin_interfaces.TimeOf(time.Unix(0, int64(at))), FrameID: target},
		ChildFrameID: source,
		Transform:    t,
	}, nil
}

// A step is one ancestor on the way up from a frame.
type step struct {
	frame     string
	transform transform // from the starting frame to this one
	common    stamp     // the earliest stamp among the moving links so far
}

// connect climbs from both frames and joins them at their nearest shared
// ancestor, so that trouble above that ancestor does not matter.
func (b *Buffer) connect(target, source string, at stamp) (transform, stamp, error) {
	if target == "" || source == "" {
		return transform{}, 0, fmt.Errorf("%w: its name is empty", ErrUnknownFrame)
	}
	b.chain = b.chain[:0]
	fromSource, sourceEnd := b.climb(source, at)
	fromTarget, targetEnd := b.climb(target, at)
	for _, up := range fromSource {
		if i := indexOf(fromTarget, up.frame); i >= 0 {
			down := fromTarget[i]
			return compose(invert(down.transform), up.transform), earlier(up.common, down.common), nil
		}
	}
	for _, name := range [...]string{target, source} {
		if !b.knows(name) {
			return transform{}, 0, fmt.Errorf("%w %.80q", ErrUnknownFrame, name)
		}
	}
	for _, end := range [...]*frame{sourceEnd, targetEnd} {
		if end != nil {
			return transform{}, 0, end.obstacle(at)
		}
	}
	return transform{}, 0, fmt.Errorf("%w: their trees have the roots %q and %q",
		ErrNotConnected, fromSource[len(fromSource)-1].frame, fromTarget[len(fromTarget)-1].frame)
}

// climb returns the named frame and its ancestors at a time, and the frame that
// it could not get past, which is nil if it reached a root.
func (b *Buffer) climb(name string, at stamp) (steps []step, stuck *frame) {
	start := len(b.chain)
	here := step{frame: name, transform: identity()}
	for {
		b.chain = append(b.chain, here)
		steps = b.chain[start:]
		f := b.frames[here.frame]
		if f == nil {
			return steps, nil
		}
		f.needed = true
		b.unpack(f)
		link, ok := f.linkAt(at)
		if !ok || indexOf(steps, link.parent) >= 0 {
			return steps, f
		}
		here = step{link.parent, compose(link.transform, here.transform), earlier(here.common, link.stamp)}
	}
}

func (f *frame) linkAt(at stamp) (sample, bool) {
	if f.static || at == latest {
		return *f.newest(), true
	}
	return f.sampleAt(at)
}

// obstacle says why climb could not get past f.
func (f *frame) obstacle(at stamp) error {
	if _, ok := f.linkAt(at); ok {
		return fmt.Errorf("%w through %q", ErrLoop, f.name)
	}
	reason := ErrExpired
	if at > f.newest().stamp {
		reason = ErrTooNew
	}
	return fmt.Errorf("%w: time %s is needed, but %q in %q is known from %s to %s",
		reason, at, f.name, f.newest().parent, f.at(0).stamp, f.newest().stamp)
}

func (b *Buffer) knows(name string) bool {
	for _, f := range b.frames {
		if f.name == name || f.newest().parent == name {
			return true
		}
	}
	return false
}

func indexOf(steps []step, frame string) int {
	return slices.IndexFunc(steps, func(s step) bool { return s.frame == frame })
}

// earlier returns the earlier of two stamps, of which latest sets no limit.
func earlier(a, b stamp) stamp {
	if a == latest || b != latest && b < a {
		return b
	}
	return a
}

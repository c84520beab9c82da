// Package tf tracks coordinate frames over time, as tf2 does.
package tf

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
)

// History is how far back from its newest transform a frame is remembered.
const History = 10 * time.Second

// These bound a Buffer's memory whatever is published. A real robot stays far below them.
const (
	maxFrames     = 4096
	maxNameLength = 256
	maxRing       = 1 << 14 // samples in one frame: History at 1.6 kHz
	maxSamples    = 1 << 19 // in all rings together, after which only the small ones grow
	smallRing     = 32
)

// normTolerance is how far a rotation's squared length may be from 1, as in tf2.
const normTolerance = 0.01

// ErrTooOld refuses a transform that is more than History older than its frame's newest.
var ErrTooOld = errors.New("it is older than the frame's history")

// A Buffer holds the recent transforms between frames. The zero Buffer is empty.
// It is for one goroutine. A leading slash in a frame's name is ignored everywhere.
type Buffer struct {
	frames   map[string]*frame // by child; a root has no entry
	capacity int               // of all rings and backlogs together, in samples
	updates  uint64
	chain    []step // scratch space of a lookup
}

// A frame that nobody asks about, as most of a robot's joints are, has only its newest sample in
// its history, and the rest in a backlog. They move to the history when a lookup first passes through it.
type frame struct {
	history
	backlog *backlog // nil for a static frame, and once unpacked
	name    string
	static  bool
	needed  bool   // a lookup has passed through it
	updated uint64 // Buffer.updates at its last transform
}

// Set records a transform of a moving frame, or says why it is ignored.
func (b *Buffer) Set(t *geometry_msgs.TransformStamped) error { return b.set(t, false) }

// SetStatic records a transform that holds at all times, or says why it is ignored.
func (b *Buffer) SetStatic(t *geometry_msgs.TransformStamped) error { return b.set(t, true) }

// ClearMoving forgets all but the static transforms.
func (b *Buffer) ClearMoving() {
	for _, f := range b.frames {
		if !f.static {
			b.remove(f)
		}
	}
}

func (b *Buffer) set(t *geometry_msgs.TransformStamped, static bool) error {
	parent, child := frameName(t.Header.FrameID), frameName(t.ChildFrameID)
	err := validate(parent, child, t.Transform)
	if err == nil {
		s := sample{parent: parent, transform: transform{Translation: t.Transform.Translation, Rotation: normalize(t.Transform.Rotation)}}
		if !static {
			s.stamp = stampOf(t.Header.Stamp)
		}
		err = b.record(b.frameFor(child, static), s)
	}
	if err != nil {
		return fmt.Errorf("transform of %.80q in %.80q: %w", child, parent, err)
	}
	return nil
}

func validate(parent, child string, t transform) error {
	sum := t.Translation.X + t.Translation.Y + t.Translation.Z + dot(t.Rotation, t.Rotation)
	switch {
	case parent == "" || child == "":
		return errors.New("a frame has no name")
	case max(len(parent), len(child)) > maxNameLength:
		return fmt.Errorf("a frame's name is longer than %d bytes", maxNameLength)
	case parent == child:
		return errors.New("a frame cannot be its own parent")
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		return errors.New("it holds NaN or infinity")
	case math.Abs(dot(t.Rotation, t.Rotation)-1) > normTolerance:
		return errors.New("its rotation is not a unit quaternion")
	}
	return nil
}

func (b *Buffer) record(f *frame, s sample) error {
	if f.count > 0 && s.stamp < f.newest().stamp-stamp(History) {
		return ErrTooOld
	}
	if f.backlog != nil && f.count > 0 && s.stamp >= f.newest().stamp && s.parent == f.newest().parent {
		b.pack(f, s)
	} else {
		b.unpack(f)
		b.insert(f, s)
	}
	b.updates++
	f.updated = b.updates
	return nil
}

// pack makes s the only sample in f's history.
func (b *Buffer) pack(f *frame, s sample) {
	older := f.backlog
	b.capacity -= older.count
	if s.stamp > f.newest().stamp {
		older.push(f.newest())
	}
	*f.newest() = s
	for older.count > 0 && (older.oldestStamp() < s.stamp-stamp(History) || !b.mayGrow(older.count)) {
		older.dropOldest()
	}
	b.capacity += older.count
}

// unpack gives f its whole history, from now on. A new frame has nothing to unpack.
func (b *Buffer) unpack(f *frame) {
	if f.backlog == nil || f.count == 0 {
		return
	}
	older, newest := f.backlog, *f.newest()
	b.capacity -= older.count
	f.backlog = nil
	f.dropOldest()
	for older.count > 0 {
		b.insert(f, older.pop(newest.parent))
	}
	b.insert(f, newest)
}

func (b *Buffer) insert(f *frame, s sample) {
	f.dropBefore(s.stamp - stamp(History))
	if size := len(f.ring); f.full() && !f.static && b.mayGrow(size) {
		f.resize(2 * size)
		b.capacity += size
	}
	f.insert(s)
}

// mayGrow reports whether there is room for a frame to take size more samples.
func (b *Buffer) mayGrow(size int) bool {
	return size < maxRing && (size < smallRing || b.capacity+size <= maxSamples)
}

// frameFor returns the named frame, afresh if it has changed between static and moving.
func (b *Buffer) frameFor(name string, static bool) *frame {
	if f := b.frames[name]; f != nil {
		if f.static == static {
			return f
		}
		b.remove(f)
	}
	if b.frames == nil {
		b.frames = map[string]*frame{}
	}
	if len(b.frames) == maxFrames {
		b.evict()
	}
	f := &frame{name: name, static: static, history: history{ring: make([]sample, 1)}}
	if !static {
		f.backlog = new(backlog)
	}
	b.frames[name] = f
	b.capacity++
	return f
}

// evict makes room by forgetting the quarter of the frames that matter least.
func (b *Buffer) evict() {
	frames := slices.SortedFunc(maps.Values(b.frames), func(x, y *frame) int {
		return cmp.Or(cmp.Compare(x.importance(), y.importance()), cmp.Compare(x.updated, y.updated))
	})
	for _, f := range frames[:len(frames)/4] {
		b.remove(f)
	}
}

// importance puts a frame that is in use above one that will not be sent again,
// and both above the passing frames of, say, an object tracker.
func (f *frame) importance() int {
	switch {
	case f.needed:
		return 3
	case f.static:
		return 2
	case f.count > 1 || f.backlog != nil && f.backlog.count > 0:
		return 1
	}
	return 0
}

func (b *Buffer) remove(f *frame) {
	delete(b.frames, f.name)
	b.capacity -= len(f.ring)
	if f.backlog != nil {
		b.capacity -= f.backlog.count
	}
}

func frameName(id string) string { return strings.TrimPrefix(id, "/") }

func stampOf(t builtin_interfaces.Time) stamp {
	return stamp(t.Sec)*stamp(time.Second) + stamp(t.Nanosec)
}

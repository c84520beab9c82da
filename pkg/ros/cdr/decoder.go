package cdr

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unsafe"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// ErrShort means that a payload ends before its last field does.
var ErrShort = errors.New("the payload is cut short")

// Decoder reads one payload at a time, in either byte order. Call Reset before
// each. After an error every read gives zero. As in ROS 2, bytes after the last
// field are ignored. Nothing that it returns points into the payload.
type Decoder struct {
	body    []byte
	pos     int
	err     error
	swapped bool
	distro  distro.Distro
	names   *nameCache // made on first use: most endpoints never decode a string
}

// Reset starts on a payload, header included, from distribution from.
func (d *Decoder) Reset(from distro.Distro, payload []byte) {
	d.body, d.pos, d.err, d.distro = nil, 0, nil, from
	switch {
	case len(payload) < headerSize:
		d.Fail(ErrShort)
	case payload[0] != 0 || payload[1] > littleEndian:
		d.Fail(fmt.Errorf("the payload is not plain CDR: it starts with % x", payload[:2]))
	default:
		d.body, d.swapped = payload[headerSize:], payload[1] == bigEndian
	}
}

// Distro returns the distribution whose layouts are being read.
func (d *Decoder) Distro() distro.Distro { return d.distro }

// Unread returns the rest of the payload, which the caller must neither change nor keep.
func (d *Decoder) Unread() []byte { return d.body[d.pos:] }

// Err returns the first error since Reset.
func (d *Decoder) Err() error { return d.err }

// Fail records err, unless there is an error already, and ends the payload.
func (d *Decoder) Fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.body, d.pos = nil, 0
}

// take returns the next n bytes after aligning, or nil if there are fewer.
func (d *Decoder) take(n, alignment int) []byte {
	start := (d.pos + alignment - 1) &^ (alignment - 1)
	if n > len(d.body)-start {
		d.Fail(ErrShort)
		return nil
	}
	d.pos = start + n
	return d.body[start:d.pos]
}

// Bool reads a bool.
func (d *Decoder) Bool() bool {
	v := d.Uint8()
	if v > 1 {
		d.Fail(fmt.Errorf("a bool holds %d", v))
	}
	return v == 1
}

// Uint8 reads a uint8, a byte or a char.
func (d *Decoder) Uint8() uint8 {
	if b := d.take(1, 1); len(b) == 1 {
		return b[0]
	}
	return 0
}

// Uint16 reads a uint16.
func (d *Decoder) Uint16() (v uint16) {
	if b := d.take(2, 2); len(b) == 2 {
		v = binary.LittleEndian.Uint16(b)
	}
	if d.swapped {
		return bits.ReverseBytes16(v)
	}
	return v
}

// Uint32 reads a uint32.
func (d *Decoder) Uint32() (v uint32) {
	if b := d.take(4, 4); len(b) == 4 {
		v = binary.LittleEndian.Uint32(b)
	}
	if d.swapped {
		return bits.ReverseBytes32(v)
	}
	return v
}

// Uint64 reads a uint64.
func (d *Decoder) Uint64() (v uint64) {
	if b := d.take(8, 8); len(b) == 8 {
		v = binary.LittleEndian.Uint64(b)
	}
	if d.swapped {
		return bits.ReverseBytes64(v)
	}
	return v
}

// Int8 reads an int8.
func (d *Decoder) Int8() int8 { return int8(d.Uint8()) }

// Int8s fills dst, faster than Int8 would.
func (d *Decoder) Int8s(dst []int8) { d.Raw(octets(dst)) }

func octets(s []int8) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

// Int16 reads an int16.
func (d *Decoder) Int16() int16 { return int16(d.Uint16()) }

// Int32 reads an int32.
func (d *Decoder) Int32() int32 { return int32(d.Uint32()) }

// Int64 reads an int64.
func (d *Decoder) Int64() int64 { return int64(d.Uint64()) }

// Float32 reads a float32.
func (d *Decoder) Float32() float32 { return math.Float32frombits(d.Uint32()) }

// Float64 reads a float64.
func (d *Decoder) Float64() float64 { return math.Float64frombits(d.Uint64()) }

// Float64s fills dst, faster than Float64 would.
func (d *Decoder) Float64s(dst []float64) {
	if len(dst) == 0 {
		return // with no padding
	}
	b := d.take(8*len(dst), 8)
	if b == nil {
		clear(dst)
		return
	}
	for i := range dst {
		v := binary.LittleEndian.Uint64(b[8*i:])
		if d.swapped {
			v = bits.ReverseBytes64(v)
		}
		dst[i] = math.Float64frombits(v)
	}
}

// Raw fills dst with the elements of a byte array or sequence.
func (d *Decoder) Raw(dst []byte) { copy(dst, d.take(len(dst), 1)) }

// Length starts a sequence of at most bound elements, each of which takes at
// least elementSize bytes, and returns how many there are. It refuses a length
// that the payload cannot hold, so the caller may allocate that many.
func (d *Decoder) Length(elementSize, bound int) int {
	return d.length("sequence", elementSize, bound)
}

func (d *Decoder) length(what string, elementSize, bound int) int {
	n := uint64(d.Uint32())
	switch {
	case n*uint64(elementSize) > uint64(len(d.body)-d.pos):
		d.Fail(ErrShort)
	case bound != Unbounded && int(n) > bound:
		d.Fail(boundError(what, int(n), bound))
	default:
		return int(n)
	}
	return 0
}

// String reads a string of at most bound bytes. It allocates nothing if the
// text equals old, the value being replaced, or is a name it has just read.
func (d *Decoder) String(old string, bound int) string {
	b := d.take(d.Length(1, Unbounded), 1)
	if len(b) == 0 {
		return ""
	}
	text, terminator := b[:len(b)-1], b[len(b)-1]
	switch {
	case terminator != 0:
		d.Fail(errors.New("a string has no terminator"))
		return ""
	case bound != Unbounded && len(text) > bound:
		d.Fail(boundError("string", len(text), bound))
		return ""
	case string(text) == old:
		return old
	default:
		if d.names == nil {
			d.names = new(nameCache)
		}
		return d.names.intern(text)
	}
}

// WString reads a wstring of at most bound UTF-16 units.
func (d *Decoder) WString(bound int) string {
	units := make([]uint16, d.length("wstring", 4, bound))
	for i := range units {
		units[i] = uint16(d.Uint32())
	}
	return string(utf16.Decode(units))
}

// Resize returns s with n elements, in its own storage if that is large enough.
// The elements keep old values, for the caller to overwrite.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s[:cap(s)], n-cap(s))
	}
	return s[:n]
}

// nameCache remembers short strings, so that the frame ids that repeat within
// a path, and from one transform to the next, share one allocation.
type nameCache [128]string

func (c *nameCache) intern(text []byte) string {
	const longestName = 64
	if len(text) > longestName {
		return string(text)
	}
	var hash uint
	for _, b := range text {
		hash = hash*31 + uint(b)
	}
	slot := &c[hash%uint(len(c))]
	if *slot != string(text) {
		*slot = string(text)
	}
	return *slot
}

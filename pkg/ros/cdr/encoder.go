// Package cdr reads and writes plain CDR, the format of ROS 2 payloads.
//
// Both directions keep their first error and report it at the end, so that a
// codec is a straight list of fields. Both carry the ROS distribution, since
// a type's layout can depend on it.
package cdr

import (
	"encoding/binary"
	"fmt"
	"math"
	"unicode/utf16"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// A payload starts with a header that names its byte order. Alignment counts
// from the end of that header.
const (
	headerSize   = 4
	bigEndian    = 0
	littleEndian = 1
)

// Unbounded is the bound of a string or sequence that has none.
const Unbounded = 0

// Encoder writes one little-endian payload at a time. Call Reset before each.
type Encoder struct {
	buf    []byte
	err    error
	distro distro.Distro
}

// Reset starts a payload for distribution d. It reuses the buffer, so what
// Bytes returned before is no longer valid.
func (e *Encoder) Reset(d distro.Distro) {
	*e = Encoder{buf: append(e.buf[:0], 0, littleEndian, 0, 0), distro: d}
}

// Distro returns the distribution whose layouts are being written.
func (e *Encoder) Distro() distro.Distro { return e.distro }

// Bytes returns the payload, header included. It is valid until the next Reset.
func (e *Encoder) Bytes() []byte { return e.buf }

// Err returns the first error since Reset: a value that exceeds its bound.
func (e *Encoder) Err() error { return e.err }

// Fail records err, unless there is an error already.
func (e *Encoder) Fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *Encoder) align(size int) {
	for (len(e.buf)-headerSize)&(size-1) != 0 {
		e.buf = append(e.buf, 0)
	}
}

// Bool writes a bool.
func (e *Encoder) Bool(v bool) {
	if v {
		e.Uint8(1)
	} else {
		e.Uint8(0)
	}
}

// Uint8 writes a uint8, a byte or a char.
func (e *Encoder) Uint8(v uint8) { e.buf = append(e.buf, v) }

// Uint16 writes a uint16.
func (e *Encoder) Uint16(v uint16) {
	e.align(2)
	e.buf = binary.LittleEndian.AppendUint16(e.buf, v)
}

// Uint32 writes a uint32.
func (e *Encoder) Uint32(v uint32) {
	e.align(4)
	e.buf = append(e.buf, byte(v), byte(v>>8), byte(v>>16), byte(v>>24))
}

// Uint64 writes a uint64.
func (e *Encoder) Uint64(v uint64) {
	e.align(8)
	// Appending in place, unlike binary.AppendUint64, stores no pointer, and so never waits for the collector.
	e.buf = append(e.buf, byte(v), byte(v>>8), byte(v>>16), byte(v>>24), byte(v>>32), byte(v>>40), byte(v>>48), byte(v>>56))
}

// Int8 writes an int8.
func (e *Encoder) Int8(v int8) { e.Uint8(uint8(v)) }

// Int8s writes values with no length before them, faster than Int8 would.
func (e *Encoder) Int8s(values ...int8) { e.Raw(octets(values)) }

// Int16 writes an int16.
func (e *Encoder) Int16(v int16) { e.Uint16(uint16(v)) }

// Int32 writes an int32.
func (e *Encoder) Int32(v int32) { e.Uint32(uint32(v)) }

// Int64 writes an int64.
func (e *Encoder) Int64(v int64) { e.Uint64(uint64(v)) }

// Float32 writes a float32.
func (e *Encoder) Float32(v float32) { e.Uint32(math.Float32bits(v)) }

// Float64 writes a float64.
func (e *Encoder) Float64(v float64) { e.Uint64(math.Float64bits(v)) }

// Float64s writes values with no length before them, faster than Float64 would.
func (e *Encoder) Float64s(values ...float64) {
	if len(values) == 0 {
		return // with no padding
	}
	e.align(8)
	start := len(e.buf)
	e.buf = Resize(e.buf, start+8*len(values))
	b := e.buf[start:]
	for i, v := range values {
		binary.LittleEndian.PutUint64(b[8*i:], math.Float64bits(v))
	}
}

// Raw writes the elements of a byte array or sequence.
func (e *Encoder) Raw(v []byte) { e.buf = append(e.buf, v...) }

// Length starts a sequence of n elements, which may have at most bound.
func (e *Encoder) Length(n, bound int) {
	e.checkBound("sequence", n, bound)
	e.Uint32(uint32(n))
}

// String writes a string of at most bound bytes.
func (e *Encoder) String(v string, bound int) {
	e.checkBound("string", len(v), bound)
	e.Uint32(uint32(len(v) + 1))
	e.buf = append(e.buf, v...)
	e.buf = append(e.buf, 0)
}

// WString writes a wstring of at most bound UTF-16 units. ROS 2 gives each
// unit four bytes and writes no terminator.
func (e *Encoder) WString(v string, bound int) {
	units := utf16.Encode([]rune(v))
	e.checkBound("wstring", len(units), bound)
	e.Uint32(uint32(len(units)))
	for _, unit := range units {
		e.Uint32(uint32(unit))
	}
}

func (e *Encoder) checkBound(what string, n, bound int) {
	if bound != Unbounded && n > bound {
		e.Fail(boundError(what, n, bound))
	}
}

func boundError(what string, n, bound int) error {
	return fmt.Errorf("a %s of length %d exceeds its bound of %d", what, n, bound)
}

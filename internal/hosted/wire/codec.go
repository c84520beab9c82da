// Package wire is what the navigator and the host of C++ plugins say to each other. plugin_host/src/wire.hpp is its twin.
//
// A frame is four bytes of length, little-endian, then the kind of message and its fields in order. Every number is an
// unsigned varint. A text or a list starts with its length.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Version changes with any message.
const Version = 1

// MaxFrame is far above a path of 100,000 poses.
const MaxFrame = 256 << 20

const headerSize = 4

var errShort = errors.New("a message is cut short")

// A Message is a pointer to one of this package's messages.
type Message interface {
	kind() kind
	fields(*coder)
}

// Append adds the frame of m to buf.
func Append(buf []byte, m Message) []byte {
	start := len(buf)
	c := coder{buf: append(buf, 0, 0, 0, 0, byte(m.kind()))}
	m.fields(&c)
	binary.LittleEndian.PutUint32(c.buf[start:], uint32(len(c.buf)-start-headerSize))
	return c.buf
}

// Next takes the first message off a stream, or returns nil if that is not all there yet. It shares no memory with the stream.
func Next(stream []byte) (m Message, rest []byte, err error) {
	if len(stream) < headerSize {
		return nil, stream, nil
	}
	size := int(binary.LittleEndian.Uint32(stream))
	if size == 0 || size > MaxFrame {
		return nil, stream, fmt.Errorf("a message claims to have %d bytes", size)
	}
	if len(stream)-headerSize < size {
		return nil, stream, nil
	}
	frame, rest := stream[headerSize:][:size], stream[headerSize+size:]
	if m = newMessage(kind(frame[0])); m == nil {
		return nil, stream, fmt.Errorf("there is no message of kind %d", frame[0])
	}
	c := coder{buf: frame[1:], reading: true}
	if m.fields(&c); c.err == nil && len(c.buf) > 0 {
		c.err = errors.New("a message is too long")
	}
	if c.err != nil {
		return nil, stream, c.err
	}
	return m, rest, nil
}

// A coder writes fields or reads them, so that each message lists its own once.
type coder struct {
	buf     []byte
	reading bool
	err     error
}

func number[T ~uint8 | ~uint32 | ~uint64](c *coder, n *T) {
	if !c.reading {
		c.buf = binary.AppendUvarint(c.buf, uint64(*n))
		return
	}
	value, size := binary.Uvarint(c.buf)
	if size <= 0 || uint64(T(value)) != value {
		c.buf, c.err = nil, errShort
		return
	}
	*n, c.buf = T(value), c.buf[size:]
}

func flag(c *coder, set *bool) {
	var n uint8
	if *set {
		n = 1
	}
	number(c, &n)
	*set = n != 0
}

// length refuses more items than there are bytes left, so the caller may allocate that many.
func length(c *coder, have int) int {
	n := uint32(have)
	if number(c, &n); c.reading && int(n) > len(c.buf) {
		c.buf, c.err = nil, errShort
		return 0
	}
	return int(n)
}

func text[T string | []byte](c *coder, s *T) {
	n := length(c, len(*s))
	if !c.reading {
		c.buf = append(c.buf, *s...)
	} else if n > 0 {
		*s, c.buf = T(string(c.buf[:n])), c.buf[n:]
	}
}

func list[T any](c *coder, items *[]T, item func(*coder, *T)) {
	n := length(c, len(*items))
	for i := 0; i < n && c.err == nil; i++ {
		if c.reading {
			*items = append(*items, *new(T))
		}
		item(c, &(*items)[i])
	}
}

func id(c *coder, uuid *[16]byte) {
	raw := uuid[:]
	text(c, &raw)
	copy(uuid[:], raw)
}

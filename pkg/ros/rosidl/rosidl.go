// Package rosidl describes ROS 2 message, service and action types: their
// names, hashes and codecs.
//
// A descriptor is a plain value. The packages under msgs/ hold generated ones,
// and package dynamic makes them at run time.
package rosidl

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// Hashes holds a type's REP 2011 hashes, indexed by distribution. An empty
// entry means that the hash is the same as in the distribution before.
type Hashes [distro.Lyrical + 1]string

// Info identifies a type.
type Info struct {
	Name    string     // such as "nav_msgs/msg/Path" or "std_srvs/srv/Trigger_Request"
	Distros distro.Set // where the type exists
	Hashes  Hashes
}

// Hash returns the type's hash in d, "RIHS01_…". It is empty on Humble, which
// has no hashes, and where the type does not exist.
func (i Info) Hash(d distro.Distro) string {
	if !i.Distros.Has(d) {
		return ""
	}
	for ; d >= distro.Jazzy; d-- {
		if i.Hashes[d] != "" {
			return i.Hashes[d]
		}
	}
	return ""
}

// Message describes a message type whose values are T.
type Message[T any] struct {
	Info
	Encode func(*T, *cdr.Encoder)
	Decode func(*T, *cdr.Decoder) // overwrites every field
	New    func() T               // a value with the definition's defaults
}

// Service describes a service type.
type Service[Req, Resp any] struct {
	Info
	Request  Message[Req]
	Response Message[Resp]
}

// A codec's state escapes through the function fields of a Message, so without
// these pools every call would allocate.
var (
	encoders = sync.Pool{New: func() any { return new(cdr.Encoder) }}
	decoders = sync.Pool{New: func() any { return new(cdr.Decoder) }}
)

// Marshal returns v as a payload for distribution d, which the caller may keep.
// Fields that d lacks are left out.
func (m Message[T]) Marshal(d distro.Distro, v *T) ([]byte, error) {
	if !m.Distros.Has(d) {
		return nil, absentError(m.Name, d)
	}
	e := encoders.Get().(*cdr.Encoder)
	defer encoders.Put(e)
	e.Reset(d)
	m.Encode(v, e)
	if err := e.Err(); err != nil {
		return nil, fmt.Errorf("encode %s: %w", m.Name, err)
	}
	return bytes.Clone(e.Bytes()), nil
}

// Unmarshal reads a payload from distribution d into v. Fields that d lacks
// get their defaults. It writes into the slices that v already has, so nobody
// else may hold them. After an error, v holds nothing of use.
func (m Message[T]) Unmarshal(d distro.Distro, payload []byte, v *T) error {
	if !m.Distros.Has(d) {
		return absentError(m.Name, d)
	}
	dec := decoders.Get().(*cdr.Decoder)
	defer decoders.Put(dec)
	dec.Reset(d, payload)
	m.Decode(v, dec)
	if err := dec.Err(); err != nil {
		return fmt.Errorf("decode %s as %s lays it out: %w", m.Name, d, err)
	}
	return nil
}

func absentError(name string, d distro.Distro) error {
	return fmt.Errorf("%s does not exist in the %s distribution", name, d)
}

// EqualSlices compares two slices of messages without copying their elements.
func EqualSlices[T any](a, b []T, equal func(*T, *T) bool) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !equal(&a[i], &b[i]) {
			return false
		}
	}
	return true
}

package ros

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// A codec converts one endpoint's values, reusing its buffers from one to the next.
type codec[T any] struct {
	typ     rosidl.Message[T]
	distro  distro.Distro
	encoder cdr.Encoder
	decoder cdr.Decoder
}

func newCodec[T any](node *Node, typ rosidl.Message[T]) *codec[T] {
	return &codec[T]{typ: typ, distro: node.distro}
}

// encode returns a payload that is valid until the next call.
func (c *codec[T]) encode(v *T) ([]byte, error) {
	c.encoder.Reset(c.distro)
	c.typ.Encode(v, &c.encoder)
	if err := c.encoder.Err(); err != nil {
		return nil, fmt.Errorf("cannot encode %s: %w", c.typ.Name, err)
	}
	return c.encoder.Bytes(), nil
}

func (c *codec[T]) decode(payload []byte, v *T) error {
	c.decoder.Reset(c.distro, payload)
	c.typ.Decode(v, &c.decoder)
	if err := c.decoder.Err(); err != nil {
		return fmt.Errorf("not a %s of ROS 2 %s: %w", c.typ.Name, c.distro, err)
	}
	return nil
}

func (c *codec[T]) wireType() WireType {
	return WireType{Name: c.typ.Name, Hash: c.typ.Hash(c.distro)}
}

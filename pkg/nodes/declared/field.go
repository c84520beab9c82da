package declared

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

// A field is a part of a message, as a port or an expression sees it.
type field struct {
	path dynamic.Path
	yaw  bool // of the quaternion at path

	// An input may be of another type than its field.
	source  *dynamic.Type
	convert dynamic.Conversion
}

// fieldOf looks up a path. Every quaternion has the extra field yaw.
func fieldOf(message *dynamic.Type, text string) (field, error) {
	if parent, ok := strings.CutSuffix("."+text, ".yaw"); ok {
		parent = cmp.Or(strings.TrimPrefix(parent, "."), ".")
		if path, err := message.Path(parent); err == nil && path.Type().GoType() == reflect.TypeFor[geometry_msgs.Quaternion]() {
			return field{path: path, yaw: true}, nil
		}
	}
	path, err := message.Path(text)
	return field{path: path}, err
}

func (f field) String() string {
	if f.yaw {
		return "the yaw of " + f.path.String()
	}
	return f.path.String()
}

func (f field) portType() reflect.Type {
	switch {
	case f.yaw:
		return reflect.TypeFor[float64]()
	case f.source != nil:
		return f.source.GoType()
	}
	return portType(f.path.Type())
}

// get returns the field of a message as a value of its portType.
func (f field) get(message dynamic.Value) (any, error) {
	value, err := message.At(f.path)
	switch {
	case err != nil:
		return nil, err
	case f.yaw:
		return yawOf(value), nil
	}
	return toPort(value), nil
}

func yawOf(quaternion dynamic.Value) float64 {
	return tf.Yaw(*quaternion.Reflect().Addr().Interface().(*geometry_msgs.Quaternion))
}

// set is the reverse of get.
func (f field) set(message dynamic.Value, value any) error {
	target, err := message.At(f.path)
	switch {
	case err != nil:
		return err
	case f.yaw:
		return target.Set(pathgeom.Facing(value.(float64)))
	case f.source != nil:
		f.convert(target.Reflect(), reflect.ValueOf(value))
		return nil
	}
	return fromPort(target, value)
}

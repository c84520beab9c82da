package hosted

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

// A number crosses as eight bytes, a message as CDR, and a list as its items, each after four bytes of length.

const (
	textType  = "std::string"
	posesType = "std::vector<geometry_msgs::msg::PoseStamped>"
	goalsType = "nav_msgs::msg::Goals"
)

var errBadValue = errors.New("its bytes are wrong")

// A sharedType is one that both sides know. plugin_host/src/values.cpp has the same table.
type sharedType struct {
	name   string
	goType reflect.Type
	plain  bool // its text form is not the plugin's to choose
	encode func(value any, d distro.Distro) ([]byte, error)
	decode func(data []byte, d distro.Distro) (any, error)
}

// A codec is a sharedType that still knows its T.
type codec[T any] struct {
	name   string
	encode func(T, distro.Distro) ([]byte, error)
	decode func([]byte, distro.Distro) (T, error)
}

var sharedTypes = sync.OnceValue(func() []sharedType {
	text := codec[string]{
		textType,
		func(s string, _ distro.Distro) ([]byte, error) { return []byte(s), nil },
		func(data []byte, _ distro.Distro) (string, error) { return string(data), nil },
	}
	double := word("double", math.Float64bits, math.Float64frombits)
	types := []sharedType{
		text.shared(), double.shared(),
		word("float", func(f float32) uint64 { return math.Float64bits(float64(f)) }, func(n uint64) float32 { return float32(math.Float64frombits(n)) }).shared(),
		word("bool", func(set bool) uint64 { return map[bool]uint64{true: 1}[set] }, func(n uint64) bool { return n != 0 }).shared(),
		whole[int]("int").shared(), whole[int32]("int").shared(), whole[uint32]("unsigned int").shared(),
		whole[int8]("int8_t").shared(), whole[int16]("int16_t").shared(), whole[int64]("int64_t").shared(),
		whole[uint8]("uint8_t").shared(), whole[uint16]("uint16_t").shared(), whole[uint64]("uint64_t").shared(),
	}
	for i := range types {
		types[i].plain = true
	}
	types = append(types,
		whole[bt.Status]("BT::NodeStatus").shared(),
		word("std::chrono::milliseconds", func(d time.Duration) uint64 { return uint64(d.Milliseconds()) },
			func(n uint64) time.Duration { return time.Duration(n) * time.Millisecond }).shared(),
		listOf(text).shared(), listOf(double).shared(), listOf(whole[int]("int")).shared(), listOf(whole[int32]("int")).shared(),
		message("builtin_interfaces::msg::Duration", builtin_interfaces.DurationType()).shared(),
		message("geometry_msgs::msg::Quaternion", geometry_msgs.QuaternionType()).shared(),
		message("geometry_msgs::msg::Twist", geometry_msgs.TwistType()).shared(),
		message(goalsType, nav_msgs.GoalsType()).shared(),
		message("nav2_msgs::msg::Route", nav2_msgs.RouteType()).shared(),
		message("nav2_msgs::msg::TrackingFeedback", nav2_msgs.TrackingFeedbackType()).shared(),
	)
	return slices.Concat(types,
		withList(message("geometry_msgs::msg::Point", geometry_msgs.PointType())),
		withList(message("geometry_msgs::msg::PointStamped", geometry_msgs.PointStampedType())),
		withList(message("geometry_msgs::msg::Polygon", geometry_msgs.PolygonType())),
		withList(message("geometry_msgs::msg::Pose", geometry_msgs.PoseType())),
		withList(message("geometry_msgs::msg::PoseStamped", geometry_msgs.PoseStampedType())),
		withList(message("nav_msgs::msg::Path", nav_msgs.PathType())),
		withList(message("nav2_msgs::msg::WaypointStatus", nav2_msgs.WaypointStatusType())),
	)
})

func (c codec[T]) shared() sharedType {
	return sharedType{
		name: c.name, goType: reflect.TypeFor[T](),
		encode: func(value any, d distro.Distro) ([]byte, error) { return c.encode(value.(T), d) },
		decode: func(data []byte, d distro.Distro) (any, error) { return c.decode(data, d) },
	}
}

func withList[T any](item codec[T]) []sharedType {
	return []sharedType{item.shared(), listOf(item).shared()}
}

func word[T any](name string, to func(T) uint64, from func(uint64) T) codec[T] {
	return codec[T]{
		name,
		func(value T, _ distro.Distro) ([]byte, error) {
			return binary.LittleEndian.AppendUint64(nil, to(value)), nil
		},
		func(data []byte, _ distro.Distro) (value T, err error) {
			if len(data) != 8 {
				return value, errBadValue
			}
			return from(binary.LittleEndian.Uint64(data)), nil
		},
	}
}

func whole[T ~int | int8 | int16 | int32 | int64 | ~uint8 | uint16 | uint32 | uint64](name string) codec[T] {
	return word(name, func(n T) uint64 { return uint64(n) }, func(n uint64) T { return T(n) })
}

func message[T any](name string, typ rosidl.Message[T]) codec[T] {
	return codec[T]{
		name,
		func(value T, d distro.Distro) ([]byte, error) { return typ.Marshal(d, &value) },
		func(data []byte, d distro.Distro) (value T, err error) {
			err = typ.Unmarshal(d, data, &value)
			return value, err
		},
	}
}

func listOf[T any](item codec[T]) codec[[]T] {
	return codec[[]T]{
		"std::vector<" + item.name + ">",
		func(values []T, d distro.Distro) (data []byte, _ error) {
			for _, value := range values {
				encoded, err := item.encode(value, d)
				if err != nil {
					return nil, err
				}
				data = append(binary.LittleEndian.AppendUint32(data, uint32(len(encoded))), encoded...)
			}
			return data, nil
		},
		func(data []byte, d distro.Distro) (values []T, _ error) {
			for len(data) > 0 {
				if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
					return nil, errBadValue
				}
				end := 4 + int(binary.LittleEndian.Uint32(data))
				value, err := item.decode(data[4:end], d)
				if err != nil {
					return nil, err
				}
				values, data = append(values, value), data[end:]
			}
			return values, nil
		},
	}
}

func findType(holds func(sharedType) bool) *sharedType {
	if i := slices.IndexFunc(sharedTypes(), holds); i >= 0 {
		return &sharedTypes()[i]
	}
	return nil
}

func typeNamed(name string) *sharedType {
	return findType(func(t sharedType) bool { return t.name == name })
}

func typeFor(goType reflect.Type) *sharedType {
	return findType(func(t sharedType) bool { return t.goType == goType })
}

// goalsAreList reports whether {goals}, which is always a Goals here, is a plain list to Nav2's nodes.
func goalsAreList(d distro.Distro) bool { return d < distro.Kilted }

// encode returns a value that cannot cross under a name that the host does not know, so that reading it says why.
func encode(value any, d distro.Distro) wire.Value {
	if goals, ok := value.(nav_msgs.Goals); ok && goalsAreList(d) {
		value = goals.Goals
	}
	if t := typeFor(reflect.TypeOf(value)); t != nil {
		if data, err := t.encode(value, d); err == nil {
			return wire.Value{Type: t.name, Data: data}
		}
	}
	return wire.Value{Type: fmt.Sprintf("%T, in Go", value)}
}

func decode(v wire.Value, d distro.Distro) (any, error) {
	t := typeNamed(v.Type)
	if t == nil {
		return nil, fmt.Errorf("the host sent a %q, which this program does not know", v.Type)
	}
	value, err := t.decode(v.Data, d)
	if err != nil {
		return nil, fmt.Errorf("the host sent a %s: %w", v.Type, err)
	}
	if poses, ok := value.([]geometry_msgs.PoseStamped); ok && goalsAreList(d) {
		goals := nav_msgs.Goals{Goals: poses}
		if len(poses) > 0 {
			goals.Header = poses[0].Header
		}
		return goals, nil
	}
	return value, nil
}

// portInfo gives the engine only the types of numbers and texts. It would parse a literal of any other, whose form is
// the plugin's to choose, and checkTypes compares those instead.
func portInfo(p wire.Port) bt.PortInfo {
	info := bt.PortInfo{Name: p.Name, Direction: p.Direction, Type: p.Type, Help: p.Help}
	if t := typeNamed(p.Type); t != nil && t.plain {
		info = bt.PortOfType(p.Name, p.Help, p.Direction, t.goType)
	}
	info.Default, info.HasDefault = p.Default, p.Default != ""
	return info
}

// ValueType returns the Go type of a port's values, which the port of a C++ node may know only by name.
func ValueType(p bt.PortInfo) reflect.Type {
	if t := typeNamed(p.Type); t != nil && !isTyped(p) {
		return t.goType
	}
	return p.GoType()
}

// checkTypes refuses a key that one of n's ports shares with a port, or a value, of another type.
func checkTypes(n *bt.Node, d distro.Distro) (err error) {
	root := rootOf(n)
	for _, port := range n.Plan().Ports() {
		if !port.IsKey || port.Type == "" || isTyped(port.PortInfo) {
			continue
		}
		clash := func(name, where string) {
			if err == nil && !agree(port.Type, name, d) {
				err = fmt.Errorf("the port %s needs {%s} to be %s, but it is %s %s", port.Name, port.Key.Name, port.Type, name, where)
			}
		}
		if view, set := root.Blackboard().View(port.Key.Name); set && port.Key.Scope == nil {
			if t := typeFor(reflect.TypeOf(view.Value)); t != nil && !t.plain {
				clash(t.name, "on the blackboard")
			}
		}
		walk(root, func(other *bt.Node) {
			for _, theirs := range other.Plan().Ports() {
				if name := comparableName(theirs.PortInfo, port.Type); theirs.IsKey && theirs.Key == port.Key && name != "" {
					clash(name, fmt.Sprintf("at %v", theirs.Pos))
				}
			}
		})
	}
	return err
}

func isTyped(p bt.PortInfo) bool { return p.GoType().Kind() != reflect.Interface }

// comparableName returns the C++ name of a port's type, or "" if only the plugins can say whether it suits wanted.
func comparableName(p bt.PortInfo, wanted string) string {
	switch t := typeFor(p.GoType()); {
	case t != nil:
		return t.name
	case isTyped(p):
		return p.GoType().String() + ", in Go"
	case typeNamed(p.Type) == nil && typeNamed(wanted) == nil:
		return "" // one may be the other's base class
	}
	return p.Type
}

func agree(wanted, other string, d distro.Distro) bool {
	return wanted == other || other == textType || goalsAreList(d) && wanted == posesType && other == goalsType
}

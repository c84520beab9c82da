package declared

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
)

// A port has the type of its field, except where Nav2's nodes would use another,
// so that both can share a key: a float32 is a double, a Duration is a double
// of seconds, and a list of poses is nav_msgs.Goals.

func portType(field *dynamic.Type) reflect.Type { return reflect.TypeOf(toPort(field.New())) }

func toPort(field dynamic.Value) any {
	switch v := field.Interface().(type) {
	case float32:
		return widen(v)
	case builtin_interfaces.Duration:
		return v.Std().Seconds()
	case []geometry_msgs.PoseStamped:
		return nav_msgs.Goals{Goals: v}
	default:
		return v
	}
}

// fromPort sets a field from a value of its portType.
func fromPort(field dynamic.Value, value any) error {
	switch target := field.Reflect().Addr().Interface().(type) {
	case *float32:
		x := value.(float64)
		if *target = float32(x); math.IsInf(float64(*target), 0) && !math.IsInf(x, 0) {
			return fmt.Errorf("%v does not fit a float32", x)
		}
	case *builtin_interfaces.Duration:
		seconds := value.(float64)
		if math.IsNaN(seconds) || math.Abs(seconds) > math.MaxInt32 {
			return fmt.Errorf("%v seconds do not fit a Duration", seconds)
		}
		*target = builtin_interfaces.DurationOf(time.Duration(math.Round(seconds * float64(time.Second))))
	case *[]geometry_msgs.PoseStamped:
		*target = value.(nav_msgs.Goals).Goals
	default:
		return field.Set(value)
	}
	return nil
}

// widen returns the double that is written like x, so that a float32 of 0.7 is not below 0.7.
func widen(x float32) float64 {
	var digits [32]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], float64(x), 'g', -1, 32)), 64)
	return wide
}

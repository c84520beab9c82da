package declared

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
)

// movesRobot reports whether what the node sends is an order to move: the goal of an action
// that is not declared stationary, a published velocity or goal pose, or a message that is declared to be one.
func (e *entry) movesRobot(message *dynamic.Type) bool {
	if e.kind.key == "action" {
		return e.flag(e.values["moves_robot"], true)
	}
	return e.kind.key == "publish" && (e.publishesMotion(message) || isVelocity(message) || message.String() == "geometry_msgs/msg/PoseStamped")
}

// publishesMotion reports whether the message itself drives the robot.
func (e *entry) publishesMotion(message *dynamic.Type) bool {
	return e.flag(e.values["moves_robot"], isVelocity(message))
}

func isVelocity(message *dynamic.Type) bool {
	return slices.Contains([]string{"geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped"}, message.String())
}

// checkFinite names the first field of a message that holds NaN or infinity.
func checkFinite(message dynamic.Value) error {
	if isFinite(message.Reflect()) {
		return nil
	}
	for name := range message.Type().Fields() {
		if field, err := message.Field(name); err == nil && !isFinite(field.Reflect()) {
			return fmt.Errorf("the field %s holds NaN or infinity, and this node moves the robot", name)
		}
	}
	return nil
}

func isFinite(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	case reflect.Struct:
		for i := range v.NumField() {
			if !isFinite(v.Field(i)) {
				return false
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if !isFinite(v.Index(i)) {
				return false
			}
		}
	default:
	}
	return true
}

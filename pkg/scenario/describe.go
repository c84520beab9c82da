package scenario

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// describe writes a message on one line, much as a scenario would. It leaves out headers, and fields that are zero.
func describe(message dynamic.Value) string {
	switch v := message.Interface().(type) {
	case geometry_msgs.PoseStamped:
		return poseOf(v).String()
	case nav_msgs.Path:
		return describePoses(v.Poses)
	case []geometry_msgs.PoseStamped:
		return describePoses(v)
	case builtin_interfaces.Duration:
		return v.Std().String()
	case string:
		return strconv.Quote(bt.Summarize(v))
	}
	switch message.Reflect().Kind() {
	case reflect.Struct:
		return describeFields(message)
	case reflect.Slice, reflect.Array:
		return describeList(message)
	default:
		return bt.Summarize(message.Interface())
	}
}

func describeList(list dynamic.Value) string {
	const shown = 8
	var items []string
	length := list.Reflect().Len()
	for i := range min(length, shown) {
		items = append(items, describe(list.Element(i)))
	}
	if length > shown {
		items = append(items, fmt.Sprintf("… %d more", length-shown))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func describeFields(message dynamic.Value) string {
	var fields []string
	for name := range message.Type().Fields() {
		field, err := message.Field(name)
		if v := field.Reflect(); err == nil && name != "header" && !v.IsZero() && (v.Kind() != reflect.Slice || v.Len() > 0) {
			fields = append(fields, name+": "+describe(field))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func describePoses(poses []geometry_msgs.PoseStamped) string {
	if len(poses) == 0 {
		return "no poses"
	}
	return fmt.Sprintf("%d poses from %v to %v", len(poses), poseOf(poses[0]), poseOf(poses[len(poses)-1]))
}

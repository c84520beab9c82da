package trace

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

// maxText bounds a reason or an attribute, in bytes.
const maxText = 1000

func shorten(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}

func reasonText(reason error) string {
	if reason == nil {
		return ""
	}
	return shorten(reason.Error())
}

// summarize is bt.Summarize, with the types of navigation written as people say them.
func summarize(value any) string {
	switch v := value.(type) {
	case geometry_msgs.PoseStamped:
		return summarizePose(v)
	case geometry_msgs.Pose:
		return summarizePose(geometry_msgs.PoseStamped{Pose: v})
	case []geometry_msgs.PoseStamped:
		return summarizePoses(v)
	case nav_msgs.Path:
		return summarizePoses(v.Poses)
	case nav_msgs.Goals:
		return summarizePoses(v.Goals)
	case builtin_interfaces.Duration:
		return v.Std().String()
	case std_msgs.Header: // whose stamp would make every message a new one
		return bt.Summarize(v.FrameID)
	default:
		return bt.Summarize(value)
	}
}

func summarizePose(pose geometry_msgs.PoseStamped) string {
	p, yaw := pose.Pose.Position, tf.Yaw(pose.Pose.Orientation)
	text := fmt.Sprintf("(%.2f, %.2f) %.0f°", p.X, p.Y, yaw*180/math.Pi)
	if frame := pose.Header.FrameID; frame != "" {
		text += " in " + bt.Summarize(frame)
	}
	return text
}

func summarizePoses(poses []geometry_msgs.PoseStamped) string {
	switch len(poses) {
	case 0:
		return "no poses"
	case 1:
		return summarizePose(poses[0])
	default:
		last := poses[len(poses)-1].Pose.Position
		return fmt.Sprintf("%d poses to (%.2f, %.2f)", len(poses), last.X, last.Y)
	}
}

// fieldsOf yields each field of the message that pointer points to, by its ROS name.
// A generated struct also has the fields of other distributions, which never cross the wire and are left out.
func fieldsOf(pointer any, in distro.Distro) iter.Seq2[string, any] {
	message := reflect.Indirect(reflect.ValueOf(pointer))
	if declared, ok := pointer.(*dynamic.Value); ok {
		message = declared.Reflect()
	}
	return func(yield func(string, any) bool) {
		if message.Kind() != reflect.Struct {
			return
		}
		for field, value := range message.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if partial, tagged := field.Tag.Lookup("ros"); tagged {
				nameAndDistros := strings.Split(partial, ",")
				if name = nameAndDistros[0]; !slices.Contains(nameAndDistros[1:], in.String()) {
					continue
				}
			}
			if field.IsExported() && !yield(cmp.Or(name, field.Name), value.Interface()) {
				return
			}
		}
	}
}

func summarizeFields(message iter.Seq2[string, any]) map[string]string {
	fields := map[string]string{}
	for name, value := range message {
		if _, empty := value.(std_msgs.Empty); !empty {
			fields[name] = summarize(value)
		}
	}
	return fields
}

// valuesOf says what a node has just read: from a message, and from the blackboard.
func valuesOf(n *bt.Node) string {
	var values []string
	if seen := n.Witnessed(); seen != "" {
		values = append(values, seen)
	}
	for _, access := range n.Plan().Accesses() {
		if view, set := n.Blackboard().View(access.Name); access.Read && set {
			if value := access.Name + " = " + cmp.Or(summarize(view.Value), `""`); !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return shorten(strings.Join(values, ", "))
}

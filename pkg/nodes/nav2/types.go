package nav2

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/pathgeom"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// registerTypes teaches r the text forms of Nav2's ports: fields separated by semicolons. A pose as x;y;yaw is in frame.
func registerTypes(r *bt.Registry, frame string) {
	bt.RegisterType(r, "geometry_msgs::msg::Point", parseWith("x;y;z", (*fields).point))
	bt.RegisterType(r, "geometry_msgs::msg::Quaternion", parseWith("x;y;z;w", (*fields).quaternion))
	bt.RegisterType(r, "geometry_msgs::msg::PoseStamped", orPlanar(frame, planarForm, (*fields).pose, poseForm))
	bt.RegisterType(r, "geometry_msgs::msg::Pose", parseWith(planarForm, (*fields).planar))
	bt.RegisterType(r, "std::vector<geometry_msgs::msg::PoseStamped>", orPlanar(frame, planarsForm, (*fields).poses, posesForm))
	bt.RegisterType(r, "nav_msgs::msg::Path", parseWith(headerForm+", then "+posesForm, (*fields).path))
	bt.RegisterType(r, "nav_msgs::msg::Goals", orPlanar(frame, planarsForm, (*fields).goals, posesForm+", after an optional "+headerForm))
	bt.RegisterType(r, "nav2_msgs::msg::WaypointStatus", parseWith(waypointForm, (*fields).waypoint))
	bt.RegisterType(r, "std::vector<nav2_msgs::msg::WaypointStatus>", parseWith(waypointForm+" for each waypoint", (*fields).waypoints))
	bt.RegisterType(r, "std::chrono::milliseconds", parseWith("a whole number of milliseconds", (*fields).milliseconds))

	// These have only a name, and the json: form that every type has.
	bt.RegisterType[builtin_interfaces.Duration](r, "builtin_interfaces::msg::Duration", nil)
	bt.RegisterType[nav2_msgs.Route](r, "nav2_msgs::msg::Route", nil)
	bt.RegisterType[nav2_msgs.TrackingFeedback](r, "nav2_msgs::msg::TrackingFeedback", nil)
}

const (
	headerForm   = "stamp_ns;frame"
	poseForm     = headerForm + ";x;y;z;qx;qy;qz;qw"
	posesForm    = poseForm + " for each pose"
	planarForm   = "x;y;yaw"
	planarsForm  = planarForm + " for each pose"
	waypointForm = "status;index;" + poseForm + ";error_code;error_msg"

	fieldsOfPose = 9
)

// milliseconds is a duration as Nav2's ports spell it.
type milliseconds struct {
	Count uint32 `json:"ms"`
}

func (m milliseconds) std() time.Duration { return time.Duration(m.Count) * time.Millisecond }

var errFieldCount = errors.New("the number of fields is wrong")

// fields hands out the parts of a text in order, and keeps the first error.
type fields struct {
	parts    []string
	next     int
	err      error
	planarIn string // the frame, if poses are x;y;yaw
}

func parseWith[T any](form string, read func(*fields) T) func(string) (T, error) {
	return func(text string) (T, error) { return parse(fields{parts: strings.Split(text, ";")}, form, read) }
}

// orPlanar also takes poses as x;y;yaw. The second field tells the forms apart: in Nav2's it is a frame.
func orPlanar[T any](frame, short string, read func(*fields) T, long string) func(string) (T, error) {
	return func(text string) (T, error) {
		f := fields{parts: strings.Split(text, ";")}
		if len(f.parts) > 1 {
			if _, err := strconv.ParseFloat(strings.TrimSpace(f.parts[1]), 64); err == nil {
				f.planarIn = frame
			}
		}
		return parse(f, short+", or "+long, read)
	}
}

func parse[T any](f fields, form string, read func(*fields) T) (T, error) {
	value := read(&f)
	if f.left() > 0 {
		f.err = cmp.Or(f.err, errFieldCount)
	}
	if errors.Is(f.err, errFieldCount) {
		return value, fmt.Errorf("expected %s, but got %d fields", form, len(f.parts))
	}
	if f.err != nil {
		return value, fmt.Errorf("expected %s, but %w", form, f.err)
	}
	return value, nil
}

// left counts the unread fields, without the empty one after a trailing semicolon.
func (f *fields) left() int {
	left := len(f.parts) - f.next
	if left > 0 && strings.TrimSpace(f.parts[len(f.parts)-1]) == "" {
		left--
	}
	return left
}

func (f *fields) text() string {
	if f.next == len(f.parts) {
		f.err = cmp.Or(f.err, errFieldCount)
		return ""
	}
	f.next++
	return strings.TrimSpace(f.parts[f.next-1])
}

func (f *fields) check(text, wanted string, err error) {
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("field %d, %q, is not %s", f.next, text, wanted)
	}
}

func (f *fields) number() float64 {
	text := f.text()
	value, err := strconv.ParseFloat(text, 64)
	f.check(text, "a number", err)
	return value
}

func (f *fields) whole(bits int) uint64 {
	text := f.text()
	value, err := strconv.ParseUint(text, 10, bits)
	f.check(text, "a whole number in range", err)
	return value
}

func (f *fields) milliseconds() milliseconds { return milliseconds{Count: uint32(f.whole(32))} }

func (f *fields) header() std_msgs.Header {
	stamp := time.Unix(0, int64(f.whole(63)))
	return std_msgs.Header{Stamp: builtin_interfaces.TimeOf(stamp), FrameID: f.text()}
}

func (f *fields) point() geometry_msgs.Point {
	return geometry_msgs.Point{X: f.number(), Y: f.number(), Z: f.number()}
}

func (f *fields) quaternion() geometry_msgs.Quaternion {
	return geometry_msgs.Quaternion{X: f.number(), Y: f.number(), Z: f.number(), W: f.number()}
}

func (f *fields) planar() geometry_msgs.Pose {
	return geometry_msgs.Pose{Position: geometry_msgs.Point{X: f.number(), Y: f.number()}, Orientation: pathgeom.Facing(f.number())}
}

func (f *fields) pose() geometry_msgs.PoseStamped {
	if f.planarIn != "" {
		return geometry_msgs.PoseStamped{Header: std_msgs.Header{FrameID: f.planarIn}, Pose: f.planar()}
	}
	return geometry_msgs.PoseStamped{Header: f.header(), Pose: geometry_msgs.Pose{Position: f.point(), Orientation: f.quaternion()}}
}

func (f *fields) poses() []geometry_msgs.PoseStamped { return repeated(f, (*fields).pose) }

func (f *fields) path() nav_msgs.Path { return nav_msgs.Path{Header: f.header(), Poses: f.poses()} }

// goals reads Jazzy's plain list and Kilted's list with a header, which the count of fields tells apart.
func (f *fields) goals() (goals nav_msgs.Goals) {
	if f.planarIn == "" && f.left()%fieldsOfPose != 0 {
		goals.Header = f.header()
		goals.Goals = f.poses()
		return goals
	}
	if goals.Goals = f.poses(); len(goals.Goals) > 0 {
		goals.Header = goals.Goals[0].Header
	}
	return goals
}

func (f *fields) waypoint() nav2_msgs.WaypointStatus {
	return nav2_msgs.WaypointStatus{
		WaypointStatus: uint8(f.whole(8)), WaypointIndex: uint32(f.whole(32)), WaypointPose: f.pose(),
		ErrorCode: uint16(f.whole(16)), ErrorMsg: f.text(),
	}
}

func (f *fields) waypoints() []nav2_msgs.WaypointStatus { return repeated(f, (*fields).waypoint) }

func repeated[T any](f *fields, read func(*fields) T) (all []T) {
	for f.left() > 0 && f.err == nil {
		all = append(all, read(f))
	}
	return all
}

package scenario

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/msgs"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

const (
	// tolerance is relative, and forgives a trip through a float32.
	tolerance = 1e-6
	// poseTolerance, in metres and radians, lets people write a yaw as 1.57.
	poseTolerance = 0.01
)

// A pattern is what some fields of a message must be.
type pattern []fieldTest

type fieldTest struct {
	path dynamic.Path
	// differs returns the field as text, and whether that is not what was expected.
	differs func(dynamic.Value) (string, bool)
}

// pattern reads the expected fields of a message. It may be a part of it, at path.
func (w *world) pattern(message *dynamic.Type, path string, key, n *yaml.Node) (p pattern) {
	r := w.problems
	at, err := message.Path(path)
	if err != nil {
		r.Errorf(key, "%v", err)
		return nil
	}
	goType := at.Type().GoType()
	switch {
	case isKind(n, yaml.MappingNode) && goType.Kind() == reflect.Struct:
		for _, pair := range r.Pairs(n, "fields") {
			p = append(p, w.pattern(message, strings.TrimLeft(path+"."+pair.Name, "."), pair.Key, pair.Value)...)
		}
		return p
	case isKind(n, yaml.SequenceNode) && goType == reflect.TypeFor[geometry_msgs.PoseStamped]():
		return pattern{{at, differsFromPose(r.pose(n), w.robot.settings.GlobalFrame)}}
	case isKind(n, yaml.SequenceNode) && (goType.Kind() == reflect.Slice || goType.Kind() == reflect.Array):
		items, _ := r.List(n, "a list")
		p = pattern{{at, func(got dynamic.Value) (string, bool) {
			return fmt.Sprintf("%d items", got.Reflect().Len()), got.Reflect().Len() != len(items)
		}}}
		for i, item := range items {
			p = append(p, w.pattern(message, fmt.Sprintf("%s[%d]", path, i), item, item)...)
		}
		return p
	case yamlnode.IsNull(n):
		r.Errorf(key, "expected a value for %s, found nothing", path)
		return nil
	default:
		return pattern{{at, differsFrom(w.fill(at.Type().New(), n))}}
	}
}

func differsFrom(want dynamic.Value) func(dynamic.Value) (string, bool) {
	return func(got dynamic.Value) (string, bool) {
		if d, ok := got.Interface().(builtin_interfaces.Duration); ok {
			return d.Std().String(), d != want.Interface()
		}
		if got.Reflect().CanFloat() {
			return bt.Summarize(got.Interface()), !near(got.Reflect().Float(), want.Reflect().Float())
		}
		return bt.Summarize(got.Interface()), !reflect.DeepEqual(got.Interface(), want.Interface())
	}
}

func differsFromPose(want pose, frame string) func(dynamic.Value) (string, bool) {
	return func(value dynamic.Value) (string, bool) {
		stamped, _ := value.Interface().(geometry_msgs.PoseStamped)
		got := poseOf(stamped)
		if stamped.Header.FrameID != frame {
			return fmt.Sprintf("%v in the frame %q", got, stamped.Header.FrameID), true
		}
		return got.String(), !got.matches(want)
	}
}

func (p pose) matches(want pose) bool {
	return p.distance(want) <= poseTolerance && math.Abs(math.Remainder(p.yaw-want.yaw, 2*math.Pi)) <= poseTolerance
}

func near(a, b float64) bool {
	return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b)/max(1, min(math.Abs(a), math.Abs(b))) <= tolerance
}

// mismatch returns the fields of a message that are not as expected, or "".
func (p pattern) mismatch(message dynamic.Value) string {
	var wrong []string
	for _, test := range p {
		field, err := message.At(test.path)
		if err != nil {
			wrong = append(wrong, err.Error())
		} else if got, differs := test.differs(field); differs {
			wrong = append(wrong, strings.TrimPrefix(test.path.String()+": "+got, ".: "))
		}
	}
	return strings.Join(wrong, ", ")
}

// entryMismatch is mismatch for a value of the blackboard.
func (w *world) entryMismatch(pair yamlnode.Pair, value any) string {
	if message, ok := w.asMessage(value); ok {
		if _, read := w.patterns[pair.Key]; !read {
			w.patterns[pair.Key] = w.pattern(message.Type(), ".", pair.Key, pair.Value)
		}
		return w.patterns[pair.Key].mismatch(message)
	}
	r := reader{yamlnode.Reader{File: w.Pos.File}} // of its own, since a rule has a value read on every tick
	defer func() { w.problems.Problems = append(w.problems.Problems, r.Problems...) }()
	want, _ := r.Text(pair.Value, "a value as text")
	number := cmp.Or(map[string]string{"true": "1", "false": "0"}[want], want) // a script keeps true as 1
	got, same := fmt.Sprint(value), false
	switch v := reflect.ValueOf(value); {
	case v.Type() == reflect.TypeFor[time.Duration]():
		d, err := time.ParseDuration(want)
		same = err == nil && int64(d) == v.Int()
	case strings.Contains(want, "..") && (v.CanFloat() || v.CanInt() || v.CanUint()):
		same = readSpan(&r, pair.Value, parseNumber).holds(v.Convert(reflect.TypeFor[float64]()).Float())
	case v.CanFloat():
		x, err := strconv.ParseFloat(number, 64)
		same = err == nil && near(x, v.Float())
	case v.CanInt() || v.CanUint():
		same = got == strings.TrimSuffix(number, ".0")
	}
	if same || got == want {
		return ""
	}
	return strconv.Quote(bt.Summarize(value))
}

// asMessage wraps a struct of msgs/.
func (w *world) asMessage(value any) (dynamic.Value, bool) {
	if reflect.ValueOf(value).Kind() != reflect.Struct {
		return dynamic.Value{}, false
	}
	for _, in := range msgs.Catalog() {
		if len(in.Parts) != 1 || in.Parts[0] != reflect.TypeOf(value) {
			continue
		}
		if typ, err := w.types.Message(in.Name); err == nil {
			message := typ.New()
			return message, message.Set(value) == nil
		}
	}
	return dynamic.Value{}, false
}

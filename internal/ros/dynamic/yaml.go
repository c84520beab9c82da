package dynamic

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
)

// SetYAML writes what a node gives into v, in the notation of `ros2 topic pub`,
// and leaves other fields as they are. A list replaces the whole list. Also:
//
//   - a key may be a path, such as pose.position.x;
//   - a number may be the name of a constant of its message;
//   - a Duration or a Time may be seconds, or text such as 250ms.
//
// It returns every problem, with its position in the named file.
func (v Value) SetYAML(file string, node *yaml.Node) diag.Diagnostics {
	return v.SetYAMLWith(file, node, nil)
}

// SetYAMLWith is SetYAML with a short form of the caller's: that is offered each part, and reports whether it has set it.
func (v Value) SetYAMLWith(file string, node *yaml.Node, short func(Value, *yaml.Node) bool) diag.Diagnostics {
	r := yamlReader{yamlnode.Reader{File: file}, short}
	v.setNode(&r, node)
	return r.Problems
}

type yamlReader struct {
	yamlnode.Reader
	short func(Value, *yaml.Node) bool // may be nil
}

func (v Value) setNode(r *yamlReader, node *yaml.Node) {
	switch {
	case r.short != nil && r.short(v, node):
	case v.t.element != nil:
		v.setList(r, node)
	case v.t.isMessage() && (!v.t.isTime() || yamlnode.IsNull(node) || yamlnode.Resolve(node).Kind != yaml.ScalarNode):
		for _, pair := range r.Pairs(node, "the fields of a "+v.t.String()) {
			if part, err := v.Field(pair.Name); err != nil {
				r.Errorf(pair.Key, "%v", err)
			} else {
				part.setNode(r, pair.Value)
			}
		}
	default:
		if text, ok := r.Text(node, "a "+v.t.String()); ok {
			if err := v.SetText(text); err != nil {
				r.Errorf(node, "%v", err)
			}
		}
	}
}

func (v Value) setList(r *yamlReader, node *yaml.Node) {
	items, ok := r.List(node, "a list for "+v.t.String())
	if !ok {
		return
	}
	def := v.t.def
	if def.Shape == msgdef.Array && len(items) != def.Len || def.Len > 0 && len(items) > def.Len {
		r.Errorf(node, "%d values do not fit a %s", len(items), v.t)
		return
	}
	if v.v.SetZero(); def.Shape == msgdef.Sequence {
		v.v.Grow(len(items))
		v.v.SetLen(len(items))
	}
	for i, item := range items {
		v.t.element.setDefaults(v.v.Index(i))
		Value{v.t.element, v.v.Index(i)}.setNode(r, item)
	}
}

func (t *Type) isTime() bool {
	return t.goType == reflect.TypeFor[builtin_interfaces.Duration]() || t.goType == reflect.TypeFor[builtin_interfaces.Time]()
}

// SetText sets a primitive, a Duration or a Time from a YAML scalar: see SetYAML.
func (v Value) SetText(text string) error {
	switch def := v.t.def; {
	case v.t.isTime():
		return v.setSeconds(text)
	case def.Base == msgdef.Nested || def.Shape != msgdef.Single:
		return fmt.Errorf("a %s is not one value", v.t)
	case !def.Base.IsText():
		return v.setNumber(text)
	case def.Base == msgdef.String && def.TextBound > 0 && len(text) > def.TextBound:
		return fmt.Errorf("%q does not fit a %s", text, v.t)
	default:
		v.v.SetString(text)
		return nil
	}
}

func (v Value) setSeconds(text string) error {
	withUnit := text
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		withUnit += "s"
	}
	d, err := time.ParseDuration(withUnit)
	message := builtin_interfaces.DurationOf(d)
	if err != nil || message.Std() != d {
		return fmt.Errorf("%q is not a valid %s: give seconds, or a unit as in 250ms", text, v.t.def.Message.Type)
	}
	v.v.Set(reflect.ValueOf(message).Convert(v.t.goType))
	return nil
}

// setNumber sets a number or a bool.
func (v Value) setNumber(text string) error {
	var names []string
	for _, c := range v.t.constants {
		if names = append(names, c.Name); c.Name == text {
			text = c.Value
		}
	}
	canonical, err := msgdef.ParseScalar(v.t.def, fromYAML(text, v.t.def.Base))
	if err == nil {
		setCanonical(v.v, canonical)
	} else if closest, ok := diag.Suggest(text, names); ok {
		return fmt.Errorf("%w; did you mean %s?", err, closest)
	}
	return err
}

// fromYAML turns YAML's own spellings into those of a definition.
func fromYAML(text string, base msgdef.Base) string {
	switch lower := strings.ToLower(text); {
	case strings.HasSuffix(lower, ".inf") || lower == ".nan":
		return strings.Replace(lower, ".", "", 1)
	case base == msgdef.Bool && (lower == "yes" || lower == "on"):
		return "true"
	case base == msgdef.Bool && (lower == "no" || lower == "off"):
		return "false"
	default:
		return text
	}
}

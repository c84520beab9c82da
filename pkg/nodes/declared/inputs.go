package declared

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var keyName = regexp.MustCompile(`^\{@?\w+\}$`)

// A recipe says how to fill a goal, a request or a message.
type recipe struct {
	fixed  dynamic.Value // never changed once read
	inputs []mapping
	moves  bool // the robot, so every number must be finite
}

// readRecipe reads the inputs, and the fixed values in the given section.
func (e *entry) readRecipe(section string, initial dynamic.Value) recipe {
	if node := e.values[section]; node != nil {
		e.readFixed(initial, node)
	}
	r := recipe{fixed: initial, inputs: e.readMappings("inputs", initial.Type(), bt.Input), moves: e.movesRobot(initial.Type())}
	// A whole is filled before its parts, which it would otherwise overwrite.
	slices.SortStableFunc(r.inputs, func(a, b mapping) int { return depth(a.path) - depth(b.path) })
	for _, m := range r.inputs {
		if m.path.EntersSequence() {
			e.Errorf(e.values["inputs"], "input %s cannot fill %s, one element of a list: let it fill the whole list", m.port, m.path)
		}
	}
	return r
}

func (f *file) readFixed(message dynamic.Value, values *yaml.Node) {
	f.Problems = append(f.Problems, message.SetYAML(f.File, values)...)
	f.refuseKeys(values)
}

// depth counts the steps from a message to one of its fields.
func depth(path dynamic.Path) int {
	return len(strings.FieldsFunc(path.String(), func(r rune) bool { return r == '.' || r == '[' }))
}

// A filler is a recipe for one node of a tree.
type filler struct {
	recipe
	ports []input
}

type input struct {
	bt.In[any]
	mapping
	used    any // the value in the last message, or nil
	version uint64
}

func (r recipe) bind(n *bt.Node) (*filler, error) {
	f := &filler{recipe: r}
	for _, m := range r.inputs {
		port, err := bt.ConvertedInputOf(n, m.port)
		if err != nil {
			return nil, err
		}
		f.ports = append(f.ports, input{In: port, mapping: m})
	}
	return f, nil
}

// fill replaces message with a new one, made of the fixed values and the ports.
func (f *filler) fill(message *dynamic.Value) error {
	filled := f.fixed.Type().New()
	filled.Reflect().Set(f.fixed.Reflect())
	for i := range f.ports {
		if err := f.ports[i].fill(filled); err != nil {
			return err
		}
	}
	if f.moves {
		if err := checkFinite(filled); err != nil {
			return err
		}
	}
	*message = filled
	return nil
}

func (in *input) fill(message dynamic.Value) error {
	in.used, in.version = nil, in.Version()
	value, err := in.Get()
	if in.optional && (!in.Connected() || errors.Is(err, bt.ErrUnset)) {
		return nil
	}
	if err != nil {
		return err
	}
	if in.sets != nil {
		_ = message.SetYAML("", in.sets) // it was checked when it was read
	}
	if err := in.set(message, value); err != nil {
		return fmt.Errorf("port %s: %w", in.port, err)
	}
	in.used = value
	return nil
}

// changed reports whether any port has got another value since it was last looked at.
func (f *filler) changed() (changed bool) {
	for i := range f.ports {
		if in := &f.ports[i]; in.version != in.Version() {
			in.version = in.Version()
			value, _ := in.Get() // nil after an error, which fill reports
			changed = changed || !reflect.DeepEqual(value, in.used)
		}
	}
	return changed
}

// refuseKeys objects to "{key}" among fixed values, which would be sent as that very text.
func (f *file) refuseKeys(node *yaml.Node) {
	if key, ok := blackboardKey(node); ok && node.Kind == yaml.ScalarNode && keyName.MatchString(key) {
		f.Errorf(node, "these values are fixed, so %s would not be read from the blackboard: list the field under inputs", key)
	}
	for _, child := range node.Content {
		f.refuseKeys(child)
	}
}

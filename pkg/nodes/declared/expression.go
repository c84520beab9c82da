package declared

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// An expression is a script over one message.
type expression struct {
	program   *script.Program
	variables []variable // in the program's order
	pos       diag.Pos
	untrue    error // the reason to fail with, made once
}

// A variable is an argument, or else a field, or else a constant.
type variable struct {
	argument string
	field    *field
	isBool   bool         // which a script holds as a number
	value    script.Value // of a constant; for the others, a sample of their kind
}

// A scope is what an expression can name.
type scope struct {
	message   *dynamic.Type
	outputs   []mapping
	arguments map[string]script.Value
}

// readExpression compiles a script, and checks its names and its types.
func (f *file) readExpression(node *yaml.Node, s scope) *expression {
	if f.HasTag(node) {
		f.Errorf(node, "YAML reads a leading ! as a tag: put the expression in quotes")
		return nil
	}
	source, ok := f.Text(node, "an expression")
	if !ok {
		return nil
	}
	x, err := compile(source, s, f.Pos(node))
	if err != nil {
		f.Errorf(node, "%v", err)
	}
	return x
}

func compile(source string, s scope, pos diag.Pos) (*expression, error) {
	program, err := script.Compile(source, script.Options{DottedNames: true})
	if err != nil {
		return nil, err
	}
	x := &expression{program: program, pos: pos, untrue: fmt.Errorf("%s is false", source)}
	constants := s.constants(program)
	for _, name := range program.Variables() {
		if name.Written {
			return nil, fmt.Errorf("the expression assigns to %s: to compare, write ==", name.Name)
		}
		v, err := s.resolve(name.Name, constants)
		if err != nil {
			return nil, err
		}
		x.variables = append(x.variables, v)
	}
	if program.Statements() > 1 {
		return nil, errors.New("there are several expressions here, of which only the last would count: join them with && or ||")
	}
	if _, err := program.Test(samples(x.variables)); err != nil {
		return nil, fmt.Errorf("the expression does not give true or false: %w", err)
	}
	return x, nil
}

// samples is the environment for a trial run.
type samples []variable

func (s samples) Load(i int) (script.Value, error) { return s[i].value, nil }

func (s scope) field(name string) (field, error) {
	if i := slices.IndexFunc(s.outputs, func(m mapping) bool { return m.port == name }); i >= 0 {
		return s.outputs[i].field, nil
	}
	return fieldOf(s.message, name)
}

// constants returns those of the message, and of each nested one whose field the program reads.
func (s scope) constants(program *script.Program) map[string]dynamic.Value {
	owners := []*dynamic.Type{s.message}
	for _, v := range program.Variables() {
		if f, err := s.field(v.Name); err == nil {
			owners = append(owners, f.path.Type())
		}
	}
	constants := map[string]dynamic.Value{}
	for _, owner := range owners {
		for name, value := range owner.Constants() {
			constants[name] = value
		}
	}
	return constants
}

func (s scope) resolve(name string, constants map[string]dynamic.Value) (variable, error) {
	if sample, ok := s.arguments[name]; ok {
		return variable{argument: name, value: sample}, nil
	}
	if constant, ok := constants[name]; ok {
		value, err := scalarOf(constant)
		return variable{value: value}, err
	}
	f, err := s.field(name)
	if operator, isWord := map[string]string{"and": "&&", "or": "||", "not": "!"}[name]; isWord && err != nil {
		return variable{}, fmt.Errorf("write %s for %q", operator, name)
	}
	if err != nil {
		others := slices.AppendSeq(slices.Collect(maps.Keys(constants)), maps.Keys(s.arguments))
		if closest, ok := diag.Suggest(name, others); ok {
			err = fmt.Errorf("unknown name %q; did you mean %q?", name, closest)
		}
		return variable{}, err
	}
	value, err := f.scalar(f.path.Type().New())
	if err != nil {
		return variable{}, fmt.Errorf("%s is a %s: an expression can read only numbers, bools, strings and Durations", name, f.path.Type())
	}
	return variable{field: &f, isBool: f.path.Type().GoType().Kind() == reflect.Bool, value: sampleOf(value)}, nil
}

// sampleOf returns a value of the same kind that any operator for that kind accepts.
func sampleOf(v script.Value) script.Value {
	if v.IsNumber() {
		return script.Int(1)
	}
	return script.String("1")
}

var errNotScalar = errors.New("not a scalar")

func (f field) scalar(value dynamic.Value) (script.Value, error) {
	if f.yaw {
		return script.Float(yawOf(value)), nil
	}
	return scalarOf(value)
}

func scalarOf(field dynamic.Value) (script.Value, error) {
	if d, ok := field.Reflect().Addr().Interface().(*builtin_interfaces.Duration); ok {
		return script.Float(d.Std().Seconds()), nil
	}
	return scalarOfGo(field.Reflect())
}

func scalarOfGo(v reflect.Value) (script.Value, error) {
	switch {
	case v.CanInt():
		return script.Int(v.Int()), nil
	case v.CanUint():
		return script.Uint(v.Uint()), nil
	case v.Kind() == reflect.Float32:
		return script.Float(widen(float32(v.Float()))), nil
	case v.CanFloat():
		return script.Float(v.Float()), nil
	case v.Kind() == reflect.Bool:
		return script.Bool(v.Bool()), nil
	case v.Kind() == reflect.String:
		return script.String(v.String()), nil
	default:
		return script.Value{}, errNotScalar
	}
}

// A judge evaluates an expression for one node of a tree.
type judge struct {
	*expression
	node      *bt.Node
	arguments []bt.In[any] // by variable
	message   dynamic.Value
}

// bind returns the judge of a node. With no expression, every message passes.
func (x *expression) bind(n *bt.Node) (j *judge, err error) {
	j = &judge{expression: x, node: n}
	if x == nil {
		return j, nil
	}
	j.arguments = make([]bt.In[any], len(x.variables))
	for i, v := range x.variables {
		if v.argument == "" {
			continue
		}
		if j.arguments[i], err = bt.ConvertedInputOf(n, v.argument); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// verdict returns SUCCESS if the expression holds for message, or FAILURE with the reason.
func (j *judge) verdict(message dynamic.Value) bt.Status {
	if j.expression == nil {
		return bt.Success
	}
	j.message = message
	switch holds, err := j.program.Test(j); {
	case err != nil:
		return j.node.Fail(fmt.Errorf("%s: %w", j.pos, err))
	case !holds:
		return j.node.Fail(j.untrue)
	default:
		return bt.Success
	}
}

// witnessed gives the fields and arguments that the expression reads, as they were in the last verdict.
func (j *judge) witnessed() string {
	if j.expression == nil || j.message.Type() == nil {
		return ""
	}
	var seen []string
	for i, v := range j.variables {
		if value, err := j.read(i); err == nil && (v.field != nil || v.argument != "") {
			text := value.String()
			if value.Kind() == script.KindString {
				text, _ = value.Text() // a string has one
				text = fmt.Sprintf("%.80q", text)
			} else if v.isBool {
				text = strconv.FormatBool(value != script.Bool(false))
			}
			seen = append(seen, j.program.Variables()[i].Name+" = "+text)
		}
	}
	return strings.Join(seen, ", ")
}

// Load implements script.Env.
func (j *judge) Load(i int) (script.Value, error) {
	value, err := j.read(i)
	// NaN means "not measured". It is an error and not false, which a ! would turn into true.
	if err == nil && value.Kind() == script.KindFloat {
		if number, _ := value.Float(); math.IsNaN(number) {
			return value, fmt.Errorf("%s is NaN", j.program.Variables()[i].Name)
		}
	}
	return value, err
}

func (j *judge) read(i int) (script.Value, error) {
	switch v := &j.variables[i]; {
	case v.argument != "":
		value, err := j.arguments[i].Get()
		if err != nil {
			return script.Value{}, err
		}
		return scalarOfGo(reflect.ValueOf(value))
	case v.field != nil:
		value, err := j.message.At(v.field.path)
		if err != nil {
			return script.Value{}, err
		}
		return v.field.scalar(value)
	default:
		return v.value, nil
	}
}

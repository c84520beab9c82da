package dynamic

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
)

// Value refers to a message, or to a field or an element in one. Copies of a
// Value refer to the same data. The zero Value can only be decoded into, or
// encoded, which gives the type's defaults.
type Value struct {
	t *Type
	v reflect.Value // addressable
}

// New returns a value with the defaults of the definition.
func (t *Type) New() Value {
	v := reflect.New(t.goType).Elem()
	t.setDefaults(v)
	return Value{t, v}
}

// setDefaults fills v, which is zero.
func (t *Type) setDefaults(v reflect.Value) {
	if t.def.Shape == msgdef.Array && t.element.isMessage() {
		for i := range t.def.Len {
			t.element.setDefaults(v.Index(i))
		}
	}
	for _, f := range t.fields {
		member := v.Field(f.index)
		switch {
		case len(f.defaults) == 0:
			f.typ.setDefaults(member)
		case f.typ.element == nil:
			setCanonical(member, f.defaults[0])
		default:
			if f.typ.def.Shape == msgdef.Sequence {
				member.Set(reflect.MakeSlice(member.Type(), len(f.defaults), len(f.defaults)))
			}
			for i, text := range f.defaults {
				setCanonical(member.Index(i), text)
			}
		}
	}
}

// setCanonical sets a primitive from text that msgdef.ParseScalar has checked.
func setCanonical(v reflect.Value, text string) {
	switch {
	case v.CanInt():
		n, _ := strconv.ParseInt(text, 10, 64)
		v.SetInt(n)
	case v.CanUint():
		n, _ := strconv.ParseUint(text, 10, 64)
		v.SetUint(n)
	case v.CanFloat():
		x, _ := strconv.ParseFloat(text, 64)
		v.SetFloat(x)
	case v.Kind() == reflect.Bool:
		v.SetBool(text == "true")
	default:
		v.SetString(text)
	}
}

// Type returns the value's type.
func (v Value) Type() *Type { return v.t }

// Interface returns a copy of the value, of type Type().GoType(). The copy
// shares its slices with v.
func (v Value) Interface() any { return v.v.Interface() }

// Reflect returns the value itself, settable, for callers that must not allocate.
func (v Value) Reflect() reflect.Value { return v.v }

// Set replaces the value with x, which must be of type Type().GoType(). The
// two then share their slices, so v must not be decoded into afterwards.
func (v Value) Set(x any) error {
	if reflect.TypeOf(x) != v.t.goType {
		return fmt.Errorf("a %T is not a %s", x, v.t)
	}
	v.v.Set(reflect.ValueOf(x))
	return nil
}

// Field returns a part of the value by its path: see Type.Path.
func (v Value) Field(path string) (Value, error) {
	p, err := v.t.Path(path)
	if err != nil {
		return Value{}, err
	}
	return v.At(p)
}

// At returns the part of the value that p leads to. p must come from the
// value's type. It fails only if a sequence is too short for an index.
func (v Value) At(p Path) (Value, error) {
	at := v.v
	for _, index := range p.steps {
		switch {
		case at.Kind() == reflect.Struct:
			at = at.Field(index)
		case index >= at.Len():
			return Value{}, fmt.Errorf("there is no %s: the list has %d elements", p.text, at.Len())
		default:
			at = at.Index(index)
		}
	}
	return Value{p.typ, at}, nil
}

// Only returns a value that has what the paths lead to, and is otherwise zero. It shares
// each sequence that a path ends at or enters.
func (v Value) Only(paths []Path) Value {
	part := reflect.New(v.t.goType).Elem()
	for _, p := range paths {
		from, to := v.v, part
		for _, index := range p.steps {
			if from.Kind() != reflect.Struct {
				break
			}
			from, to = from.Field(index), to.Field(index)
		}
		to.Set(from)
	}
	return Value{v.t, part}
}

// Element returns an element of an array or a sequence. It panics for any other value, or an index out of range.
func (v Value) Element(index int) Value { return Value{v.t.element, v.v.Index(index)} }

package dynamic

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
)

// A Conversion copies a Go value of one type into a settable one of another.
type Conversion func(to, from reflect.Value)

// IsSequence reports whether t is a list of no fixed length.
func (t *Type) IsSequence() bool { return t.def.Shape == msgdef.Sequence }

// Sequence returns the type of a list of t's. It is for conversions, and cannot be decoded into.
func (t *Type) Sequence() *Type {
	def := t.def
	def.Shape = msgdef.Sequence
	return &Type{def: def, element: t, goType: reflect.SliceOf(t.goType)}
}

// ConversionFrom returns how to fill a t from another type. At every depth, each field comes from
// the one that names gives for it, or else from its namesake. No field may be left without a source.
func (t *Type) ConversionFrom(source *Type, names map[string]string) (Conversion, error) {
	switch {
	case t.goType == source.goType:
		return reflect.Value.Set, nil
	case reflect.Zero(t.goType).CanFloat() && reflect.Zero(source.goType).CanFloat():
		return func(to, from reflect.Value) { to.SetFloat(from.Float()) }, nil
	case t.isMessage() && source.isMessage():
		return t.fieldsFrom(source, names)
	case !t.IsSequence() || source.element == nil:
		return nil, fmt.Errorf("a %s cannot be made from a %s", t, source)
	}
	each, err := t.element.ConversionFrom(source.element, names)
	return func(to, from reflect.Value) {
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			each(to.Index(i), from.Index(i))
		}
	}, err
}

func (t *Type) fieldsFrom(source *Type, names map[string]string) (Conversion, error) {
	var steps []Conversion
	for _, target := range t.fields {
		origin, err := source.field(cmp.Or(names[target.name], target.name))
		if err != nil {
			return nil, fmt.Errorf("%s of %s has no source: %w", target.name, t, err)
		}
		convert, err := target.typ.ConversionFrom(origin.typ, names)
		if err != nil {
			return nil, err
		}
		steps = append(steps, func(to, from reflect.Value) { convert(to.Field(target.index), from.Field(origin.index)) })
	}
	return func(to, from reflect.Value) {
		for _, step := range steps {
			step(to, from)
		}
	}, nil
}

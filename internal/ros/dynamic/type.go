package dynamic

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
)

// Type is the type of a message, or of a field or an element in one.
type Type struct {
	def    msgdef.Type
	goType reflect.Type
	// constants are a message's own. A primitive has those of the message that it is in.
	constants []msgdef.Constant

	element     *Type // of an array or a sequence
	elementSize int

	fields    []field // of a message
	generated bool    // goType is from msgs/
}

type field struct {
	name     string
	typ      *Type
	index    int // in the Go struct
	defaults []string
}

// String returns a message's full name, or any other type as a definition spells it.
func (t *Type) String() string {
	if t.isMessage() {
		return t.def.Message.String()
	}
	return t.def.String()
}

// GoType returns the type of what Value.Interface returns and Value.Set takes.
// A struct's fields have their ROS names as json tags.
func (t *Type) GoType() reflect.Type { return t.goType }

// Fields yields the name and type of each field of a message, in order.
func (t *Type) Fields() iter.Seq2[string, *Type] {
	return func(yield func(string, *Type) bool) {
		for _, f := range t.fields {
			if !yield(f.name, f.typ) {
				return
			}
		}
	}
}

// Constants yields the name and value of each constant of a message. For a
// primitive, they are those of the message that it is in.
func (t *Type) Constants() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, c := range t.constants {
			v := (&Type{def: c.Type, goType: primitiveType(c.Type.Base)}).New()
			setCanonical(v.v, c.Value)
			if !yield(c.Name, v) {
				return
			}
		}
	}
}

func (t *Type) isMessage() bool { return t.def.Base == msgdef.Nested && t.element == nil }

// messageType makes the type of m, which is the given part of the interface named in.
func (l *Library) messageType(m *msgdef.Message, in msgdef.Name, part int) *Type {
	if t, ok := l.messages[m.Name]; ok {
		return t
	}
	t := &Type{def: msgdef.Type{Base: msgdef.Nested, Message: m.Name}, constants: m.Constants}
	for i, f := range m.Fields {
		t.fields = append(t.fields, field{name: f.Name, typ: l.fieldType(f.Type, m), index: i, defaults: f.Default})
	}
	if l.isShipped(t, in, part) {
		t.adopt(l.shipped.Structs(in)[part])
	} else {
		t.goType = structOf(t.fields)
	}
	l.messages[m.Name] = t
	return t
}

func (l *Library) fieldType(def msgdef.Type, owner *msgdef.Message) *Type {
	switch {
	case def.Shape != msgdef.Single:
		t := &Type{def: def, element: l.fieldType(def.Element(), owner), elementSize: l.definitions.ElementSize(def)}
		if t.goType = reflect.SliceOf(t.element.goType); def.Shape == msgdef.Array {
			t.goType = reflect.ArrayOf(def.Len, t.element.goType)
		}
		return t
	case def.Base == msgdef.Nested:
		return l.messageType(l.definitions.Message(def.Message), def.Message, 0)
	default:
		return &Type{def: def, goType: primitiveType(def.Base), constants: owner.Constants}
	}
}

// isShipped reports whether a generated struct has t's layout, at every depth.
// An install can hold another release of a package than msgs/ was made from.
func (l *Library) isShipped(t *Type, in msgdef.Name, part int) bool {
	ours, _ := l.shipped.Find(in) // the generator wrote it, so it parses
	return ours != nil && slices.EqualFunc(t.fields, ours.Parts[part].Fields, func(f field, our msgdef.Field) bool {
		inner := f.typ
		if inner.element != nil {
			inner = inner.element
		}
		return f.name == our.Name && f.typ.def == our.Type && (inner.generated || !inner.isMessage())
	})
}

// adopt makes t use a generated struct, which has the fields of all distributions.
func (t *Type) adopt(generated reflect.Type) {
	t.goType, t.generated = generated, true
	for i := range t.fields {
		f := &t.fields[i]
		for member := range generated.Fields() {
			suffix, named := strings.CutPrefix(member.Tag.Get("json"), f.name)
			bothArrays := member.Type.Kind() == reflect.Array && f.typ.goType.Kind() == reflect.Array
			if named && slices.Contains([]string{"", "_list", "_list_old"}, suffix) && (member.Type == f.typ.goType || bothArrays) {
				f.index, f.typ.goType = member.Index[0], member.Type // an array is as long as the longest layout
			}
		}
	}
}

func structOf(fields []field) reflect.Type {
	members := make([]reflect.StructField, len(fields))
	for i, f := range fields {
		// ROS names start with a lower-case letter, so these are distinct and exported.
		name := string(f.name[0]-'a'+'A') + f.name[1:]
		members[i] = reflect.StructField{Name: name, Type: f.typ.goType, Tag: reflect.StructTag(fmt.Sprintf("json:%q", f.name))}
	}
	return reflect.StructOf(members)
}

func primitiveType(b msgdef.Base) reflect.Type {
	return reflect.TypeOf([...]any{
		msgdef.Int8: int8(0), msgdef.Int16: int16(0), msgdef.Int32: int32(0), msgdef.Int64: int64(0),
		msgdef.Uint8: uint8(0), msgdef.Uint16: uint16(0), msgdef.Uint32: uint32(0), msgdef.Uint64: uint64(0),
		msgdef.Float32: float32(0), msgdef.Float64: float64(0), msgdef.Bool: false, msgdef.Byte: byte(0),
		msgdef.String: "", msgdef.WString: "",
	}[b])
}

package bt

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// valueType is what the engine knows of a Go type. It never changes once made.
type valueType struct {
	goType reflect.Type
	// identity is goType, except that int32 counts as int: both stand for the int of C++.
	identity reflect.Type
	name     string
	kind     script.Kind // how a value of it is held; KindNone for the two types below that take anything
	isBool   bool
	bits     int // of a number
	element  *valueType
	// fromText is the parser given to RegisterType.
	fromText func(text string) (datum, error)
	// enums are the literals of a named integer type.
	enums script.Enums
	// spelling is set on the type of a number that was given to a subtree. See datum.spelt.
	spelling *spelling
}

// The types that the engine itself gives to entries and values. They are constants in all but name.
var (
	// untyped is the type of an entry that a script, an untyped port or a text made. A write may give it a real type.
	untyped = &valueType{name: "any", goType: reflect.TypeFor[any]()}
	// watched is like untyped, but a script cannot assign text to it unless it holds text (BT::Any in BehaviorTree.CPP).
	watched = &valueType{name: "any", goType: reflect.TypeFor[any]()}

	stringType = typeOf[string]()
	intType    = typeOf[int32]()
	int64Type  = typeOf[int64]()
	floatType  = typeOf[float64]()
	statusType = reflect.TypeFor[Status]()
)

func typeOf[T any]() *valueType { return newValueType(reflect.TypeFor[T]()) }

func newValueType(goType reflect.Type) *valueType {
	if goType == untyped.goType {
		return untyped
	}
	t := &valueType{goType: goType, identity: goType, name: typeName(goType), kind: script.KindOpaque}
	switch zero := reflect.Zero(goType); {
	case zero.CanInt():
		t.kind, t.bits = script.KindInt, goType.Bits()
	case zero.CanUint():
		t.kind, t.bits = script.KindUint, goType.Bits()
	case zero.CanFloat():
		t.kind, t.bits = script.KindFloat, goType.Bits()
	case goType.Kind() == reflect.Bool:
		t.kind, t.isBool = script.KindInt, true
	case goType.Kind() == reflect.String:
		t.kind = script.KindString
	case goType.Kind() == reflect.Slice && goType.Elem().Kind() != reflect.Slice && goType.Elem().Kind() != reflect.Interface:
		t.element = newValueType(goType.Elem())
	}
	if goType == reflect.TypeFor[int32]() {
		t.identity = reflect.TypeFor[int]()
	}
	return t
}

// typeName spells a type as BehaviorTree.CPP and Groot do, where they have a name for it.
func typeName(t reflect.Type) string {
	switch {
	case t == statusType:
		return "BT::NodeStatus"
	case t.PkgPath() != "":
		return t.String()
	}
	switch t.Kind() {
	case reflect.String:
		return "std::string"
	case reflect.Float64:
		return "double"
	case reflect.Float32:
		return "float"
	case reflect.Int32:
		return "int"
	case reflect.Uint32:
		return "unsigned int"
	case reflect.Int8, reflect.Int16, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint64:
		return t.String() + "_t"
	case reflect.Slice:
		return "std::vector<" + typeName(t.Elem()) + ">"
	}
	return t.String()
}

// strong reports whether t is one type, and not a stand-in for any.
func (t *valueType) strong() bool { return t.identity != nil }

func (t *valueType) same(other *valueType) bool { return t == other || t.identity == other.identity }

// conflicts reports whether one entry cannot have both types.
func (t *valueType) conflicts(other *valueType) bool {
	return t.strong() && other.strong() && !t.same(other)
}

// convert returns a value as type t: text is parsed, and a number must fit.
func (t *valueType) convert(from *datum, d *dialect) (datum, error) {
	switch text, isText := from.asText(); {
	case !t.strong():
		return *from, nil
	case isText && from.typ.goType != t.goType:
		return t.parse(text, d)
	case from.Kind() == script.KindOpaque || t.kind == script.KindOpaque:
		if !t.same(from.typ) {
			return datum{}, fmt.Errorf("it holds %s, not %s", from.typ.name, t.name)
		}
		return *from, nil
	case t.isBool && d.looseBools:
		f, err := from.Float()
		return datum{Value: script.Bool(f != 0), typ: t}, err
	}
	value, err := t.fit(from.Value)
	return datum{Value: value, typ: t}, err
}

// fit returns a number or text as the scalar type t.
func (t *valueType) fit(v script.Value) (script.Value, error) {
	var fits bool
	switch {
	case t.isBool:
		b, err := v.Bool()
		return script.Bool(b), err
	case t.kind == script.KindString:
		text, err := v.Text()
		return script.String(text), err
	case t.kind == script.KindFloat:
		f, err := v.Float()
		return script.Float(f), err
	case t.kind == script.KindInt:
		i, err := v.Int()
		if fits = err == nil && i>>(t.bits-1) == i>>63; fits {
			v = script.Int(i)
		}
	case t.kind == script.KindUint:
		u, err := v.Uint()
		if fits = err == nil && u>>t.bits == 0; fits {
			v = script.Uint(u)
		}
	}
	if !fits {
		return script.Value{}, errors.New(v.String() + " does not fit in " + t.name)
	}
	return v, nil
}

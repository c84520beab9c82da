package bt

import (
	"reflect"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// datum is a value and its type. Numbers and texts are held inline, so that passing them around never allocates.
type datum struct {
	script.Value
	typ *valueType // nil if there is no value
	box any        // a pointer to the value, if it is opaque
}

func textDatum(text string) datum { return datum{Value: script.String(text), typ: stringType} }

// A spelling is how a number was written.
type spelling struct {
	text   string
	number script.Value
}

// spelt returns a number that remembers its text.
//
// A literal given to a subtree is a text up to BehaviorTree.CPP 4.9.0, so any port can read it, and bay="007" reaches
// a text port with its zeros. Later it is a number, so that scripts can compute with it. Here it is both, until it changes.
func (d datum) spelt(text string) datum {
	if d.IsNumber() {
		t := *d.typ
		t.spelling = &spelling{text, d.Value}
		d.typ = &t
	}
	return d
}

// asText returns the text that a port of another type is to parse, if there is one.
func (d *datum) asText() (text string, ok bool) {
	if d.Kind() == script.KindString {
		text, _ = d.Text()
		return text, true
	}
	if d.typ != nil && d.typ.spelling != nil && d.typ.spelling.number == d.Value {
		return d.typ.spelling.text, true
	}
	return "", false
}

// hold returns the datum for what pointer points to. An opaque one keeps the pointer.
func (t *valueType) hold(pointer reflect.Value) datum {
	d := datum{typ: t}
	switch v := pointer.Elem(); {
	case t.isBool:
		d.Value = script.Bool(v.Bool())
	case t.kind == script.KindInt:
		d.Value = script.Int(v.Int())
	case t.kind == script.KindUint:
		d.Value = script.Uint(v.Uint())
	case t.kind == script.KindFloat:
		d.Value = script.Float(v.Float())
	case t.kind == script.KindString:
		d.Value = script.String(v.String())
	default:
		d.Value, d.box = script.Opaque(), pointer.Interface()
	}
	return d
}

// storeIn is the inverse of hold. The datum must already have the variable's type.
func (d *datum) storeIn(variable reflect.Value) {
	switch {
	case d.Kind() == script.KindOpaque:
		variable.Set(reflect.ValueOf(d.box).Elem())
	case d.typ.isBool:
		i, _ := d.Int()
		variable.SetBool(i != 0)
	case variable.CanInt():
		i, _ := d.Int()
		variable.SetInt(i)
	case variable.CanUint():
		u, _ := d.Uint()
		variable.SetUint(u)
	case variable.CanFloat():
		f, _ := d.Float()
		variable.SetFloat(f)
	default:
		text, _ := d.Text()
		variable.SetString(text)
	}
}

// datumOf returns the datum for a value whose type is known only at run time.
func datumOf(value any) datum {
	if value == nil {
		return datum{}
	}
	pointer := reflect.New(reflect.TypeOf(value))
	pointer.Elem().Set(reflect.ValueOf(value))
	return newValueType(pointer.Type().Elem()).hold(pointer)
}

// goValue is the inverse of datumOf.
func (d *datum) goValue() any {
	if d.typ == nil {
		return nil
	}
	goType := d.typ.goType
	if d.IsNumber() && !d.typ.isBool {
		// A script can leave more in an entry than its type holds.
		if _, err := d.typ.fit(d.Value); err != nil {
			goType = int64Type.goType
		}
	}
	variable := reflect.New(goType).Elem()
	d.storeIn(variable)
	return variable.Interface()
}

// copyFrom makes d a copy of another datum. It reuses its own box where it can, and never shares the other's.
func (d *datum) copyFrom(other *datum) {
	if other.Kind() == script.KindOpaque {
		from := reflect.ValueOf(other.box)
		if reflect.TypeOf(d.box) != from.Type() {
			d.box = reflect.New(from.Type().Elem()).Interface()
		}
		reflect.ValueOf(d.box).Elem().Set(from.Elem())
	}
	d.Value, d.typ = other.Value, other.typ
}

// pack is hold without reflection for the common types.
func pack[T any](t *valueType, pointer *T) script.Value {
	switch p := any(pointer).(type) {
	case *string:
		return script.String(*p)
	case *float64:
		return script.Float(*p)
	case *int:
		return script.Int(int64(*p))
	case *int32:
		return script.Int(int64(*p))
	case *bool:
		return script.Bool(*p)
	}
	return t.hold(reflect.ValueOf(pointer)).Value
}

// unpack is storeIn without reflection for the common types.
func unpack[T any](d *datum, pointer *T) {
	switch p := any(pointer).(type) {
	case *string:
		*p, _ = d.Text()
	case *float64:
		*p, _ = d.Float()
	case *int:
		i, _ := d.Int()
		*p = int(i)
	case *int32:
		i, _ := d.Int()
		*p = int32(i)
	case *bool:
		i, _ := d.Int()
		*p = i != 0
	case *any:
		*p = d.goValue()
	default:
		if box, ok := d.box.(*T); ok && d.Kind() == script.KindOpaque {
			*pointer = *box
		} else {
			d.storeIn(reflect.ValueOf(pointer).Elem())
		}
	}
}

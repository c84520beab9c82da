package dynamic

import (
	"reflect"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/pkg/ros/cdr"
)

// generatedCodec is what a pointer to any struct of msgs/ implements.
type generatedCodec interface {
	EncodeCDR(*cdr.Encoder)
	DecodeCDR(*cdr.Decoder)
}

func (t *Type) encode(v reflect.Value, e *cdr.Encoder) {
	switch {
	case t.generated:
		v.Addr().Interface().(generatedCodec).EncodeCDR(e)
	case t.element != nil:
		t.encodeList(v, e)
	case !t.isMessage():
		t.encodePrimitive(v, e)
	case len(t.fields) == 0:
		e.Uint8(0) // an empty message takes one byte
	default:
		for _, f := range t.fields {
			f.typ.encode(v.Field(f.index), e)
		}
	}
}

func (t *Type) encodeList(v reflect.Value, e *cdr.Encoder) {
	if t.def.Shape == msgdef.Sequence {
		e.Length(v.Len(), t.def.Len)
	}
	if t.def.Base.IsOctet() {
		e.Raw(v.Bytes())
		return
	}
	for i := range v.Len() {
		t.element.encode(v.Index(i), e)
	}
}

func (t *Type) encodePrimitive(v reflect.Value, e *cdr.Encoder) {
	switch t.def.Base {
	case msgdef.Bool:
		e.Bool(v.Bool())
	case msgdef.Int8:
		e.Int8(int8(v.Int()))
	case msgdef.Int16:
		e.Int16(int16(v.Int()))
	case msgdef.Int32:
		e.Int32(int32(v.Int()))
	case msgdef.Int64:
		e.Int64(v.Int())
	case msgdef.Uint8, msgdef.Byte:
		e.Uint8(uint8(v.Uint()))
	case msgdef.Uint16:
		e.Uint16(uint16(v.Uint()))
	case msgdef.Uint32:
		e.Uint32(uint32(v.Uint()))
	case msgdef.Uint64:
		e.Uint64(v.Uint())
	case msgdef.Float32:
		e.Float32(float32(v.Float()))
	case msgdef.Float64:
		e.Float64(v.Float())
	case msgdef.String:
		e.String(v.String(), t.def.TextBound)
	case msgdef.WString:
		e.WString(v.String(), t.def.TextBound)
	}
}

func (t *Type) decode(v reflect.Value, d *cdr.Decoder) {
	switch {
	case t.generated:
		v.Addr().Interface().(generatedCodec).DecodeCDR(d)
	case t.element != nil:
		t.decodeList(v, d)
	case !t.isMessage():
		t.decodePrimitive(v, d)
	case len(t.fields) == 0:
		d.Uint8()
	default:
		for _, f := range t.fields {
			f.typ.decode(v.Field(f.index), d)
		}
	}
}

func (t *Type) decodeList(v reflect.Value, d *cdr.Decoder) {
	if t.def.Shape == msgdef.Sequence {
		n := d.Length(t.elementSize, t.def.Len)
		v.Grow(max(n-v.Len(), 0))
		v.SetLen(n)
	}
	if t.def.Base.IsOctet() {
		d.Raw(v.Bytes())
		return
	}
	for i := range v.Len() {
		t.element.decode(v.Index(i), d)
	}
}

func (t *Type) decodePrimitive(v reflect.Value, d *cdr.Decoder) {
	switch t.def.Base {
	case msgdef.Bool:
		v.SetBool(d.Bool())
	case msgdef.Int8:
		v.SetInt(int64(d.Int8()))
	case msgdef.Int16:
		v.SetInt(int64(d.Int16()))
	case msgdef.Int32:
		v.SetInt(int64(d.Int32()))
	case msgdef.Int64:
		v.SetInt(d.Int64())
	case msgdef.Uint8, msgdef.Byte:
		v.SetUint(uint64(d.Uint8()))
	case msgdef.Uint16:
		v.SetUint(uint64(d.Uint16()))
	case msgdef.Uint32:
		v.SetUint(uint64(d.Uint32()))
	case msgdef.Uint64:
		v.SetUint(d.Uint64())
	case msgdef.Float32:
		v.SetFloat(float64(d.Float32()))
	case msgdef.Float64:
		v.SetFloat(d.Float64())
	case msgdef.String:
		v.SetString(d.String(v.String(), t.def.TextBound))
	case msgdef.WString:
		v.SetString(d.WString(t.def.TextBound))
	}
}

package msggen

import (
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
)

func (f *file) writeCodec(u *union) {
	name := structName(u.name)
	f.use(module + "/pkg/ros/cdr")

	f.linef("// EncodeCDR writes m to e.\nfunc (m *%s) EncodeCDR(e *cdr.Encoder) {", name)
	f.eachLayout(u, "e", func(l *layout) {
		if len(l.slots) == 0 {
			f.linef("e.Uint8(0) // an empty message takes one byte")
		}
		if fields := l.coordinates(); fields != nil {
			f.linef("e.Float64s(%s)", strings.Join(fields, ", "))
			return
		}
		for _, s := range l.slots {
			f.writeEncode(s)
		}
	})

	f.linef("// DecodeCDR overwrites m from d.\nfunc (m *%s) DecodeCDR(d *cdr.Decoder) {", name)
	f.eachLayout(u, "d", func(l *layout) {
		for _, m := range u.members {
			if !l.has(m) {
				f.writeDefault(m)
			}
		}
		if len(l.slots) == 0 {
			f.linef("d.Uint8() // an empty message takes one byte")
		}
		if fields := l.coordinates(); fields != nil {
			f.linef("var v [%d]float64\nd.Float64s(v[:])", len(fields))
			for i, field := range fields {
				f.linef("%s = v[%d]", field, i)
			}
			return
		}
		for _, s := range l.slots {
			f.writeDecode(s)
		}
	})
}

// coordinates returns the fields of a message that, like a point, is nothing but several
// float64s, and nil for any other. These make up most of a path, so they are coded in one call.
func (l *layout) coordinates() (fields []string) {
	for _, s := range l.slots {
		if len(l.slots) == 1 || s.wire.Base != msgdef.Float64 || s.wire.Shape != msgdef.Single {
			return nil
		}
		fields = append(fields, "m."+s.goName)
	}
	return fields
}

// eachLayout writes the rest of a function, with a case for each layout if there are several.
func (f *file) eachLayout(u *union, codec string, body func(*layout)) {
	if len(u.layouts) == 1 {
		body(u.layouts[0])
		f.linef("}\n")
		return
	}
	f.linef("switch %s.Distro() {", codec)
	for _, l := range u.layouts {
		f.linef("case %s:", f.distros(l.distros))
		body(l)
	}
	f.linef("}\n}\n")
}

func (f *file) writeEncode(s slot) {
	t, value := s.wire, "m."+s.goName
	if t.Shape == msgdef.Sequence {
		f.linef("e.Length(len(%s), %s)", value, bound(t.Len))
	}
	if t.Base.IsOctet() && t.Shape != msgdef.Single {
		f.linef("e.Raw(%s)", elements(t, value))
		return
	}
	if inBulk(t) {
		f.linef("e.%ss(%s...)", method(t.Base), elements(t, value))
		return
	}
	f.eachElement(t, value, func(element string) {
		switch {
		case t.Base == msgdef.Nested:
			f.linef("%s.EncodeCDR(e)", element)
		case t.Base.IsText():
			f.linef("e.%s(%s, %s)", method(t.Base), element, bound(t.TextBound))
		default:
			f.linef("e.%s(%s)", method(t.Base), element)
		}
	})
}

func (f *file) writeDecode(s slot) {
	t, value := s.wire, "m."+s.goName
	if t.Shape == msgdef.Sequence {
		f.linef("%[1]s = cdr.Resize(%[1]s, d.Length(%d, %s))", value, s.elementSize, bound(t.Len))
	}
	if t.Base.IsOctet() && t.Shape != msgdef.Single {
		f.linef("d.Raw(%s)", elements(t, value))
		return
	}
	if inBulk(t) {
		f.linef("d.%ss(%s)", method(t.Base), elements(t, value))
		return
	}
	f.eachElement(t, value, func(element string) {
		switch t.Base {
		case msgdef.Nested:
			f.linef("%s.DecodeCDR(d)", element)
		case msgdef.String:
			f.linef("%[1]s = d.String(%[1]s, %s)", element, bound(t.TextBound))
		case msgdef.WString:
			f.linef("%s = d.WString(%s)", element, bound(t.TextBound))
		default:
			f.linef("%s = d.%s()", element, method(t.Base))
		}
	})
}

// inBulk reports whether cdr codes all of t's elements in one call, as it does a covariance or the cells of a map.
func inBulk(t msgdef.Type) bool {
	return t.Shape != msgdef.Single && (t.Base == msgdef.Float64 || t.Base == msgdef.Int8)
}

// method names the method of cdr's Encoder and Decoder for a primitive.
func method(b msgdef.Base) string {
	switch b {
	case msgdef.Byte:
		return "Uint8"
	case msgdef.WString:
		return "WString"
	default:
		return camelCase(b.String())
	}
}

func bound(n int) string {
	if n == 0 {
		return "cdr.Unbounded"
	}
	return strconv.Itoa(n)
}

func elements(t msgdef.Type, value string) string {
	if t.Shape == msgdef.Array {
		return value + "[:" + strconv.Itoa(t.Len) + "]"
	}
	return value
}

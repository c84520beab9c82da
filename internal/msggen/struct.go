package msggen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
)

// writeStruct writes a message's struct, constants, constructor and Equal.
// versions is the number of distributions that have the message.
func (f *file) writeStruct(u *union, versions int) {
	name := structName(u.name)
	f.linef("// %s is the message %s.", name, u.name)
	f.linef("type %s struct {", name)
	for _, m := range u.members {
		tag := fmt.Sprintf("json:%q", m.jsonName)
		if len(m.distros) < versions { // its name in ROS, and who has it
			tag += fmt.Sprintf(" ros:%q", m.Name+","+strings.ToLower(strings.Join(titles(m.distros), ",")))
		}
		f.linef("%s %s `%s`", m.goName, f.goType(m.Type), tag)
	}
	f.linef("}\n")
	f.writeConstants(u)
	f.writeConstructor(u)
	f.writeEqual(u)
}

func (f *file) goType(t msgdef.Type) string {
	switch {
	case t.Shape == msgdef.Array:
		return fmt.Sprintf("[%d]%s", t.Len, f.goType(t.Element()))
	case t.Shape == msgdef.Sequence:
		return "[]" + f.goType(t.Element())
	case t.Base == msgdef.Nested:
		return f.qualify(t.Message, t.Message.Type)
	case t.Base == msgdef.WString:
		return "string"
	default:
		return t.Base.String()
	}
}

func (f *file) writeConstants(u *union) {
	if len(u.constants) == 0 {
		return
	}
	name := structName(u.name)
	keyword := "const"
	if slices.ContainsFunc(u.constants, func(c msgdef.Constant) bool { return !isFinite(c.Type, c.Value) }) {
		keyword = "var" // Go has no constant for NaN or infinity
	}
	f.linef("// The constants of %s.\n%s (", name, keyword)
	for _, c := range u.constants {
		f.linef("%s%s %s = %s", name, camelCase(c.Name), f.goType(c.Type), f.literal(c.Type, c.Value))
	}
	f.linef(")\n")
}

func isFinite(t msgdef.Type, value string) bool {
	return t.Base.IsText() || value != "NaN" && !strings.HasSuffix(value, "Inf")
}

func (f *file) literal(t msgdef.Type, value string) string {
	switch {
	case t.Base.IsText():
		return strconv.Quote(value)
	case isFinite(t, value):
		return value
	case value == "NaN":
		return fmt.Sprintf("%s(%s.NaN())", t.Base, f.use("math"))
	default:
		return fmt.Sprintf("%s(%s.Inf(%c1))", t.Base, f.use("math"), value[0])
	}
}

func (f *file) writeConstructor(u *union) {
	name := structName(u.name)
	f.linef("// New%[1]s returns a %[1]s with the defaults of its definition.", name)
	f.linef("func New%[1]s() (m %[1]s) {", name)
	for _, m := range u.members {
		if m.Default != nil || m.Type.Base == msgdef.Nested && m.Type.Shape != msgdef.Sequence {
			f.writeDefault(m)
		}
	}
	f.linef("return m\n}\n")
}

// writeDefault writes the statement that gives a member its default.
func (f *file) writeDefault(m *member) {
	t := m.Type
	items := make([]string, len(m.Default))
	for i, value := range m.Default {
		items[i] = f.literal(t, value)
	}
	switch {
	case t.Shape == msgdef.Sequence && len(items) == 0:
		f.linef("m.%s = nil", m.goName)
	case t.Base == msgdef.Nested:
		f.eachElement(t, "m."+m.goName, func(element string) {
			f.linef("%s = %s()", element, f.qualify(t.Message, "New"+t.Message.Type))
		})
	case t.Shape != msgdef.Single:
		f.linef("m.%s = %s{%s}", m.goName, f.goType(t), strings.Join(items, ", "))
	case len(items) == 1:
		f.linef("m.%s = %s", m.goName, items[0])
	case t.Base.IsText():
		f.linef(`m.%s = ""`, m.goName)
	case t.Base == msgdef.Bool:
		f.linef("m.%s = false", m.goName)
	default:
		f.linef("m.%s = 0", m.goName)
	}
}

// eachElement writes a statement for a single value, or a loop of it for many.
func (f *file) eachElement(t msgdef.Type, value string, statement func(element string)) {
	switch t.Shape {
	case msgdef.Single:
		statement(value)
		return
	case msgdef.Array:
		f.linef("for i := range %d {", t.Len)
	default:
		f.linef("for i := range %s {", value)
	}
	statement(value + "[i]")
	f.linef("}")
}

func (f *file) writeEqual(u *union) {
	terms := make([]string, len(u.members))
	for i, m := range u.members {
		switch t := m.Type; {
		case t.Base == msgdef.Nested && t.Shape == msgdef.Single:
			terms[i] = fmt.Sprintf("m.%[1]s.Equal(&o.%[1]s)", m.goName)
		case t.Base == msgdef.Nested:
			terms[i] = fmt.Sprintf("rosidl.EqualSlices(m.%[1]s[:], o.%[1]s[:], (*%s).Equal)", m.goName, f.goType(t.Element()))
		case t.Shape == msgdef.Sequence:
			terms[i] = fmt.Sprintf("%s.Equal(m.%[2]s, o.%[2]s)", f.use("slices"), m.goName)
		default:
			terms[i] = fmt.Sprintf("m.%[1]s == o.%[1]s", m.goName)
		}
	}
	if len(terms) == 0 {
		terms = []string{"true"}
	}
	f.linef("// Equal reports whether m and o have equal fields.")
	f.linef("func (m *%[1]s) Equal(o *%[1]s) bool {\nreturn %s\n}\n", structName(u.name), strings.Join(terms, " &&\n"))
}

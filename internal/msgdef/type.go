package msgdef

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Base is the type of a field's elements. Its values are REP 2011's type ids.
type Base uint8

// The element types. ROS 2 treats char as uint8.
const (
	Nested  Base = 1
	Int8    Base = 2
	Uint8   Base = 3
	Int16   Base = 4
	Uint16  Base = 5
	Int32   Base = 6
	Uint32  Base = 7
	Int64   Base = 8
	Uint64  Base = 9
	Float32 Base = 10
	Float64 Base = 11
	Bool    Base = 15
	Byte    Base = 16
	String  Base = 17
	WString Base = 18
)

var primitives = [...]struct {
	name string
	size int
}{
	Int8: {"int8", 1}, Int16: {"int16", 2}, Int32: {"int32", 4}, Int64: {"int64", 8},
	Uint8: {"uint8", 1}, Uint16: {"uint16", 2}, Uint32: {"uint32", 4}, Uint64: {"uint64", 8},
	Float32: {"float32", 4}, Float64: {"float64", 8}, Bool: {"bool", 1}, Byte: {"byte", 1},
	String: {"string", 4}, WString: {"wstring", 4},
}

func (b Base) String() string { return primitives[b].name }

// IsText reports whether b is string or wstring.
func (b Base) IsText() bool { return b == String || b == WString }

// IsOctet reports whether b is uint8 or byte, whose arrays are copied whole.
func (b Base) IsOctet() bool { return b == Uint8 || b == Byte }

// Shape says how many elements a field has.
type Shape uint8

// The shapes of a field.
const (
	Single   Shape = iota
	Array          // exactly Type.Len
	Sequence       // at most Type.Len, or any number if that is 0
)

// Type is the type of a field.
type Type struct {
	Base      Base
	Message   Name // if Base is Nested
	TextBound int  // the longest string or wstring, or 0
	Shape     Shape
	Len       int
}

// Element returns the type of one element.
func (t Type) Element() Type {
	t.Shape, t.Len = Single, 0
	return t
}

// String returns the type as a definition spells it.
func (t Type) String() string {
	text := t.Base.String()
	if t.Base == Nested {
		text = t.Message.Package + "/" + t.Message.Type
	}
	if t.TextBound > 0 {
		text += "<=" + strconv.Itoa(t.TextBound)
	}
	switch {
	case t.Shape == Array:
		return fmt.Sprintf("%s[%d]", text, t.Len)
	case t.Shape == Sequence && t.Len > 0:
		return fmt.Sprintf("%s[<=%d]", text, t.Len)
	case t.Shape == Sequence:
		return text + "[]"
	default:
		return text
	}
}

var typeSyntax = regexp.MustCompile(`^([\w/]+)(?:<=([1-9]\d{0,8}))?(\[(?:(<=)?([1-9]\d{0,8}))?\])?$`)

// parseType reads a field's type as it is written in package pkg.
func parseType(text, pkg string) (Type, error) {
	match := typeSyntax.FindStringSubmatch(text)
	if match == nil {
		return Type{}, fmt.Errorf("%q is not a type: expected a form such as int32, string<=8, Pose[], float64[3] or uint8[<=4]", text)
	}
	element, textBound, brackets, atMost, length := match[1], match[2], match[3], match[4], match[5]
	t, err := parseElement(element, pkg)
	if err != nil {
		return Type{}, err
	}
	if textBound != "" && !t.Base.IsText() {
		return Type{}, fmt.Errorf("%q is not a type: only string and wstring take a bound", text)
	}
	// The syntax allows only digits that fit, or nothing, which is 0.
	t.TextBound, _ = strconv.Atoi(textBound)
	t.Len, _ = strconv.Atoi(length)
	switch {
	case length != "" && atMost == "":
		t.Shape = Array
	case brackets != "":
		t.Shape = Sequence
	}
	return t, nil
}

func parseElement(text, pkg string) (Type, error) {
	switch text {
	case "char":
		return Type{Base: Uint8}, nil
	case "time":
		text = "builtin_interfaces/Time"
	case "duration":
		text = "builtin_interfaces/Duration"
	}
	for base, primitive := range primitives {
		if primitive.name == text {
			return Type{Base: Base(base)}, nil
		}
	}
	if !strings.Contains(text, "/") {
		if !typeName.MatchString(text) {
			return Type{}, fmt.Errorf("%q is not a ROS type: numbers are spelt like int32, uint8 and float64", text)
		}
		text = pkg + "/" + text
	}
	name, err := ParseName(text, Msg)
	return Type{Base: Nested, Message: name}, err
}

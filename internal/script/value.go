package script

import (
	"errors"
	"fmt"
	"math"
	"strconv"
)

// Kind says what a [Value] holds.
type Kind uint8

// The kinds of value.
const (
	KindNone   Kind = iota // no value, as in a variable that was declared and never written
	KindInt                // a signed integer, or a boolean as 0 or 1
	KindUint               // an unsigned integer
	KindFloat              // the result of all arithmetic
	KindString             // text
	KindOpaque             // anything else, such as a pose: a script can only copy it
)

// maxExact is the largest integer that arithmetic accepts: beyond it a float64 has gaps.
const maxExact = 1<<53 - 1

// Value is a number or a text. The zero Value is of [KindNone].
//
// It has four words in four fields, which is the most that the compiler keeps in registers.
type Value struct {
	kind   Kind
	source int32 // 1 + the index of the variable that it was read from, or 0
	bits   uint64
	text   string
}

// Int returns a signed integer.
func Int(v int64) Value { return Value{kind: KindInt, bits: uint64(v)} }

// Uint returns an unsigned integer.
func Uint(v uint64) Value { return Value{kind: KindUint, bits: v} }

// Float returns a real number.
func Float(v float64) Value { return Value{kind: KindFloat, bits: math.Float64bits(v)} }

// String returns a text.
func String(v string) Value { return Value{kind: KindString, text: v} }

// Bool returns the integer 1 or 0.
func Bool(v bool) Value {
	if v {
		return Int(1)
	}
	return Int(0)
}

// Opaque stands for a value that only the environment understands. See [Value.Source].
func Opaque() Value { return Value{kind: KindOpaque} }

// Kind says what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsNumber reports whether v is an integer or a real number.
func (v Value) IsNumber() bool { return v.kind >= KindInt && v.kind <= KindFloat }

// Source returns the index of the variable that v is an unchanged copy of, if it is one.
// That is how [Store.Assign] learns what an opaque value stands for.
func (v Value) Source() (variable int, ok bool) { return int(v.source) - 1, v.source != 0 }

// Float returns a number as a float64. An integer that would lose digits is an error.
func (v Value) Float() (float64, error) {
	switch f, ok := v.exact(); {
	case ok:
		return f, nil
	case v.IsNumber():
		return 0, fmt.Errorf("%v is too large to be used as a real number", v)
	}
	return 0, v.isNot("a number")
}

// exact is Float without the error, which makes it small enough to be inlined.
func (v Value) exact() (f float64, ok bool) {
	if v.kind == KindFloat {
		return math.Float64frombits(v.bits), true
	}
	return float64(int64(v.bits)), v.kind == KindInt && v.bits+maxExact <= 2*maxExact || v.kind == KindUint && v.bits <= maxExact
}

// Int returns a whole number as an int64.
func (v Value) Int() (int64, error) {
	if v.kind == KindInt {
		return int64(v.bits), nil
	}
	return v.otherAsInt()
}

func (v Value) otherAsInt() (int64, error) {
	switch f := math.Float64frombits(v.bits); {
	case v.kind == KindUint && v.bits <= math.MaxInt64:
		return int64(v.bits), nil
	case v.kind == KindFloat && f >= math.MinInt64 && f < 1<<63 && f == float64(int64(f)):
		return int64(f), nil
	}
	return 0, v.isNot("an integer")
}

// Uint returns a whole number that is not negative as a uint64.
func (v Value) Uint() (uint64, error) {
	switch f := math.Float64frombits(v.bits); {
	case v.kind == KindUint, v.kind == KindInt && int64(v.bits) >= 0:
		return v.bits, nil
	case v.kind == KindFloat && f >= 0 && f < 1<<64 && f == math.Trunc(f):
		return uint64(f), nil
	}
	return 0, v.isNot("an unsigned integer")
}

// Bool returns v as a condition. As in BehaviorTree.CPP, an integer must be 0 or 1,
// a real number must not be negative, and a text is an error.
func (v Value) Bool() (bool, error) {
	switch f := math.Float64frombits(v.bits); {
	case v.kind == KindFloat && !(f < 0):
		return f != 0, nil
	case (v.kind == KindInt || v.kind == KindUint) && v.bits <= 1:
		return v.bits == 1, nil
	}
	return false, v.isNot("true or false")
}

// Text returns a text as it is, and a number as the operator .. writes it: a real number with six decimals.
func (v Value) Text() (string, error) {
	switch {
	case v.kind == KindString:
		return v.text, nil
	case v.IsNumber():
		var buffer [32]byte
		return string(v.appendText(buffer[:0])), nil
	}
	return "", v.isNot("text")
}

func (v Value) appendText(to []byte) []byte {
	switch f := math.Float64frombits(v.bits); {
	case v.kind == KindString:
		return append(to, v.text...)
	case v.kind == KindInt:
		return strconv.AppendInt(to, int64(v.bits), 10)
	case v.kind == KindUint:
		return strconv.AppendUint(to, v.bits, 10)
	case !math.IsNaN(f) && !math.IsInf(f, 0):
		return strconv.AppendFloat(to, f, 'f', 6, 64)
	case math.Signbit(f):
		return Float(math.Abs(f)).appendText(append(to, '-'))
	case math.IsNaN(f):
		return append(to, "nan"...)
	}
	return append(to, "inf"...)
}

// String describes v for a message.
func (v Value) String() string {
	switch v.kind {
	case KindNone:
		return "an unset value"
	case KindOpaque:
		return "a structured value"
	case KindString:
		return fmt.Sprintf("the text %.80q", v.text)
	case KindFloat:
		return strconv.FormatFloat(math.Float64frombits(v.bits), 'g', -1, 64)
	}
	return string(v.appendText(nil))
}

func (v Value) isNot(what string) error { return errors.New(v.String() + " is not " + what) }

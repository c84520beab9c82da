// Package param holds parameter values, and reads them as rcl does from
// parameter files and from the command line.
package param

import (
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
)

// Value is a parameter's value, in the form that the parameter services carry.
type Value = rcl_interfaces.ParameterValue

// The values of Value.Type.
const (
	typeNotSet  = rcl_interfaces.ParameterTypeParameterNotSet
	typeBool    = rcl_interfaces.ParameterTypeParameterBool
	typeInteger = rcl_interfaces.ParameterTypeParameterInteger
	typeDouble  = rcl_interfaces.ParameterTypeParameterDouble
	typeString  = rcl_interfaces.ParameterTypeParameterString
	typeBytes   = rcl_interfaces.ParameterTypeParameterByteArray
	typeBools   = rcl_interfaces.ParameterTypeParameterBoolArray
	typeInts    = rcl_interfaces.ParameterTypeParameterIntegerArray
	typeDoubles = rcl_interfaces.ParameterTypeParameterDoubleArray
	typeStrings = rcl_interfaces.ParameterTypeParameterStringArray
)

// Type is the Go types that a parameter can have.
type Type interface {
	bool | int64 | float64 | string | []bool | []int64 | []float64 | []string
}

// Of returns the Value that holds v.
func Of[T Type](v T) Value {
	var value Value
	field, code := fieldOf[T](&value)
	*field, value.Type = v, code
	return value
}

// As returns a copy of what v holds, or T's zero value if that is not a T.
func As[T Type](v Value) T {
	v.BoolArrayValue = slices.Clone(v.BoolArrayValue)
	v.IntegerArrayValue = slices.Clone(v.IntegerArrayValue)
	v.DoubleArrayValue = slices.Clone(v.DoubleArrayValue)
	v.StringArrayValue = slices.Clone(v.StringArrayValue)
	field, _ := fieldOf[T](&v)
	return *field
}

// fieldOf returns the field of v that holds a T, and the type code that selects it.
func fieldOf[T Type](v *Value) (*T, uint8) {
	fields := [...]any{
		typeBool: &v.BoolValue, typeInteger: &v.IntegerValue, typeDouble: &v.DoubleValue, typeString: &v.StringValue,
		typeBools: &v.BoolArrayValue, typeInts: &v.IntegerArrayValue, typeDoubles: &v.DoubleArrayValue, typeStrings: &v.StringArrayValue,
	}
	code := slices.IndexFunc(fields[:], func(field any) bool { _, ok := field.(*T); return ok })
	return fields[code].(*T), uint8(code)
}

// IsSet reports whether v holds a value of a known type.
func IsSet(v Value) bool { return v.Type != typeNotSet && v.Type <= typeStrings }

// Convert returns v as the type with the given code. Only conversions that keep
// the meaning are made: integers to doubles, and an empty list to any list.
// Its error continues a sentence that starts with the parameter's name.
func Convert(v Value, code uint8) (Value, error) {
	switch {
	case v.Type == code:
		return v, nil
	case v.Type == typeInteger && code == typeDouble:
		return Of(float64(v.IntegerValue)), nil
	case v.Type == typeInts && code == typeDoubles:
		doubles := make([]float64, len(v.IntegerArrayValue))
		for i, n := range v.IntegerArrayValue {
			doubles[i] = float64(n)
		}
		return Of(doubles), nil
	case isEmptyList(v) && code >= typeBytes:
		return Value{Type: code}, nil
	}
	return Value{}, fmt.Errorf("must be %s, not %s%s", typeName(code), describe(v), conversionHint(v, code))
}

func isEmptyList(v Value) bool {
	return IsSet(v) && v.Type >= typeBytes &&
		len(v.ByteArrayValue)+len(v.BoolArrayValue)+len(v.IntegerArrayValue)+len(v.DoubleArrayValue)+len(v.StringArrayValue) == 0
}

func conversionHint(v Value, code uint8) string {
	switch {
	case code == typeString && IsSet(v) && v.Type < typeString:
		return ": put it in quotes"
	case code == typeInteger && v.Type == typeDouble:
		return ": write a whole number, with no decimal point or exponent"
	case v.Type == typeString && inferScalar(v.StringValue).Type != typeString:
		return ": leave out the quotes"
	case code >= typeBytes && IsSet(v) && v.Type < typeBytes:
		return ": put it in [brackets]"
	}
	return ""
}

func describe(v Value) string {
	switch v.Type {
	case typeBool:
		return fmt.Sprint("the boolean ", v.BoolValue)
	case typeInteger:
		return fmt.Sprint("the integer ", v.IntegerValue)
	case typeDouble:
		return fmt.Sprint("the double ", v.DoubleValue)
	case typeString:
		return fmt.Sprintf("the string %.60q", v.StringValue)
	}
	return typeName(v.Type)
}

func typeName(code uint8) string {
	names := [...]string{
		typeNotSet: "unset", typeBool: "true or false", typeInteger: "an integer", typeDouble: "a number", typeString: "a string",
		typeBytes: "a list of bytes", typeBools: "a list of booleans", typeInts: "a list of integers",
		typeDoubles: "a list of numbers", typeStrings: "a list of strings",
	}
	if int(code) >= len(names) {
		return "of an unknown type"
	}
	return names[code]
}

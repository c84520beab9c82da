package param

import (
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// scalarValue types a YAML scalar. Quotes, a block or !!str make it a string.
func scalarValue(node *yaml.Node) Value {
	tagged := node.Style&yaml.TaggedStyle != 0
	if node.Style&^yaml.TaggedStyle != 0 || tagged && node.Tag == "!!str" {
		return Of(node.Value)
	}
	return inferScalar(node.Value)
}

// inferScalar types unquoted text as rcl does, which is not as YAML does:
// booleans are those of YAML 1.1, numbers those of C, and null is a string.
func inferScalar(text string) Value {
	switch text {
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return Of(true)
	case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return Of(false)
	case ".nan", ".NaN", ".NAN":
		return Of(math.NaN())
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return Of(math.Inf(1))
	case "-.inf", "-.Inf", "-.INF":
		return Of(math.Inf(-1))
	}
	if hasGoOnlySyntax(text) {
		return Of(text)
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return Of(n)
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return Of(f)
	}
	return Of(text)
}

// hasGoOnlySyntax spots what strconv would read as a number and C would not.
func hasGoOnlySyntax(text string) bool {
	digits := strings.ToLower(strings.TrimLeft(text, "+-"))
	return strings.Contains(digits, "_") || strings.HasPrefix(digits, "0b") || strings.HasPrefix(digits, "0o")
}

// appendItem adds a scalar to a list, which is unset before its first item.
// It reports false if their types differ, other than integers among doubles.
func appendItem(list *Value, item Value) bool {
	if list.Type == typeNotSet {
		list.Type = item.Type + (typeBools - typeBool)
	}
	if list.Type == typeInts && item.Type == typeDouble {
		*list, _ = Convert(*list, typeDoubles)
	}
	item, err := Convert(item, list.Type-(typeBools-typeBool))
	if err != nil {
		return false
	}
	switch item.Type {
	case typeBool:
		list.BoolArrayValue = append(list.BoolArrayValue, item.BoolValue)
	case typeInteger:
		list.IntegerArrayValue = append(list.IntegerArrayValue, item.IntegerValue)
	case typeDouble:
		list.DoubleArrayValue = append(list.DoubleArrayValue, item.DoubleValue)
	default:
		list.StringArrayValue = append(list.StringArrayValue, item.StringValue)
	}
	return true
}

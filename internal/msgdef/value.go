package msgdef

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// listItem matches the first item of a list, and the comma after it.
var listItem = regexp.MustCompile(`^\s*("(?:\\"|[^"])*"|'(?:\\'|[^'])*'|[^,]*?)\s*(?:,|$)`)

func parseDefault(t Type, text string) ([]string, error) {
	if t.Base == Nested {
		return nil, errors.New("only a field of a primitive type can have one")
	}
	if t.Shape == Single {
		value, err := ParseScalar(t, text)
		return []string{value}, err
	}
	if !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]") {
		return nil, fmt.Errorf("expected a list in [ ], found %q", text)
	}
	values := []string{}
	for rest := text[1 : len(text)-1]; strings.TrimSpace(rest) != ""; {
		match := listItem.FindStringSubmatch(rest)
		value, err := ParseScalar(t, match[1])
		if err != nil {
			return nil, err
		}
		values, rest = append(values, value), rest[len(match[0]):]
	}
	if t.Shape == Array && len(values) != t.Len || t.Len > 0 && len(values) > t.Len {
		return nil, fmt.Errorf("%d values do not fit %s", len(values), t)
	}
	return values, nil
}

// ParseScalar checks one value of a primitive type, and returns it in the form of Constant.Value.
func ParseScalar(t Type, text string) (string, error) {
	var value string
	var err error
	switch bits := 8 * primitives[t.Base].size; t.Base {
	case String, WString:
		return parseText(t, text)
	case Bool:
		var v bool
		v, err = strconv.ParseBool(strings.ToLower(text))
		value = strconv.FormatBool(v)
	case Float32, Float64:
		var v float64
		v, err = strconv.ParseFloat(text, bits)
		value = strconv.FormatFloat(v, 'g', -1, bits)
	case Int8, Int16, Int32, Int64:
		var v int64
		v, err = strconv.ParseInt(text, radix(text), bits)
		value = strconv.FormatInt(v, 10)
	default:
		var v uint64
		v, err = strconv.ParseUint(strings.TrimPrefix(text, "+"), radix(text), bits)
		value = strconv.FormatUint(v, 10)
	}
	if err != nil {
		return "", fmt.Errorf("%q is not a valid %s", text, t.Base)
	}
	return value, nil
}

// radix returns the base for strconv: ROS 2 knows 0x, 0o and 0b, but reads 010 as ten.
func radix(number string) int {
	if strings.ContainsAny(number, "xXoObB") {
		return 0
	}
	return 10
}

func parseText(t Type, text string) (string, error) {
	for _, quote := range []string{`"`, `'`} {
		if len(text) >= 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			text = strings.ReplaceAll(text[1:len(text)-1], `\`+quote, quote)
			break
		}
	}
	if t.TextBound > 0 && utf8.RuneCountInString(text) > t.TextBound {
		return "", fmt.Errorf("%q does not fit %s", text, t.Element())
	}
	return text, nil
}

// formatValue is the inverse of parseDefault.
func formatValue(t Type, values []string) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = value
		if t.Base.IsText() {
			items[i] = `"` + strings.ReplaceAll(value, `"`, `\"`) + `"`
		}
	}
	if t.Shape == Single {
		return items[0]
	}
	return "[" + strings.Join(items, ", ") + "]"
}

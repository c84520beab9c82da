package bt

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// parse reads the text form of a value of type t.
func (t *valueType) parse(text string, d *dialect) (datum, error) {
	switch isText := t.kind == script.KindString; {
	case !t.strong():
		return textDatum(text), nil
	case strings.HasPrefix(text, jsonPrefix) && (t.kind == script.KindOpaque || t.fromText != nil && !isText):
		return t.parseJSON(text[len(jsonPrefix):])
	case t.fromText != nil:
		return t.fromText(text)
	case isText:
		return datum{Value: script.String(text), typ: t}, nil
	case t.element != nil:
		return t.parseList(text, d)
	case t.kind == script.KindOpaque:
		return datum{}, fmt.Errorf("%s has no text form: use a {key} or %s", t.name, jsonPrefix)
	}
	value, err := t.parseScalar(text, d)
	return datum{Value: value, typ: t}, err
}

// parseList reads "a;b;c". One semicolon at the end is not an item.
func (t *valueType) parseList(text string, d *dialect) (datum, error) {
	list := reflect.New(t.goType)
	if text == "" {
		return t.hold(list), nil
	}
	items := strings.Split(strings.TrimSuffix(text, ";"), ";")
	list.Elem().Set(reflect.MakeSlice(t.goType, len(items), len(items)))
	for i, item := range items {
		value, err := t.element.parse(item, d)
		if err != nil {
			return datum{}, fmt.Errorf("item %d: %w", i+1, err)
		}
		value.storeIn(list.Elem().Index(i))
	}
	return t.hold(list), nil
}

func (t *valueType) parseScalar(text string, d *dialect) (script.Value, error) {
	if t.isBool {
		b, err := parseBool(text)
		return script.Bool(b), err
	}
	if t.goType == statusType {
		status, err := ParseStatus(text)
		if status == Skipped && !d.results.has(Skipped) {
			err = fmt.Errorf("SKIPPED: %s", addFormat4)
		}
		return script.Uint(uint64(status)), err
	}
	if t.goType == reflect.TypeFor[time.Duration]() {
		duration, err := time.ParseDuration(strings.TrimSpace(text)) // a bare number would silently be nanoseconds
		return script.Int(int64(duration)), err
	}
	if value, ok := t.enums[text]; ok {
		return t.fit(script.Int(int64(value)))
	}
	number, ok := t.parseNumber(strings.TrimSpace(text), d)
	switch {
	case ok:
		return t.fit(number)
	case t.kind == script.KindFloat:
		return script.Value{}, fmt.Errorf("%.80q is not a number", text)
	}
	return script.Value{}, fmt.Errorf("%.80q is not a whole number that fits in %s", text, t.name)
}

// parseNumber takes only a text that is wholly a number, where BehaviorTree.CPP would drop whatever follows one.
func (t *valueType) parseNumber(text string, d *dialect) (script.Value, bool) {
	if unsigned, hasPlus := strings.CutPrefix(text, "+"); hasPlus {
		if !d.cNumbers || strings.HasPrefix(unsigned, "+") || strings.HasPrefix(unsigned, "-") {
			return script.Value{}, false
		}
		text = unsigned
	}
	if t.kind == script.KindFloat {
		f, ok := script.ParseFloat(text)
		if !ok && d.cNumbers {
			f, ok = parseHexFloat(text)
		}
		return script.Float(f), ok && (t.bits == 64 || math.IsInf(f, 0) || !math.IsInf(float64(float32(f)), 0))
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return script.Int(i), true
	}
	if u, err := strconv.ParseUint(text, 10, 64); err == nil {
		return script.Uint(u), true
	}
	f, ok := script.ParseFloat(text)
	return script.Float(f), ok && f == math.Trunc(f) && math.Abs(f) < 1<<53
}

func parseHexFloat(text string) (float64, bool) {
	if !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && !strings.Contains(text, "_")
}

func parseBool(text string) (bool, error) {
	switch text {
	case "true", "True", "TRUE", "1":
		return true, nil
	case "false", "False", "FALSE", "0":
		return false, nil
	}
	return false, fmt.Errorf("%.80q is not true or false", text)
}

package script

import (
	"math"
	"strconv"
	"strings"
)

// tolerance is how far apart two numbers may be and still be equal: the epsilon of a float32.
const tolerance = 0x1p-23

// Equal reports whether the operator == takes two numbers for the same.
func Equal(a, b float64) bool { return math.Abs(a-b) <= tolerance }

// ParseFloat reads a text that is wholly a decimal number, "inf" or "nan", with no plus sign or space around it.
// It reports false for any other text, and for a number too large or too small for a float64.
func ParseFloat(text string) (float64, bool) {
	// Sorting out words first spares the error that strconv would allocate for them.
	unsigned := strings.TrimPrefix(text, "-")
	isSpecial := strings.EqualFold(unsigned, "inf") || strings.EqualFold(unsigned, "infinity") || strings.EqualFold(unsigned, "nan")
	if !isSpecial && (unsigned == "" || unsigned[0] == '+' || unsigned[0] == '-' || strings.ContainsFunc(unsigned, isNotOfNumber)) {
		return 0, false
	}
	f, err := strconv.ParseFloat(unsigned, 64)
	if err != nil || f == 0 && hasNonZeroDigit(unsigned) {
		return 0, false
	}
	if len(unsigned) < len(text) {
		f = math.Copysign(f, -1)
	}
	return f, true
}

func isNotOfNumber(r rune) bool {
	return (r < '0' || r > '9') && r != '.' && r != 'e' && r != 'E' && r != '+' && r != '-'
}

func hasNonZeroDigit(number string) bool {
	if exponent := strings.IndexAny(number, "eE"); exponent >= 0 {
		number = number[:exponent]
	}
	return strings.ContainsAny(number, "123456789")
}

// Enums are named integer constants. In a script they hide variables of the same name.
type Enums map[string]int

// Number returns the number that a text stands for where a script needs one:
// true, false, the name of an enum, or a decimal number.
func (e Enums) Number(text string) (float64, error) {
	switch text {
	case "true":
		return 1, nil
	case "false":
		return 0, nil
	}
	if value, ok := e[text]; ok {
		return float64(value), nil
	}
	if f, ok := ParseFloat(strings.TrimSpace(text)); ok {
		return f, nil
	}
	return 0, String(text).isNot("a number")
}

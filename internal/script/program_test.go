package script_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// memory is a store without types. How scripts act on a blackboard is tested in test/conformance.
type memory []script.Value

func (m memory) Load(i int) (script.Value, error) { return m[i], nil }
func (memory) Open(int, bool) error               { return nil }

func (m memory) Assign(i int, v script.Value) error {
	m[i] = v
	return nil
}

func run(source string) (script.Value, error) {
	program, err := script.Compile(source, script.Options{Enums: script.Enums{"RED": 1}})
	if err != nil {
		return script.Value{}, err
	}
	return program.Run(make(memory, len(program.Variables())))
}

func TestResults(t *testing.T) {
	for source, want := range map[string]string{
		"1 + 2 * 3 - 4 / 8":          "6.5",
		"0x1F & 6 | 8 ^ 1":           "15",
		"~5 .. '|' .. 5":             `the text "-6.000000|5"`,
		"1 < 2 <= 2 != 3":            "1",
		"0.1 + 0.2 == 0.3":           "1",
		"0.1 + 0.2 <= 0.3":           "0",
		"'RED' == RED && 'a' < 'b'":  "1",
		"0 ? 1 : 0 ? 2 : 3":          "3",
		"a := b := 2; a *= b a -= 1": "3",
		"false && (a := 1); a":       "1",
		"1e-2 .. ''":                 `the text "0.010000"`,
		"-1 / 0 .. ''":               `the text "-inf"`,
		"n := 0 / 0; n < 1 || n <= 1 || n > 1 || n >= 1 || 1 < n || n == n": "0",
		"1..2": "an unset value",
	} {
		got, err := run(source)
		require.NoError(t, err, source)
		assert.Equal(t, want, got.String(), source)
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"":                       "the script is empty",
		"a := 'é' + ":            "expected a value, found the end of the script (character 12)",
		"(1":                     `expected ")"`,
		"1 ? 2":                  `expected ":"`,
		"'open":                  "no closing quote (character 1)",
		`a == "b"`:               "text goes between single quotes",
		"12abc":                  `"12abc" is not a number`,
		"1.":                     `"1." is not a number`,
		"9223372036854775808":    "fits in 64 bits",
		"a.b":                    "unexpected character '.'",
		"1 := 2":                 "only a variable can be assigned to",
		"'a' + 1":                `join them with the operator ".."`,
		"1.5 & 1":                "1.5 is not an integer",
		"2 && 1":                 "2 is not true or false",
		"9007199254740993 + 0":   "too large",
		"a := b":                 "cannot assign an unset value to a",
		strings.Repeat("(", 300): "nested more than 256 deep",
		"s := 'ab'" + strings.Repeat("; s += s", 30): "longer than 1048576 bytes",
	} {
		_, err := run(source)
		assert.ErrorContains(t, err, want, source)
	}
}

func TestVariables(t *testing.T) {
	program, err := script.Compile("a := p.x..b; c += RED", script.Options{Enums: script.Enums{"RED": 1}, DottedNames: true})
	require.NoError(t, err)
	assert.Equal(t, []script.Variable{
		{Name: "a", Created: true, Written: true}, {Name: "p.x", Read: true}, {Name: "b", Read: true}, {Name: "c", Read: true, Written: true},
	}, program.Variables())
	_, err = program.Bind(nil)
	assert.ErrorContains(t, err, "a cannot be assigned to here")
}

func TestParseFloatTakesOnlyWholeDecimalNumbers(t *testing.T) {
	for _, text := range []string{"", "-", "+1", "--1", " 1", "1 ", "1_0", "0x1p2", "1e999", "1e-999", "1f", "e"} {
		_, ok := script.ParseFloat(text)
		assert.False(t, ok, text)
	}
	for _, text := range []string{"-0", ".5", "5.", "0e5", "1E+3", "-Infinity", "nan"} {
		_, ok := script.ParseFloat(text)
		assert.True(t, ok, text)
	}
}

// FuzzCompile holds that no text panics the compiler or its program, and that a syntax error points into the text.
func FuzzCompile(f *testing.F) {
	for _, seed := range []string{"a := 1; b := a .. 'x'", "0 <= @a < 0x1F ? -1.5e3 : ~2 | !RED", "s := 'a'; s += s; (s) == 2 && true"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := run(source)
		if syntax, ok := errors.AsType[*script.SyntaxError](err); ok {
			require.Positive(t, syntax.Column)
			require.LessOrEqual(t, syntax.Column, utf8.RuneCountInString(source)+1)
		}
	})
}

package msgdef

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseGivesTheCanonicalForm(t *testing.T) {
	for text, want := range map[string]string{
		"\t int32 \t a   7  # seven\r\n": "int32 a 7",
		"int32 A = 0x10":                 "int32 A=16",
		"uint8 a 010":                    "uint8 a 10",
		"char[2] a [1,2]":                "uint8[2] a [1, 2]",
		"bool a TRUE":                    "bool a true",
		"float32 a 1e-1":                 "float32 a 0.1",
		"string A=bare text":             `string A="bare text"`,
		`string a "x=y"`:                 `string a "x=y"`,
		`string<=3[<=2] a ['a,b', "\""]`: `string<=3[<=2] a ["a,b", "\""]`,
		"int8[] a []":                    "int8[] a []",
		"Other[] a":                      "p/Other[] a",
		"q/msg/Other a":                  "q/Other a",
		"time a":                         "builtin_interfaces/Time a",
	} {
		in, err := Parse(Name{"p", Msg, "M"}, "M.msg", text)
		require.NoError(t, err)
		assert.Equal(t, want+"\n", in.String())
	}
}

func TestParseNamesTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"int32":              `S.srv:1: expected a type and a name, found "int32"`,
		"double a":           `S.srv:1: "double" is not a ROS type`,
		"int32[0] a":         `S.srv:1: "int32[0]" is not a type`,
		"int32<=3 a":         "only string and wstring take a bound",
		"int32 camelCase":    `field name "camelCase" must be lower_case`,
		"int32 a=1":          `constant name "a" must be UPPER_CASE`,
		"int8 a\nbool a":     "S.srv:2: field a is already defined on line 1",
		"int8 A=1\nint8 A=2": "S.srv:2: constant A is already defined on line 1",
		"int8[] A=[1]":       "must have a primitive type",
		"int8 a 128":         `default of a: "128" is not a valid int8`,
		"int8[2] a [1]":      "1 values do not fit int8[2]",
		"int8[] a 1":         "expected a list",
		"string<=1 a 'ab'":   `"ab" does not fit string<=1`,
		"Other a 1":          "only a field of a primitive type",
		"---\n---":           "S.srv:2: one --- too many",
		"int8 a":             "S.srv:1: a .srv file needs 1 --- between its parts, and this one has 0",
	} {
		_, err := Parse(Name{"p", Srv, "S"}, "S.srv", text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("uint8 A=1\nstring<=3[<=2] a ['a,b', c]\n---\nq/B[3] b # c\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(Name{"p", Srv, "S"}, "S.srv", text); err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "S.srv"), err)
		}
	})
}

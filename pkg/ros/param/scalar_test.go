package param_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

func TestValuesAreTypedAsRclTypesThem(t *testing.T) {
	for text, want := range map[string]param.Value{
		"True":               param.Of(true),
		"yes":                param.Of(true),
		"n":                  param.Of(false),
		"OFF":                param.Of(false),
		"tRue":               param.Of("tRue"),
		"'true'":             param.Of("true"),
		"+10":                param.Of(int64(10)),
		"0x1F":               param.Of(int64(31)),
		"010":                param.Of(int64(8)),
		`"10"`:               param.Of("10"),
		"!!str 10":           param.Of("10"),
		"1_000":              param.Of("1_000"),
		"0b11":               param.Of("0b11"),
		"10.":                param.Of(10.0),
		"1e-3":               param.Of(0.001),
		"-.inf":              param.Of(math.Inf(-1)),
		"0,5":                param.Of("0,5"),
		"null":               param.Of("null"),
		"2024-01-02":         param.Of("2024-01-02"),
		"''":                 param.Of(""),
		"/a/b.xml":           param.Of("/a/b.xml"),
		"[a, '1']":           param.Of([]string{"a", "1"}),
		"[on, False]":        param.Of([]bool{true, false}),
		"[1, 2]":             param.Of([]int64{1, 2}),
		"[1, 2.5, 3]":        param.Of([]float64{1, 2.5, 3}),
		"[]":                 param.Of([]string{}),
		"!!python/tuple [a]": param.Of([]string{"a"}),
	} {
		o, err := param.ParseAssignment("x:=" + text)
		require.NoError(t, err, text)
		assert.Equal(t, want, o.Value, text)
	}
}

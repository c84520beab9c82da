package param_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

func TestAsReturnsACopy(t *testing.T) {
	v := param.Of([]string{"a"})
	param.As[[]string](v)[0] = "b"
	assert.Equal(t, []string{"a"}, param.As[[]string](v))
}

func TestConvertKeepsMeaning(t *testing.T) {
	for _, c := range []struct{ from, want param.Value }{
		{param.Of(int64(2)), param.Of(2.0)},
		{param.Of([]int64{1, 2}), param.Of([]float64{1, 2})},
		{param.Of([]string{}), param.Of([]int64(nil))},
	} {
		got, err := param.Convert(c.from, c.want.Type)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}

func TestConvertSaysWhatToWrite(t *testing.T) {
	for want, c := range map[string]struct{ from, to param.Value }{
		"must be an integer, not the double 10.5: write a whole number":       {param.Of(10.5), param.Of(int64(0))},
		`must be an integer, not the string "10": leave out the quotes`:       {param.Of("10"), param.Of(int64(0))},
		"must be a string, not the boolean true: put it in quotes":            {param.Of(true), param.Of("")},
		`must be a list of strings, not the string "a": put it in [brackets]`: {param.Of("a"), param.Of([]string{})},
		"must be true or false, not a list of strings":                        {param.Of([]string{}), param.Of(false)},
		"must be a number, not of an unknown type":                            {param.Value{Type: 99}, param.Of(0.0)},
	} {
		_, err := param.Convert(c.from, c.to.Type)
		assert.ErrorContains(t, err, want)
	}
}

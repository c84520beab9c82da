package param_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

func TestAppliesTo(t *testing.T) {
	for pattern, want := range map[string][]string{
		"/nav":       {"/nav"},
		"/a/nav":     {"/a/nav"},
		"/**":        {"/nav", "/a/nav", "/a/b/nav", "/a/navy"},
		"/*":         {"/nav"},
		"/*/nav":     {"/a/nav"},
		"/**/nav":    {"/nav", "/a/nav", "/a/b/nav"},
		"/a/*":       {"/a/nav", "/a/navy"},
		"/a/**/nav":  {"/a/nav", "/a/b/nav"},
		"/**/b/**/*": {"/a/b/nav"},
	} {
		var got []string
		for _, node := range []string{"/nav", "/a/nav", "/a/b/nav", "/a/navy"} {
			if (param.Override{Nodes: pattern}).AppliesTo(node) {
				got = append(got, node)
			}
		}
		assert.Equal(t, want, got, pattern)
	}
}

func TestParseAssignment(t *testing.T) {
	o, err := param.ParseAssignment("nav:a.b:=x:=y")
	require.NoError(t, err)
	assert.Equal(t, param.Override{Nodes: "/**/nav", Name: "a.b", Value: param.Of("x:=y"), Source: "-p nav:a.b"}, o)

	for text, want := range map[string]string{
		"a=1":       "NAME:=VALUE",
		":=1":       "NAME:=VALUE",
		"a:=":       "the value is missing",
		"a:=[1":     "not YAML",
		"a:={b: 1}": "single value or a list",
	} {
		_, err := param.ParseAssignment(text)
		assert.ErrorContains(t, err, want, text)
	}
}

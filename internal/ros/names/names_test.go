package names_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
)

func TestExpand(t *testing.T) {
	for _, c := range []struct{ namespace, name, want string }{
		{"/", "odom", "/odom"},
		{"/robot", "a/b", "/robot/a/b"},
		{"/robot", "/tf", "/tf"},
		{"/", "~", "/nav"},
		{"/robot", "~/get_state", "/robot/nav/get_state"},
		{"/robot", "{node}/log", "/robot/nav/log"},
		{"/robot", "{ns}/log", "/robot/log"},
		{"/robot", "spin/_action/status", "/robot/spin/_action/status"},
	} {
		got, err := names.Node{Namespace: c.namespace, Name: "nav"}.Expand(c.name)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}

func TestExpandSaysWhatIsWrong(t *testing.T) {
	for name, want := range map[string]string{
		"":                       "empty",
		"/":                      "must not end with /",
		"a/":                     "must not end with /",
		"a//b":                   "must not contain //",
		"a b":                    "must not contain ' '",
		"~a":                     "must not contain '~'",
		"{robot}/a":              "must not contain '{'",
		"a/2d":                   "starts with a digit",
		strings.Repeat("a", 300): "longer than 247",
	} {
		_, err := names.Node{Namespace: "/", Name: "nav"}.Expand(name)
		assert.ErrorContains(t, err, want, name)
	}
}

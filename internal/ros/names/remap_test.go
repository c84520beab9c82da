package names_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/names"
)

func rules(t *testing.T, texts ...string) (parsed names.Rules) {
	t.Helper()
	for _, text := range texts {
		rule, err := names.ParseRule(text)
		require.NoError(t, err)
		parsed = append(parsed, rule)
	}
	return parsed
}

func TestResolve(t *testing.T) {
	for title, c := range map[string]struct {
		rules                []string
		name, topic, service string
	}{
		"absolute to relative": {[]string{"/tf:=tf"}, "/tf", "/robot/tf", "/robot/tf"},
		"compared expanded":    {[]string{"/robot/a:=b"}, "a", "/robot/b", "/robot/b"},
		"private":              {[]string{"~/a:=~/b"}, "nav/a", "/robot/nav/b", "/robot/nav/b"},
		"first wins":           {[]string{"a:=b", "a:=c"}, "a", "/robot/b", "/robot/b"},
		"no chaining":          {[]string{"a:=b", "b:=c"}, "a", "/robot/b", "/robot/b"},
		"whole names only":     {[]string{"a:=b"}, "a/x", "/robot/a/x", "/robot/a/x"},
		"by node":              {[]string{"other:a:=b", "nav:a:=c"}, "a", "/robot/c", "/robot/c"},
		"topics only":          {[]string{"rostopic://a:=b"}, "a", "/robot/b", "/robot/a"},
		"services only":        {[]string{"nav:rosservice:///robot/a:=/b"}, "a", "/robot/a", "/b"},
	} {
		for kind, want := range map[names.Kind]string{names.Topic: c.topic, names.Service: c.service} {
			got, err := rules(t, c.rules...).Resolve(names.Node{Namespace: "/robot", Name: "nav"}, kind, c.name)
			require.NoError(t, err, title)
			assert.Equal(t, want, got, title)
		}
	}
}

func TestRename(t *testing.T) {
	node := names.Node{Namespace: "/", Name: "nav"}
	assert.Equal(t, "/nav", rules(t, "other:__node:=x", "__ns:=/").Rename(node).String())
	assert.Equal(t, "/a/b/x", rules(t, "__name:=x", "__node:=y", "__ns:=/a/b").Rename(node).String())
	assert.Equal(t, "/new/x", rules(t, "nav:__ns:=/old", "x:__ns:=/new", "nav:__node:=x").Rename(node).String())
}

func TestParseRuleSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"a=b":         "FROM:=TO",
		"a:=":         "empty",
		":=b":         "empty",
		"__ns:=robot": "must start with /",
		"__node:=a/b": "must not contain '/'",
		"a/*:=b":      "must not contain '*'",
		"1st:a:=b":    "starts with a digit",
	} {
		_, err := names.ParseRule(text)
		assert.ErrorContains(t, err, want, text)
	}
}

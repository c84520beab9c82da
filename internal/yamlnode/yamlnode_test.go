package yamlnode

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// read returns the keys and values of a file's top mapping, and its problems.
func read(t *testing.T, text string) (map[string]string, string) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("f.yaml", []byte(text), 0o644))
	r := Reader{File: "f.yaml"}
	values := map[string]string{}
	for name, node := range r.Known(r.Pairs(r.Document(), "settings"), "speed", "name") {
		values[name], _ = r.Text(node, "text")
	}
	return values, r.Problems.Error()
}

func TestOwnKeysWinOverMergedOnes(t *testing.T) {
	values, problems := read(t, "\xef\xbb\xbf---\r\n<<: [{speed: 1, name: a}, {name: b}]\r\nspeed: 2\r\n---\r\n")
	assert.Empty(t, problems)
	assert.Equal(t, map[string]string{"speed": "2", "name": "a"}, values)
}

func TestProblems(t *testing.T) {
	for text, want := range map[string]string{
		"speed: 1\nspeed: 2":     "f.yaml:2:1: speed is already given on line 1",
		"sped: 1":                `f.yaml:1:1: unknown key "sped"; did you mean "speed"?`,
		"speed: [1]":             "f.yaml:1:8: expected text, found a list",
		"- 1":                    "f.yaml:1:1: expected settings, found a list",
		"speed: 1\n  name: a":    "f.yaml:2:1: not valid YAML: mapping values are not allowed",
		"speed: 1\n---\nname: a": "f.yaml:2:1: a second YAML document starts here",
		"name:\n\ta: 1":          "f.yaml:2:1: not valid YAML: the line is indented with a tab",
		"name:\u00a0a\nspeed: 1": "f.yaml:1:1: not valid YAML: the line has a no-break space",
		"```yaml\nspeed: 1\n```": "f.yaml:1:1: not valid YAML: the line is a Markdown fence",
		"&a {<<: *a}":            "merges are nested more than 16 deep",
	} {
		_, problems := read(t, text)
		assert.Contains(t, problems, want)
	}
}

func TestAnExponentialFileIsCutOff(t *testing.T) {
	_, problems := read(t, "&a {<<: [*a, *a, *a, *a, *a, *a]}")
	assert.Contains(t, problems, "expands to more than")
}

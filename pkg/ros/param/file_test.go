package param_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/bt-navigator/bt_navigator/internal/textfile"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

const sample = `/**:
  ros__parameters:
    use_sim_time: True
robot:
  nav:
    ros__parameters:
      to_pose:
        port: 1667
      plugins:
        - a
        - b
---
/robot/idle:
  ros__parameters:
`

func sampleOverrides(file string) []param.Override {
	return []param.Override{
		{Nodes: "/**", Name: "use_sim_time", Value: param.Of(true), Source: file + ":3"},
		{Nodes: "/robot/nav", Name: "to_pose.port", Value: param.Of(int64(1667)), Source: file + ":8"},
		{Nodes: "/robot/nav", Name: "plugins", Value: param.Of([]string{"a", "b"}), Source: file + ":9"},
	}
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "params.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestReadFileHoweverItWasSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	require.NoError(t, err)
	for _, text := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), utf16} {
		path := write(t, text)
		got, err := param.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, sampleOverrides(path), got)
	}
}

func TestReadFileRefusesALargeFile(t *testing.T) {
	_, err := param.ReadFile(write(t, strings.Repeat("#", param.MaxFileSize+1)))
	assert.ErrorIs(t, err, textfile.ErrTooLarge)
}

func TestAFileMayBeEmpty(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n", "nav:\n"} {
		got, err := param.Parse("p.yaml", []byte(text))
		require.NoError(t, err)
		assert.Empty(t, got)
	}
}

func TestOwnKeysOverruleMergedOnes(t *testing.T) {
	overrides, err := param.Parse("p.yaml", []byte(`
a: {ros__parameters: &first {x: 1, z: &three 3}}
b: {ros__parameters: &second {x: 2, w: 2, z: 2}}
nav: {ros__parameters: {w: *three, <<: [*first, *second]}}`))
	require.NoError(t, err)
	got := map[string]int64{}
	for _, o := range overrides {
		if o.AppliesTo("/nav") {
			got[o.Name] = param.As[int64](o.Value)
		}
	}
	assert.Equal(t, map[string]int64{"x": 1, "w": 3, "z": 3}, got)
}

func aliasBomb() string {
	text := "nav:\n ros__parameters:\n  l0: &l0 {a: 1}\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("  l%d: &l%[1]d {a: *l%d, b: *l%[2]d}\n", i, i-1)
	}
	return text
}

func badFiles() map[string]string {
	const head = "nav:\n  ros__parameters:\n"
	return map[string]string{
		"nav:\n  ros_parameters:\n    a: 1": "p.yaml:3:8: found a value outside ros__parameters (with two underscores)",
		"ros__parameters:\n  a: 1":          "p.yaml:1:1: ros__parameters must be under a node's name",
		"nav:\n  ros__parameters: 1":        `p.yaml:2:20: expected lines of name: value, found "1"`,
		head + "    a:\n    b: 1":           `p.yaml:3:7: parameter "a" has no value`,
		head + "    a:\n    - 1\n    - x":   `p.yaml:5:7: parameter "a" is a list of integers, so it cannot hold the string "x"`,
		head + "    a: [[1]]":               `p.yaml:3:9: each item of parameter "a" must be a single value`,
		head + "    [a]: 1":                 "p.yaml:3:5: expected a name, found a list",
		head + "    <<: 1":                  `p.yaml:3:9: expected lines of name: value, found "1"`,
		head + "\ta: 1":                     "p.yaml:3:1: not valid YAML: the line is indented with a tab",
		head + "    a:\u00a01\n    b: 1":    "p.yaml:3:1: not valid YAML: the line has a no-break space",
		head + "    \u00a0a: 1":             `p.yaml:3:5: the key "\u00a0a" has a no-break space`,
		"```yaml\n":                         "p.yaml:1:1: not valid YAML: the line is a Markdown fence",
		head + "    a: 1\n    b: caf\xe9":   "p.yaml:4:1: not valid YAML: the text is not UTF-8",
		head + "    a: &a {b: *a}":          "p.yaml:3:8: keys are nested more than 64 deep",
		aliasBomb():                         "expands to more than 1000000 values",
		head + "    a: &a " + strings.Repeat("x", 1<<19) + "\n    b: [" + strings.Repeat("*a,", 70) + "]": "expand to more than 32 MiB",
	}
}

func TestErrorsNameFileLineAndCause(t *testing.T) {
	for text, want := range badFiles() {
		_, err := param.Parse("p.yaml", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestNav2StockFiles(t *testing.T) {
	reference := os.Getenv("BT_NAVIGATOR_REFERENCE")
	if reference == "" {
		t.Skip("BT_NAVIGATOR_REFERENCE is not set")
	}
	for _, distro := range []string{"humble", "jazzy", "kilted", "lyrical"} {
		overrides, err := param.ReadFile(filepath.Join(reference, "nav2", "params", distro+".yaml"))
		require.NoError(t, err)
		values := map[string]param.Value{}
		for _, o := range overrides {
			if o.AppliesTo("/bt_navigator") {
				values[o.Name] = o.Value
			}
		}
		assert.Equal(t, param.Of(int64(10)), values["bt_loop_duration"], distro)
		assert.Equal(t, param.Of("map"), values["global_frame"], distro)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for text := range badFiles() {
		if len(text) < 1000 { // The bombs would spend the fuzzer's time.
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		overrides, err := param.Parse("p.yaml", []byte(text))
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "p.yaml:"), err)
		}
		if o, err := param.ParseAssignment("x:=" + text); err == nil {
			overrides = append(overrides, o)
		}
		for _, o := range overrides {
			require.True(t, param.IsSet(o.Value) && o.Name != "" && o.Nodes[0] == '/', o)
		}
	})
}

package ros_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

func parameterFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "params.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestLaterSourcesWin(t *testing.T) {
	file := parameterFile(t, `
/**: {ros__parameters: {a: all, b: all, c: all}}
nav: {ros__parameters: {b: nav, c: nav, typo: 1}}
other: {ros__parameters: {a: other, d: other}}`)
	p := newRig(t, "-p", "a:=early", "--params-file", file, "-p", "c:=late").node.Parameters()
	for name, want := range map[string]string{"a": "all", "b": "nav", "c": "late", "d": "default"} {
		assert.Equal(t, want, must(ros.Declare(p, name, "default", "")))
	}
	assert.Equal(t, []string{"a", "b", "c", "typo"}, p.Overrides())
	assert.Equal(t, []string{"typo"}, p.Undeclared())
	assert.Equal(t, file+":3", p.Source("b"))
	assert.False(t, p.Overridden("d"))
}

func TestDeclareChecksTheType(t *testing.T) {
	file := parameterFile(t, "nav:\n  ros__parameters:\n    tolerance: 1\n    period: 0.5\n    plugins: []")
	p := newRig(t, "--params-file", file).node.Parameters()
	assert.Equal(t, 1.0, must(ros.Declare(p, "tolerance", 0.1, "")))
	assert.Empty(t, must(ros.Declare(p, "plugins", []string{"a"}, "")))
	_, err := ros.Declare(p, "period", int64(10), "")
	require.ErrorContains(t, err, file+":4: parameter period must be an integer, not the double 0.5")
	_, err = ros.Declare(p, "tolerance", "", "")
	assert.ErrorContains(t, err, "declared twice")
}

func TestASectionThatMissesTheNamespaceIsPointedOut(t *testing.T) {
	file := parameterFile(t, "nav: {ros__parameters: {a: 1}}")
	r := newRig(t, "-r", "__ns:=/robot", "--params-file", file)
	assert.Empty(t, r.node.Parameters().Overrides())
	assert.Contains(t, r.console.String(), file+":1: the parameters of /nav are not used, because this node is /robot/nav")

	fleet := parameterFile(t, "a/nav: {ros__parameters: {a: 1}}\nb/nav: {ros__parameters: {a: 2}}")
	assert.Empty(t, newRig(t, "-r", "__ns:=/a", "--params-file", fleet).console.String())
}

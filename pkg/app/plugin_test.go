package app

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPluginThatCannotBeLoadedSaysWhatToDo(t *testing.T) {
	prefix := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(prefix, "lib"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(prefix, "lib", "libmy_cpp_bt_node.so"), []byte("\x7fELF and so on"), 0o600))
	self, err := os.Executable()
	require.NoError(t, err)
	for name, want := range map[string]string{
		"my_cpp_bt_node": "libmy_cpp_bt_node.so: it is not a shared library",
		"elsewhere":      "there is no libelsewhere.so in LD_LIBRARY_PATH or AMENT_PREFIX_PATH",
		"./absent.so":    "absent.so: no such file",
		prefix:           "is not a regular file",
		self:             "build it with go build -buildmode=plugin",
	} {
		i := newInvocation(t)
		i.env["AMENT_PREFIX_PATH"] = prefix
		got := i.execute("run", treeFile(t, "<AlwaysSuccess/>"), "--plugin", name)
		assert.Equal(t, 2, got.status, name)
		assert.Contains(t, got.stderr, want)
	}
}

func TestPluginFromAnotherToolchain(t *testing.T) {
	info := &debug.BuildInfo{GoVersion: "go1.20.1", Settings: []debug.BuildSetting{{Key: "-buildmode", Value: "plugin"}}}
	assert.NoError(t, checkBuild("mine.so", info, "go1.20.1"))
	assert.ErrorContains(t, checkBuild("mine.so", info, "go1.26.0"), "built with go1.20.1 and this program with go1.26.0: rebuild it with go1.26.0")
}

func TestPluginMismatchNamesTrimpath(t *testing.T) {
	plain, trimmed := &debug.BuildInfo{}, &debug.BuildInfo{Settings: []debug.BuildSetting{{Key: "-trimpath", Value: "true"}}}
	assert.Contains(t, mismatchRemedy(trimmed, plain), "the plugin was built with -trimpath")
	assert.Contains(t, mismatchRemedy(trimmed, trimmed), "this program was built with -trimpath")
	assert.NotContains(t, mismatchRemedy(plain, plain), "-trimpath")
}

func TestRunReadsPluginLibNames(t *testing.T) {
	run := []string{"run", treeFile(t, "<AlwaysSuccess/>"), "--distro", "humble", "--ros-args", "-p"}
	assert.Equal(t, "SUCCESS\n", execute(t, append(run, "plugin_lib_names:=[nav2_spin_action_bt_node]")...).stdout)
	assert.Contains(t, execute(t, append(run, "plugin_lib_names:=[mine]")...).stderr, "there is no libmine.so")
}

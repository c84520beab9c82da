package msggen

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/internal/shipped"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func request(installed string, names ...string) Request {
	return Request{
		Names:      names,
		Installed:  []msgdef.Source{msgdef.Share(installed)},
		Shipped:    func(d distro.Distro) msgdef.Source { return shipped.For(d) },
		ImportRoot: module + "/internal/msggen/samples",
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

// The samples are committed so that the compiler checks them, and package
// dynamic tests its codec against theirs.
func TestSamplesAreWhatTheGeneratorMakes(t *testing.T) {
	out, err := Generate(request("testdata", "sample_msgs"))
	require.NoError(t, err)
	requireCommitted(t, out, "samples")
}

func TestDependenciesAreGeneratedUnlessShipped(t *testing.T) {
	share := folderOf(t, map[string]string{
		"zones/msg/Zone.msg":           "geometry_msgs/Corner[] corners\ngeometry_msgs/Point centre",
		"zones/msg/Unused.msg":         "",
		"geometry_msgs/msg/Corner.msg": "float32 x",
	})
	out, err := Generate(request(share, "zones/msg/Zone"))
	require.NoError(t, err)
	assert.Equal(t, []string{"geometry_msgs/corner_msg.go", "geometry_msgs/doc.go", "zones/doc.go", "zones/zone_msg.go"},
		slices.Sorted(maps.Keys(out.Files)))
	assert.Contains(t, string(out.Files["zones/zone_msg.go"]), `geometry_msgs2 "`+shippedRoot+`/geometry_msgs"`)
	assert.Empty(t, out.Whole)
}

func TestGenerateExplainsWhatItRefuses(t *testing.T) {
	share := folderOf(t, map[string]string{
		"a/msg/Typo.msg":  "\ngeometry_msgs/PoseStampd goal",
		"b/msg/Clash.msg": "int32 x_1\nint32 x1",
	})
	for name, want := range map[string]string{
		"a":                     "Typo.msg:2: unknown type geometry_msgs/msg/PoseStampd; did you mean geometry_msgs/msg/PoseStamped?",
		"b":                     "Clash.msg:2: the Go name b.Clash.X1 is already taken by",
		"c":                     "c is not a folder, a package with interfaces in AMENT_PREFIX_PATH",
		"c/msg/D":               "found no package c",
		"nav2_msgs/action/Spin": "needs no generating: import " + shippedRoot + "/nav2_msgs",
	} {
		_, err := Generate(request(share, name))
		assert.ErrorContains(t, err, want)
	}
}

func TestWriteTouchesOnlyGeneratedFiles(t *testing.T) {
	dir := folderOf(t, map[string]string{"a/gone_msg.go": marker, "a/mine.go": "package a", "b/other_msg.go": marker})
	out := Output{Files: map[string][]byte{"a/new_msg.go": []byte(marker), "b/new_msg.go": []byte(marker)}, Whole: []string{"a"}}
	require.NoError(t, out.Write(dir))
	assert.NoFileExists(t, filepath.Join(dir, "a/gone_msg.go"))
	assert.FileExists(t, filepath.Join(dir, "a/mine.go"))
	assert.FileExists(t, filepath.Join(dir, "b/other_msg.go"))

	out.Files["a/mine.go"] = []byte(marker)
	assert.ErrorContains(t, out.Write(dir), "mine.go was not generated, and would be overwritten")
}

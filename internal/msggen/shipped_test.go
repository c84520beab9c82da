package msggen

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/shipped"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

var rewrite = flag.Bool("rewrite", false, "write the generated files instead of comparing them")

func TestShippedPackagesAreWhatTheGeneratorMakes(t *testing.T) {
	out, err := Shipped(nil)
	require.NoError(t, err)
	requireCommitted(t, out, "../../msgs")
}

func TestShippedDefinitionsAreUpstreams(t *testing.T) {
	reference := os.Getenv("BT_NAVIGATOR_REFERENCE")
	if reference == "" {
		t.Skip("BT_NAVIGATOR_REFERENCE does not name the folder with the interface definitions")
	}
	for _, d := range distro.All() {
		packages, err := findPackages([]string{filepath.Join(reference, "nav2", "interfaces", d.String())})
		require.NoError(t, err)
		ours := shipped.For(d)
		for _, name := range ours.Names() {
			if name.Package == "btcpp_ros2_interfaces" { // no part of Nav2's
				continue
			}
			require.Contains(t, packages, name.Package)
			theirs, err := packages[name.Package].Find(name)
			require.NoError(t, err)
			if theirs != nil {
				definition, err := ours.Find(name)
				require.NoError(t, err)
				assert.Equal(t, theirs.String(), definition.String(), "%s on %s", name, d)
			}
		}
	}
}

func TestShippedTakesAPackageFromACheckout(t *testing.T) {
	checkout := t.TempDir()
	require.NoError(t, os.CopyFS(checkout, fstest.MapFS{
		"common/rosgraph_msgs/msg/Clock.msg":  {Data: []byte("builtin_interfaces/Time clock\nDrift drift\n")},
		"common/rosgraph_msgs/msg/Drift.msg":  {Data: []byte("float64 rate\n")},
		"common/rosgraph_msgs/msg/Asked.msg":  {Data: []byte("bool yes\n")},
		"common/rosgraph_msgs/msg/Unused.msg": {Data: []byte("bool no\n")},
	}))
	out, err := Shipped(map[distro.Distro][]string{distro.Jazzy: {checkout}}, "rosgraph_msgs/msg/Asked")
	require.NoError(t, err)
	catalog := string(out.Files["catalog.go"])
	assert.Contains(t, catalog, `{distro.SetOf(distro.Jazzy), "builtin_interfaces/Time clock\nrosgraph_msgs/Drift drift\n"}`)
	assert.Contains(t, catalog, `{distro.SetOf(distro.Kilted, distro.Lyrical), "builtin_interfaces/Time clock\n"}`)
	assert.Contains(t, out.Files, "rosgraph_msgs/drift_msg.go")
	assert.Contains(t, out.Files, "rosgraph_msgs/asked_msg.go")
	assert.NotContains(t, out.Files, "rosgraph_msgs/unused_msg.go")

	_, err = Shipped(map[distro.Distro][]string{distro.Jazzy: {t.TempDir()}})
	assert.ErrorContains(t, err, "no package here")
}

// requireCommitted checks that the generated files below dir are exactly those of out.
func requireCommitted(t *testing.T, out Output, dir string) {
	t.Helper()
	if *rewrite {
		require.NoError(t, out.Write(dir))
	}
	for name, want := range out.Files {
		got, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		require.Equal(t, string(want), string(got), "%s is out of date: run this test with -rewrite", name)
	}
	committed, err := filepath.Glob(filepath.Join(dir, "*", "*.go"))
	require.NoError(t, err)
	for _, file := range committed {
		ours, err := isGenerated(file)
		require.NoError(t, err)
		name, err := filepath.Rel(dir, file)
		require.NoError(t, err)
		assert.Equal(t, out.Files[filepath.ToSlash(name)] != nil, ours, "%s is left over", file)
	}
}

package msggen

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var rewrite = flag.Bool("rewrite", false, "write the generated files instead of comparing them")

func TestShippedPackagesAreWhatTheGeneratorMakes(t *testing.T) {
	reference := os.Getenv("BT_NAVIGATOR_REFERENCE")
	if reference == "" {
		t.Skip("BT_NAVIGATOR_REFERENCE does not name the folder with the interface definitions")
	}
	files, err := Shipped(filepath.Join(reference, "nav2", "interfaces"))
	require.NoError(t, err)
	requireCommitted(t, files, "../../msgs")
}

// requireCommitted checks that the generated files below dir are exactly files.
func requireCommitted(t *testing.T, files Files, dir string) {
	t.Helper()
	if *rewrite {
		require.NoError(t, files.Write(dir))
	}
	for name, want := range files {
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
		assert.Equal(t, files[filepath.ToSlash(name)] != nil, ours, "%s is left over", file)
	}
}

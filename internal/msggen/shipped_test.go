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
	out, err := Shipped(filepath.Join(reference, "nav2", "interfaces"))
	require.NoError(t, err)
	requireCommitted(t, out, "../../msgs")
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

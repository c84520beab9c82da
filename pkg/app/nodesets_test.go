package app

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func nodeFile(t *testing.T, typeName string) string {
	path := filepath.Join(t.TempDir(), "nodes.yaml")
	require.NoError(t, os.WriteFile(path, []byte("Beep:\n  publish: beep\n  type: "+typeName+"\n"), 0o600))
	return path
}

func TestRunKnowsDeclaredNodes(t *testing.T) {
	tree, nodes := treeFile(t, "<Beep/>"), nodeFile(t, "std_msgs/Empty")
	for _, extra := range [][]string{{"--nodes", nodes}, {"--ros-args", "-p", "node_files:=['', '" + nodes + "']"}} {
		got := execute(t, append([]string{"run", tree, "--distro", "jazzy"}, extra...)...)
		assert.Equal(t, "SUCCESS\n", got.stdout, got.stderr)
	}
}

func TestAProblemInANodeFileStartsWithItsPosition(t *testing.T) {
	nodes := nodeFile(t, "std_msgs/Emty")
	got := execute(t, "run", treeFile(t, "<Beep/>"), "--nodes", nodes)
	assert.Equal(t, 2, got.status)
	assert.Equal(t, nodes+":3:9: unknown type std_msgs/msg/Emty; did you mean std_msgs/msg/Empty?\n", got.stderr)
}

package app

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNodes(t *testing.T) {
	assert.Contains(t, execute(t, "nodes").stdout, "\nSequenceWithMemory (control)\n")
	assert.Contains(t, execute(t, "nodes", "--distro", "humble").stdout, "\nSequenceStar (control)\n")
	assert.Contains(t, execute(t, "nodes", "--markdown").stdout, "\n### FollowPath\n")

	spin := execute(t, "nodes", "Spin").stdout
	assert.Regexp(t, `^Spin \(action\)\n(.*\n)*  input +spin_dist +double .*\(default "1.57"\)`, spin)
	assert.NotContains(t, spin, "FollowPath")

	assert.Equal(t, executed{2, "", "bt_navigator: unknown node \"Spim\": did you mean \"Spin\"?\n"}, execute(t, "nodes", "Spim"))
	assert.Contains(t, execute(t, "nodes", "SequenceStar").stderr, "add --format 3")
}

func TestThePaletteDeclaresNodesToAProgramWithoutThem(t *testing.T) {
	inFolderWith(t, map[string]string{"palette.xml": execute(t, "nodes", "--xml").stdout})
	bare := newInvocation(t)
	bare.config.NodeSets = nil
	file := treeFile(t, `<RateController hz="1"><ComputePathToPose goal="{goal}" path="{p}"/></RateController>`)
	assert.Equal(t, 1, bare.execute("validate", file).status)
	got := bare.execute("validate", "--models", "palette.xml", file)
	assert.Zero(t, got.status)
	assert.Empty(t, got.stdout)
}

func TestTheNodeReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/nodes.md")
	require.NoError(t, err)
	assert.Equal(t, execute(t, "nodes", "--markdown").stdout, string(page), "run make docs")
}

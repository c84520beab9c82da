package trees_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
	"github.com/bt-navigator/bt_navigator/trees"
)

func TestEveryTreeHasPassingScenariosThatReachEveryNode(t *testing.T) {
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".xml" {
			t.Run(path, func(t *testing.T) { testTree(t, path) })
		}
		return err
	}))
}

func testTree(t *testing.T, tree string) {
	t.Helper()
	config := scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register}}
	scenarios, err := config.Load(strings.TrimSuffix(tree, ".xml") + ".test.yaml")
	require.NoError(t, err, "each tree needs scenarios beside it")
	var results []*scenario.Result
	for _, s := range scenarios {
		result := s.Run()
		results = append(results, result)
		assert.Equal(t, tree, s.Tree, s)
		if err := result.Err(); err != nil {
			t.Errorf("%s:\n%v", s, err)
		}
	}
	for _, n := range scenario.Coverage(results) {
		assert.True(t, n.Reached, "%s: no scenario reaches %s", n.Pos, n.Label)
	}
}

func TestThereIsNoDefaultWithoutADistribution(t *testing.T) {
	_, xml := trees.Default(0, "navigate_to_pose")
	assert.Nil(t, xml)
}

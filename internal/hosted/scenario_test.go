package hosted_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/hosted"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

func TestMockGivesAMessageByItsFields(t *testing.T) {
	t.Chdir(t.TempDir())
	tree := `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>` + plan + ourDrive + "</Sequence></BehaviorTree></root>"
	require.NoError(t, os.WriteFile("tree.xml", []byte(tree), 0o600))
	config := scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register, hosted.Described(manifests(library())).Offline}}
	scenarios, err := config.Parse("plan.test.yaml", []byte(`
tree: tree.xml
distro: jazzy
goal: [9, 0]
scenarios:
  follows the plan:
    mocks:
      Plan: {outputs: {path: {header: {frame_id: map}, poses: [{pose.position.x: 0}, {pose.position.x: 2}]}}}
    expect: {result: success, robot: [2, 0]}
`))
	require.NoError(t, err)
	require.NoError(t, scenarios[0].Run().Err())
}

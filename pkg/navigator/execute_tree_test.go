package navigator_test

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	btcpp "github.com/bt-navigator/bt_navigator/msgs/btcpp_ros2_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

type treeCaller = caller[btcpp.ExecuteTreeGoal, btcpp.ExecuteTreeFeedback, btcpp.ExecuteTreeResult]

func executing(t *testing.T, d distro.Distro, args ...string) (*rig, *treeCaller) {
	t.Chdir(t.TempDir())
	const entry = "Trees: {serve: bt_execution, type: btcpp_ros2_interfaces/action/ExecuteTree, tree_folders: [trees]}"
	require.NoError(t, os.WriteFile("nodes.yaml", []byte(entry), 0o600))
	r := newRig(t, d, args...)
	r.config.NodeFiles = []string{"nodes.yaml"}
	r.files["trees/main.xml"] = &fstest.MapFile{Data: []byte(`<root BTCPP_format="4">
		<BehaviorTree ID="Drive"><NavigateToPose goal="7;0;0"/></BehaviorTree>
		<BehaviorTree ID="Check"><SubTree ID="IsYes" word="{payload}"/></BehaviorTree></root>`)}
	r.files["trees/parts/yes.xml"] = &fstest.MapFile{Data: []byte(`<root BTCPP_format="4">
		<BehaviorTree ID="IsYes"><ScriptCondition code="word == 'yes'"/></BehaviorTree></root>`)}
	client := newCaller(r.world, btcpp.ExecuteTreeAction(), "bt_execution")
	require.NoError(t, r.start())
	return r, client
}

func (r *rig) loadedTrees() (ids []string) {
	client := must(ros.NewClient(r.peer, btcpp.GetTreesService(), "get_loaded_trees", nil))
	r.settle()
	must(client.Call(&btcpp.GetTreesRequest{}, func(reply *btcpp.GetTreesResponse, err error) { ids = must(reply, err).TreeIds }))
	r.settle()
	return ids
}

func TestExecuteTreeRunsTreesByIDOneAfterAnother(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r, client := executing(t, d)
		assert.Equal(t, []string{"Check", "Drive", "IsYes"}, r.loadedTrees())
		drive := client.send(btcpp.ExecuteTreeGoal{TargetTree: "Drive"})
		typo := client.send(btcpp.ExecuteTreeGoal{TargetTree: "Chek"})
		yes := client.send(btcpp.ExecuteTreeGoal{TargetTree: "Check", Payload: "yes"})
		no := client.send(btcpp.ExecuteTreeGoal{TargetTree: "Check", Payload: "no"})
		r.loop.RunFor(200 * ms)
		require.True(t, r.Driving())
		assert.Equal(t, running, yes.status)
		drive.cancel()
		r.loop.RunFor(200 * ms)

		assert.Equal(t, []int8{canceled, aborted, succeeded, aborted}, []int8{drive.status, typo.status, yes.status, no.status})
		assert.Equal(t, []uint8{btcpp.NodeStatusRunning, btcpp.NodeStatusIdle, btcpp.NodeStatusSuccess, btcpp.NodeStatusFailure},
			[]uint8{drive.result.NodeStatus.Status, typo.result.NodeStatus.Status, yes.result.NodeStatus.Status, no.result.NodeStatus.Status})
		assert.Contains(t, typo.result.ReturnMessage, `did you mean "Check"?`)
		assert.Equal(t, "Tree finished with status: SUCCESS", yes.result.ReturnMessage)
		assert.Contains(t, no.result.ReturnMessage, "ScriptCondition (trees/parts/yes.xml:2:")
		assert.Empty(t, drive.feedback)
	})
}

func TestPinningCoversEveryTreeInTheFolders(t *testing.T) {
	r, client := executing(t, distro.Jazzy, "pin_trees:=true")
	clear(r.files)
	assert.Len(t, r.loadedTrees(), 3)
	assert.Equal(t, succeeded, client.send(btcpp.ExecuteTreeGoal{TargetTree: "Check", Payload: "yes"}).status)
}

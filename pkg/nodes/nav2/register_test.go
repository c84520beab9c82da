package nav2_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
)

func TestEveryNodeIsRegisteredAndExplained(t *testing.T) {
	_, manifests := offline(t, 0)
	assert.Len(t, manifests, 83)
	for _, m := range manifests {
		assert.Empty(t, m.Unavailable, m.ID)
		assert.NotEmpty(t, m.Help, m.ID)
		for _, port := range m.Ports {
			assert.NotEmpty(t, port.Help, m.ID+"."+port.Name)
		}
	}
}

func TestOnlyAMissingInterfaceMakesANodeUnavailable(t *testing.T) {
	backported := []string{"FollowObject", "CancelFollowObject", "ToggleCollisionMonitor"}
	fromKilted := []string{"CheckPoseOccupancy", "RemoveInCollisionGoals"}
	want := map[distro.Distro][]string{
		distro.Humble: slices.Concat(backported, fromKilted, []string{"DockRobot", "UndockRobot", "ClearCostmapAroundPose"}),
		distro.Jazzy:  fromKilted,
		distro.Kilted: slices.Concat(backported, []string{"ClearCostmapAroundPose"}),
	}
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		_, manifests := offline(t, d)
		maps.DeleteFunc(manifests, func(_ string, m bt.Manifest) bool { return m.Unavailable == "" })
		assert.ElementsMatch(t, want[d], slices.Collect(maps.Keys(manifests)))
	})
	_, err := actiontest.New(t, distro.Humble, nav2.Register).TryLoad(`<DockRobot dock_id="a"/>`)
	assert.ErrorContains(t, err, "DockRobot")
	assert.ErrorContains(t, err, "humble")
}

func TestAUsersNodeTakesThePlaceOfNav2sInEitherOrder(t *testing.T) {
	own := func(r *bt.Registry, _ *rosaction.Env) error {
		return bt.RegisterAction(r, "Spin", "mine", bt.Zero[failing])
	}
	for _, sets := range [][]rosaction.NodeSet{{own, nav2.Register}, {nav2.Register, own}} {
		r, env := bt.NewRegistry(), rosaction.NewHost(rosaction.HostConfig{}).Env
		for _, register := range sets {
			require.NoError(t, register(r, env))
		}
		tree, err := r.LoadText(`<root><BehaviorTree ID="Main"><Spin/></BehaviorTree></root>`, bt.Options{})
		require.NoError(t, err)
		status, err := tree.Tick()
		require.NoError(t, err)
		assert.Equal(t, bt.Failure, status)
		assert.ErrorContains(t, own(r, env), "taken", "two of the user's own still clash")
	}
}

type failing struct{}

func (*failing) Tick() (bt.Status, error) { return bt.Failure, nil }

func TestNodesThatNeedNoROSRunOffline(t *testing.T) {
	r, _ := offline(t, 0)
	tree, err := r.LoadText(`<root BTCPP_format="4"><BehaviorTree ID="Main"><PipelineSequence>
		<RateController><GlobalUpdatedGoal/></RateController><Inverter><TimeExpired/></Inverter>
	</PipelineSequence></BehaviorTree></root>`, bt.Options{})
	require.NoError(t, err)
	status, err := tree.Tick()
	require.NoError(t, err)
	assert.Equal(t, bt.Success, status)
}

func TestStockLibraries(t *testing.T) {
	for _, name := range []string{"nav2_spin_action_bt_node", "nav2_path_expiring_timer_condition", "opennav_dock_action_bt_node"} {
		assert.True(t, nav2.IsStockLibrary(name), name)
	}
	for _, name := range []string{"", "spin_action", "nav2_my_own_bt_node", "nav2__bt_node"} {
		assert.False(t, nav2.IsStockLibrary(name), name)
	}
}

package navigator_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func (r *rig) library(file, id, body string) {
	r.files[file] = &fstest.MapFile{Data: []byte(`<root BTCPP_format="4"><BehaviorTree ID="` + id + `">` + body + `</BehaviorTree></root>`)}
}

func TestLyricalFindsTreesAndSubtreesByID(t *testing.T) {
	r := active(t, distro.Lyrical, "bt_search_directories:=[first, absent, second]")
	r.library("first/patrol.xml", "Patrol", `<SubTree ID="Leg"/>`)
	r.library("first/leg.xml", "Leg", `<SubTree ID="Step"/>`)
	r.library("second/leg.xml", "Leg", `<AlwaysFailure/>`)
	r.library("second/step.xml", "Step", `<AlwaysSuccess/>`)
	r.library("second/broken.xml", "Broken", `<`)
	assert.Equal(t, succeeded, r.navigate(1, "Patrol").status)
	assert.Equal(t, 1, r.logged("with first/patrol.xml"))
	assert.Equal(t, 1, r.logged("second/leg.xml is left out: it shares a tree ID with first/leg.xml"))
	assert.Equal(t, succeeded, r.navigate(1, r.tree("mine.xml", `<SubTree ID="Patrol"/>`)).status)

	r.library("second/step.xml", "Step", `<AlwaysFailure/>`)
	assert.Equal(t, aborted, r.navigate(1, "mine.xml").status, "an edited subtree is reloaded")

	goal := r.navigate(1, "Petrol")
	assert.EqualValues(t, 9001, goal.result.ErrorCode)
	assert.Contains(t, goal.result.ErrorMsg, `did you mean "Patrol"?`)
	assert.Contains(t, goal.result.ErrorMsg, "left out: second/broken.xml:1:")
	assert.Contains(t, r.navigate(1, r.tree("mine.xml", `<SubTree ID="Nowhere"/>`)).result.ErrorMsg, "Nowhere")
}

func TestLyricalSearchesNav2sFolderAndTheBuiltInTrees(t *testing.T) {
	r := newRig(t, distro.Lyrical)
	r.config.Files.PackageDir = func(name string) (string, error) { return "share/" + name, nil }
	r.library("share/nav2_bt_navigator/behavior_trees/stock.xml", "Stock", `<AlwaysSuccess/>`)
	require.NoError(t, r.start())
	assert.Equal(t, succeeded, r.navigate(1, "Stock").status)
	r.navigateThrough("NavigateThroughPosesWReplanningAndRecovery", 5)
	assert.True(t, r.Driving())
}

func TestEarlierDistributionsTakeEveryNameAsAPath(t *testing.T) {
	r := active(t, distro.Kilted)
	assert.Equal(t, succeeded, r.navigate(1, r.tree("Patrol", "<AlwaysSuccess/>")).status)
}

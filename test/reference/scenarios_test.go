package reference_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

// play runs one scenario on a tree, or on the default tree for "", and returns each call with its message.
func play(t *testing.T, d distro.Distro, tree string, lines ...string) (calls []string) {
	t.Helper()
	if tree != "" {
		absolute, err := filepath.Abs(tree)
		require.NoError(t, err)
		lines = append(lines, fmt.Sprintf("tree: %q", absolute))
	}
	file := filepath.Join(t.TempDir(), "test.yaml")
	require.NoError(t, os.WriteFile(file, []byte("scenarios:\n it:\n  "+strings.Join(lines, "\n  ")), 0o600))
	scenarios, err := scenario.Config{
		NodeSets: []rosaction.NodeSet{nav2.Register}, Distro: d,
		OnCall: func(name string, message dynamic.Value) {
			calls = append(calls, fmt.Sprintf("%s %+v", name, message.Interface()))
		},
	}.Load(file)
	require.NoError(t, err)
	if err := scenarios[0].Run().Err(); err != nil {
		t.Errorf("%s:\n%v", lines, err)
	}
	return calls
}

func goalFor(tree string) string {
	if strings.Contains(tree, "through_poses") {
		return "goals: [[3, 0], [3, 3]]"
	}
	return "goal: [6, 0]"
}

func TestStockTreesRunToTheRightResult(t *testing.T) {
	// Six metres take twelve seconds.
	const drives = "expect: {result: success, time: 11.5s..12.5s, counts: {follow_path: 1, cancel follow_path: 0}}"
	exceptions := map[string][]string{
		"follow_point.xml":         {"at: {5s: cancel}", "expect: {result: canceled, counts: {follow_path: 1, cancel follow_path: 1}}"},
		"odometry_calibration.xml": {"expect: {result: success, counts: {drive_on_heading: 12, spin: 12}}"},
	}
	var count int
	for _, d := range distro.All() {
		for _, tree := range referenceFiles(t, "nav2/trees/"+d.String()+"/*.xml") {
			count++
			name := filepath.Base(tree)
			lines, ok := exceptions[name]
			if !ok {
				lines = []string{drives}
			}
			t.Run(d.String()+"/"+name, func(t *testing.T) { play(t, d, tree, append(lines, goalFor(name))...) })
		}
	}
	assert.Equal(t, 53, count)
}

// That tree has no way to skip a first mile that is not needed.
func TestTheStockRouteTreeFailsForARobotOnTheGraph(t *testing.T) {
	tree := referenceFiles(t, "nav2/trees/kilted/navigate_on_route_graph_w_recovery.xml")[0]
	play(t, distro.Kilted, tree, "goal: [1, 0]", "expect: {result: failure, failed_node: Inverter, counts: {follow_path: 0}}")
}

func TestAPathCheckBeforeFollowPathNeverStopsTheRobot(t *testing.T) {
	tree := referenceFiles(t, "field-trees/jo_navigation__navigate_dynamic.xml")[0]
	for _, delay := range []string{"0s", "30ms"} { // the second is three ticks
		play(t, distro.Jazzy, tree, "goal: [6, 0]", "servers: {is_path_valid: {after: "+delay+"}}",
			"expect: {result: success, counts: {follow_path: 1, cancel follow_path: 0, is_path_valid: 100..}}")
	}
}

func TestDefaultTreesMakeTheSameCallsAsNav2s(t *testing.T) {
	for _, d := range distro.All() {
		for action, planner := range map[string]string{"navigate_to_pose": "compute_path_to_pose", "navigate_through_poses": "compute_path_through_poses"} {
			stock := referenceFiles(t, fmt.Sprintf("nav2/trees/%s/%s_w_replanning_and_recovery.xml", d, action))[0]
			worlds := [][]string{{"expect: success"}}
			for _, fault := range [][2]string{
				{planner, "NO_VALID_PATH"}, {planner, "GOAL_OCCUPIED"}, {"follow_path", "FAILED_TO_MAKE_PROGRESS"}, {"follow_path", "INVALID_CONTROLLER"},
			} {
				if d == distro.Humble {
					fault[1] = "true" // its results have no codes
				}
				worlds = append(worlds, []string{fmt.Sprintf("servers: {%s: {abort: %s}}", fault[0], fault[1]), "expect: failure"})
			}
			for _, lines := range worlds {
				lines = append(lines, goalFor(action))
				assert.Equal(t, play(t, d, stock, lines...), play(t, d, "", lines...), "%s on %s: %s", action, d, lines)
			}
		}
	}
}

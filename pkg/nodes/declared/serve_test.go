package declared_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/declared"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func TestMistakesInAServeEntryAreLocated(t *testing.T) {
	const whole = "role: mission, tree: t.xml, "
	t.Chdir(t.TempDir())
	for settings, want := range map[string]string{
		"tree: t.xml":                                 "1:1: Go needs a role",
		"role: boss, tree: t.xml":                     `2:7: role is navigator or mission, not "boss"`,
		"role: mission":                               "1:1: Go needs a tree, or a tree_field in which goals name one",
		whole + "tree_field: poses":                   "2:41: poses cannot name a tree",
		whole + "goal: [pose]":                        `2:36: nav2_msgs/action/NavigateThroughPoses_Goal has no field "pose"; did you mean "poses"?`,
		whole + `goal: {poses: "{stops}"}`:            "2:43: the key comes first, with no braces, as in stops: poses",
		whole + "feedback: [current_pose.header]":     `2:40: "current_pose.header" cannot be a blackboard key`,
		whole + "tree_list: a b":                      `2:40: name "a b" must not contain`,
		whole + "navigating_servers: [a b]":           `2:50: name "a b" must not contain`,
		whole + "when_busy: wait":                     `2:40: when_busy is preempt or queue, not "wait"`,
		whole + "optional_servers: {door: sometimes}": "2:47: expected a list",
	} {
		require.NoError(t, os.WriteFile("n.yaml", []byte("Go: {serve: go, type: nav2_msgs/action/NavigateThroughPoses,\n"+settings+"}"), 0o600))
		err := declared.LoadWith(nil, "n.yaml")(bt.NewRegistry(), rosaction.NewHost(rosaction.HostConfig{Distro: distro.Jazzy}).Env)
		assert.ErrorContains(t, err, "n.yaml:"+want)
	}
}

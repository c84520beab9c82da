package navigator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestEachGoalStartsClean(t *testing.T) {
	r := active(t, distro.Jazzy)
	tree := r.tree("tree.xml", `<Sequence>
		<Inverter><AreErrorCodesPresent error_code="{mine}" error_codes_to_check="105"/></Inverter>
		<Inverter><GetPoseFromPath path="{path}" index="0" pose="{first}"/></Inverter>
		<ScriptCondition code="number_recoveries == 0 &amp;&amp; follow_path_error_code == 0"/>
		<Script code="number_recoveries = 3; follow_path_error_code = 7"/>
		`+plan+`<FollowPath path="{path}" error_code_id="{mine}"/></Sequence>`)
	for round := range 2 {
		goal := r.navigate(10, tree)
		r.loop.RunFor(50 * ms)
		assert.Equal(t, running, goal.status, "round %d: %s", round, goal.result.ErrorMsg)
		r.getStuck()
	}
}

func TestControlNodesStartOverForEachGoal(t *testing.T) {
	r := active(t, distro.Humble)
	tree := r.tree("tree.xml", "<RoundRobin><AlwaysSuccess/>"+planOnce+"</RoundRobin>")
	for range 2 {
		assert.Equal(t, succeeded, r.navigate(10, tree).status)
	}
}

func TestUsersKeysSurviveGoalsAndTrees(t *testing.T) {
	r := active(t, distro.Jazzy)
	r.navigate(1, r.tree("set.xml", `<Script code="laps := 3"/>`))
	assert.Equal(t, succeeded, r.navigate(1, r.tree("get.xml", `<ScriptCondition code="laps == 3"/>`)).status)
}

func TestKeysCanBeRenamed(t *testing.T) {
	for d, prefix := range map[distro.Distro]string{distro.Humble: "", distro.Lyrical: "navigate_to_pose."} {
		r := active(t, d, prefix+"goal_blackboard_id:=target", prefix+"path_blackboard_id:=route")
		goal := r.navigate(10, r.tree("tree.xml", `<Sequence><ComputePathToPose goal="{target}" path="{route}"/><FollowPath path="{route}"/></Sequence>`))
		r.loop.RunFor(10 * ms)
		assert.EqualValues(t, 10, goal.latest().DistanceRemaining, d)
	}
}

func TestTreeThatGivesTheGoalAnotherTypeFailsOnlyItsOwnGoal(t *testing.T) {
	r := active(t, distro.Jazzy)
	goal := r.navigate(10, r.tree("tree.xml", `<Wait wait_duration="{goal}"/>`))
	assert.Equal(t, aborted, goal.status)
	assert.Contains(t, goal.result.ErrorMsg, "goal")
	r.navigate(10, "")
	assert.True(t, r.Driving())
}

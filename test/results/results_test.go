package results_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

const (
	plan    = `<ComputePathToPose goal="{goal}" path="{path}"/>`
	follow  = `<FollowPath path="{path}"/>`
	once    = plan + follow
	replans = `<PipelineSequence><RateController hz="1">` + plan + `</RateController>` + follow + `</PipelineSequence>`
	home    = `<Sequence><ComputePathToPose goal="0;map;0;0;0;0;0;0;1" path="{path}"/>` + follow + `</Sequence>`
	undock  = `<BackUp backup_dist="0.2" backup_speed="0.2"/>`

	declarations = `
Drive: {action: follow_path, type: nav2_msgs/action/FollowPath, inputs: [path]}
Resend: {action: follow_path, type: nav2_msgs/action/FollowPath, inputs: [path], resend: true}
Stoppable: {action: follow_path, type: nav2_msgs/action/FollowPath, inputs: [path], on_cancel: success}
Fragile: {action: follow_path, type: nav2_msgs/action/FollowPath, inputs: [path], on_cancel: failure}
Announce: {publish: heading_for, type: geometry_msgs/msg/PoseStamped, inputs: {pose: .}}
Beacon: {service: beacon, type: std_srvs/srv/SetBool, inputs: {lit: data}}
`
)

func runScenarios(t *testing.T, pattern string) {
	t.Helper()
	bttest.RunScenarios(t, scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register}}, pattern)
}

// play gives a tree the goal (3, 0), which is six seconds away.
func play(t *testing.T, tree string, lines ...string) {
	t.Helper()
	main, subtree, hasSubtree := strings.Cut(tree, "\n")
	xml := `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">` + main + `</BehaviorTree>`
	if hasSubtree {
		xml += `<BehaviorTree ID="Inner">` + subtree + `</BehaviorTree>`
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"tree.xml":       xml + `</root>`,
		"nodes.yaml":     declarations,
		"case.test.yaml": "tree: tree.xml\nnodes: [nodes.yaml]\ndistro: kilted\ngoal: [3, 0]\nscenarios:\n  it:\n    " + strings.Join(lines, "\n    "),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	runScenarios(t, filepath.Join(dir, "*.test.yaml"))
}

func sequence(steps ...string) string { return `<Sequence>` + strings.Join(steps, "") + `</Sequence>` }

func TestCases(t *testing.T) { runScenarios(t, "testdata/*/case.test.yaml") }

func TestAPreemptedTreeGoesToTheNewGoal(t *testing.T) {
	for name, c := range map[string]struct{ tree, counts string }{
		"a copy by script":             {sequence(`<Script code="copy := goal"/>`, strings.Replace(replans, "{goal}", "{copy}", 1)), ""},
		"a copy that is made once":     {`<ReactiveSequence><RunOnce><Script code="copy := goal"/></RunOnce>` + strings.Replace(replans, "{goal}", "{copy}", 1) + `</ReactiveSequence>`, ""},
		"a remapped subtree":           {`<SubTree ID="Inner" goal="{goal}"/>` + "\n" + replans, "cancel follow_path: 0"},
		"a planner beside the drive":   {sequence(plan, `<Parallel success_count="1">`+follow+`<KeepRunningUntilFailure><RateController hz="1">`+plan+`</RateController></KeepRunningUntilFailure></Parallel>`), "cancel follow_path: 0"},
		"a pipeline with no throttle":  {`<PipelineSequence>` + once + `</PipelineSequence>`, "cancel follow_path: 0"},
		"a declared node that resends": {strings.Replace(replans, "FollowPath", "Resend", 1), "cancel follow_path: 0"},
		"a reaction that succeeds":     {`<ReactiveFallback><GoalUpdated/>` + sequence(once) + `</ReactiveFallback>`, ""},
		"an announcement":              {sequence(`<Announce pose="{goal}"/>`, replans), "heading_for: 3"},
		"a time limit":                 {`<Timeout msec="10000">` + replans + `</Timeout>`, ""},

		"undocking after a copy":       {sequence(`<SetBlackboard output_key="copy" value="{goal}"/>`, undock, once), "backup: 1"},
		"undocking after a check":      {`<Fallback><GoalReached goal="{goal}"/>` + sequence(undock, once) + `</Fallback>`, "backup: 1"},
		"undocking in a subtree":       {sequence(`<SubTree ID="Inner"/>`, once) + "\n" + sequence(undock), "backup: 1"},
		"undocking once, reactively":   {`<ReactiveSequence><RunOnce>` + undock + `</RunOnce>` + sequence(once) + `</ReactiveSequence>`, "backup: 1"},
		"undocking in a pipeline":      {`<PipelineSequence>` + undock + sequence(once) + `</PipelineSequence>`, "backup: 1"},
		"undocking beside a wait":      {`<Parallel>` + sequence(`<Sleep msec="1500"/>`, once) + undock + `</Parallel>`, "backup: 1"},
		"undocking that sets its flag": {sequence(`<Script code="docked := true"/>`, `<Precondition if="docked">`+sequence(undock, `<Script code="docked = false"/>`, once)+`</Precondition>`), "backup: 1"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, c.tree, "at: {3s: {goal: [3, 2]}, 4s: {goal: [3, 3]}}",
				"expect: {result: success, robot: [3, 3], counts: {"+c.counts+"}}")
		})
	}
}

func TestAGoalThatComesAfterTheVisitIsVisitedToo(t *testing.T) {
	for name, tree := range map[string]string{
		"a sequence with memory": `<SequenceWithMemory>` + replans + home + `</SequenceWithMemory>`,
		"a step that runs once":  `<ReactiveSequence><RunOnce>` + replans + `</RunOnce>` + home + `</ReactiveSequence>`,
		"a flag":                 sequence(`<Script code="done := false"/>`, `<Sequence _skipIf="done" _post="done = true">`+once+`</Sequence>`, home),
		"a pipeline":             `<PipelineSequence><DockRobot use_dock_id="false" dock_pose="{goal}"/>` + home + `</PipelineSequence>`,
	} {
		t.Run(name, func(t *testing.T) {
			call := "compute_path_to_pose: {goal: [0, 4]}"
			if strings.Contains(tree, "DockRobot") {
				call = "dock_robot: {dock_pose: [0, 4]}"
			}
			play(t, tree, "at: {6.5s: {goal: [0, 4]}}", "expect: {result: success, robot: [0, 0], time: 14s.., calls: ["+call+"]}")
		})
	}
}

func TestTheOldGoalsFailuresDoNotCountAgainstTheNew(t *testing.T) {
	for name, tree := range map[string]string{
		"retries":    `<RetryUntilSuccessful num_attempts="2">` + replans + `</RetryUntilSuccessful>`,
		"recoveries": `<RecoveryNode number_of_retries="1">` + replans + `<Wait wait_duration="0.5"/></RecoveryNode>`,
		"a long recovery": `<RecoveryNode number_of_retries="1">` + replans +
			`<ReactiveFallback><GoalUpdated/><Wait wait_duration="5"/></ReactiveFallback></RecoveryNode>`,
	} {
		t.Run(name, func(t *testing.T) {
			play(t, tree, "servers: {follow_path: [{abort: UNKNOWN, after: 0.5s}, succeed]}",
				"at: {2s: {goal: [3, 3]}, 3.5s: {servers: {compute_path_to_pose: [abort, succeed]}}}", "expect: {result: success, robot: [3, 3]}")
		})
	}
}

func TestTheNewGoalsOwnFailureStands(t *testing.T) {
	play(t, replans, "at: {2.5s: {goal: [3, 3], servers: {compute_path_to_pose: [{abort: UNKNOWN, after: 1s}, succeed]}}}",
		"expect: {result: failure, failed_node: ComputePathToPose, time: 3.5s..4s}")
}

func TestNoDriveBeginsForAnOlderGoal(t *testing.T) {
	// The controller is back at 1.5 s, while the new goal's plan takes until 3.2 s.
	play(t, strings.Replace(replans, `hz="1"`, `hz="0.1"`, 1), "servers: {follow_path: [{vanish: 1s, after: 0.5s}, succeed]}",
		"at: {1.2s: {goal: [3, 3], servers: {compute_path_to_pose: {after: 2s}}}}",
		"expect: {result: success, robot: [3, 3], counts: {follow_path: 2}}")
}

func TestATreeThatReplansSeldomOutlastsARestartOfTheController(t *testing.T) {
	for _, drive := range []string{"FollowPath", "Drive"} {
		t.Run(drive, func(t *testing.T) {
			play(t, strings.NewReplacer(`hz="1"`, `hz="0.1"`, "FollowPath", drive).Replace(replans),
				"servers: {follow_path: [{vanish: 1s, after: 1s}, succeed]}", "expect: {result: success, robot: [3, 0], counts: {follow_path: 2}}")
		})
	}
}

func TestADriveThatBeginsDuringARestartOfTheControllerOutlastsIt(t *testing.T) {
	play(t, strings.Replace(replans, "FollowPath", "Drive", 1), "servers: {follow_path: [{vanish: 2.5s, after: 1s}, succeed]}",
		"at: {1.1s: {goal: [3, 3]}}", "expect: {result: success, robot: [3, 3]}")
}

func TestAnotherClientsCancel(t *testing.T) {
	for drive, expect := range map[string]string{
		"FollowPath": "{result: failure, counts: {spin: 0, wait: 0}}",
		"Drive":      "{result: failure, counts: {spin: 0, wait: 0}}",
		"Stoppable":  "{result: success, counts: {spin: 0, wait: 1}}",
		"Fragile":    "{result: success, counts: {spin: 1, wait: 1}}",
	} {
		t.Run(drive, func(t *testing.T) {
			play(t, sequence(plan, `<Fallback><`+drive+` path="{path}"/><Spin/></Fallback><Wait/>`), "servers: {follow_path: {cancel: true, after: 0.5s}}", "expect: "+expect)
		})
	}
	for node, server := range map[string]string{"Wait": "wait", "AssistedTeleop": "assisted_teleop"} {
		t.Run(node, func(t *testing.T) {
			play(t, sequence(`<`+node+`/>`, once), "servers: {"+server+": {cancel: true, after: 0.5s}}", "expect: {result: success, robot: [3, 0]}")
		})
	}
}

func TestAnUpdateDoesNotOutliveItsGoal(t *testing.T) {
	play(t, sequence(`<GoalUpdater input_goal="{goal}" output_goal="{target}">`+strings.Replace(plan, "{goal}", "{target}", 1)+`</GoalUpdater>`, follow),
		"at: {1s: {topics: {goal_update: {header: {frame_id: map, stamp: {sec: 2000000000}}, pose: {position: {x: 9}}}}}, 2s: {topics: {goal_update: null}}, 8s: {goal: [3, 3]}}",
		"expect: {result: success, robot: [3, 3]}")
}

func TestAnotherClientsCancelCountsWhileTheRobotBrakes(t *testing.T) {
	play(t, `<Fallback><Timeout msec="2000">`+sequence(once)+`</Timeout><Spin/></Fallback>`,
		"servers: {follow_path: {cancel: true, after: 1.5s, stop_after: 1s}}", "expect: {result: failure, time: 2.5s..2.6s, counts: {spin: 0}}")
}

func TestAFlagFromAnEarlierRoundDoesNotAnswerForTheNewGoal(t *testing.T) {
	visit := `<Fallback _skipIf="there" _onSuccess="there := true"><GoalReached goal="{goal}"/>` + sequence(once) + `</Fallback>`
	play(t, sequence(`<Script code="there := false"/>`, `<Repeat num_cycles="2">`+sequence(`<Wait wait_duration="2"/>`, visit)+`</Repeat>`),
		"robot: [3, 0]", "at: {3s: {goal: [3, 3]}}", "expect: {result: success, robot: [3, 3]}")
}

func TestARestartPutsOffTheCleanUpUntilTheRobotHasArrived(t *testing.T) {
	const on, off, cancel = `<Beacon lit="true"/>`, `<Beacon lit="false" service_name="off"/>`, ", 4s: cancel"
	try := func(steps string) string { return `<TryCatch catch_on_halt="true">` + steps + off + `</TryCatch>` }
	for name, c := range map[string]struct{ tree, then, expect string }{
		"it drives on":          {try(on + once), "", "result: success, robot: [3, 3], counts: {beacon: 1, off: 0}"},
		"a step before the try": {sequence(on, plan, try(follow)), "", "result: success, robot: [3, 3], counts: {beacon: 1, off: 0}"},
		"it is canceled later":  {try(on + once), cancel, "result: canceled, counts: {beacon: 1, off: 1}"},
		"it does not come back": {sequence(on, plan, try(follow)), ", 1s: {servers: {compute_path_to_pose: abort}}", "result: failure, counts: {off: 1}"},
		"it had arrived":        {try(once + on + `<Wait wait_duration="5"/>`), ", 0s: {robot: [2.5, 0]}", "result: success, calls: [beacon, off, follow_path, beacon]"},
	} {
		t.Run(name, func(t *testing.T) { play(t, c.tree, "at: {2s: {goal: [3, 3]}"+c.then+"}", "expect: {"+c.expect+"}") })
	}
}

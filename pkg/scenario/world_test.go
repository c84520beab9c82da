package scenario_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMocksStandInForNodes(t *testing.T) {
	const drive = `<Sequence><ComputePathToPose name="plan" goal="{goal}" path="{p}"/><FollowPath path="{p}"/></Sequence>`
	for keys, node := range map[string]string{
		"mocks: {Spin: {result: failure, after: 3s}}, expect: {result: failure, time: 3s, counts: {Spin: 1}}":         "<Spin/>",
		"mocks: {Spin: failure, turn: success}, expect: success":                                                      `<Spin name="turn"/>`,
		"mocks: {Spin: running}, at: {2s: cancel}, expect: canceled":                                                  "<Spin/>",
		"mocks: {Spin: {outputs: {error_code_id: 7}}}, expect: {blackboard: {code: 7}}":                               `<Spin error_code_id="{code}"/>`,
		"mocks: {IsStuck: [{result: failure, times: 2}, success]}, expect: {counts: {IsStuck: 3}}":                    `<RetryUntilSuccessful num_attempts="5"><IsStuck/></RetryUntilSuccessful>`,
		"mocks: {Inverter: child}, expect: {result: success, calls: [Inverter, spin]}":                                "<Inverter><Spin/></Inverter>",
		"mocks: {Sequence: failure}, expect: {result: failure, counts: {spin: 0}}":                                    "<Sequence><Spin/></Sequence>",
		"at: {1s: {mocks: {IsStuck: failure}}}, expect: {result: failure, time: 1s..1.01s}":                           `<KeepRunningUntilFailure><IsStuck/></KeepRunningUntilFailure>`,
		"mocks: {GetCurrentPose: {outputs: {current_pose: [2, 1]}}}, expect: {blackboard: {at: [2, 1]}}":              `<GetCurrentPose current_pose="{at}"/>`,
		"mocks: {plan: {outputs: {path: {poses: [{pose.position.x: 2}]}}}}, expect: {robot: [2, 0]}":                  drive,
		"mocks: {plan: {after: 2s}, FollowPath: success}, goal: [1, 0], at: {1s: {goal: [2, 0]}}, expect: {time: 3s}": drive,
	} {
		assert.NoError(t, run(t, keys, node).Err(), keys)
	}
}

func TestAScenarioChoosesATreeAndMocksAModel(t *testing.T) {
	inFolder(t, "tree: t.xml\ntree_id: B\nscenarios: {it: {mocks: {Scan: {outputs: {code: A12}}}, expect: {blackboard: {c: A12}}}}", "")
	require.NoError(t, os.WriteFile("t.xml", []byte(`<root BTCPP_format="4" main_tree_to_execute="A">
		<BehaviorTree ID="A"><AlwaysFailure/></BehaviorTree><BehaviorTree ID="B"><Scan code="{c}"/></BehaviorTree>
		<TreeNodesModel><Action ID="Scan"><output_port name="code"/></Action></TreeNodesModel></root>`), 0o600))
	scenarios, err := config().Load("s.yaml")
	require.NoError(t, err)
	assert.NoError(t, scenarios[0].Run().Err())
}

func TestServersAnswerAsNav2sDo(t *testing.T) {
	for node, keys := range map[string]string{
		`<Sequence><ForceSuccess><ComputePathToPose goal="{goal}" path="{path}"/></ForceSuccess><FollowPath path="{path}" error_code_id="{e}"/></Sequence>`: "goal: [4, 0], servers: {compute_path_to_pose: abort}, expect: {result: failure, blackboard: {e: 103}}",
		`<DriveOnHeading dist_to_travel="1" speed="-0.1"/>`: "expect: {result: failure, time: 0s}",
		`<CancelSpin/>`: "expect: success",
		`<Sequence><Spin/><CancelSpin/></Sequence>`: "expect: success",
	} {
		assert.NoError(t, run(t, keys, node).Err(), node)
	}
}

func TestAMessageCanBeSentOnce(t *testing.T) {
	const node = `<Sequence><Sleep msec="2000"/><PlannerSelector default_planner="A" selected_planner="{p}"/></Sequence>`
	result := run(t, "at: {1s: {publish: {planner_selector: B}}}, expect: {blackboard: {p: B}}", node)
	require.NoError(t, result.Err())
	assert.Contains(t, result.Timeline[0], "planner_selector says B once")
}

func TestTheTimelineCanShowWhatWasSent(t *testing.T) {
	inFolder(t, "tree: t.xml\nscenarios: {it: {expect: success}}",
		`<Sequence><Spin spin_dist="0.5"/><SetParameter node="n" parameter="speed" value="0.2"/></Sequence>`)
	showing := config()
	showing.ShowSent = true
	scenarios, err := showing.Load("s.yaml")
	require.NoError(t, err)
	report := scenarios[0].Run().Report()
	assert.Contains(t, report, "spin {target_yaw: 0.5, time_allowance: 10s}: succeeded")
	assert.Contains(t, report, `{parameters: [{name: "speed", value: {type: 3, double_value: 0.2}}]}`)
}

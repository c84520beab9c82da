package explore_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/explore"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

const (
	plan   = `<ComputePathToPose goal="{goal}" path="{path}"/>`
	follow = `<FollowPath path="{path}" error_code_id="{code}"/>`
	drive  = "<Sequence>" + plan + follow + "</Sequence>"
)

func options(d distro.Distro, tree string, departures int) explore.Options {
	config := scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register}, Distro: d}
	return explore.Options{Config: config, Tree: tree, Departures: departures, MaxRuns: 10_000}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
}

func writeTree(t *testing.T, body string) {
	t.Helper()
	write(t, "t.xml", `<root BTCPP_format="4"><BehaviorTree ID="T">`+body+`</BehaviorTree></root>`)
}

// search explores a tree in a new folder, from a scenario if there is one.
func search(t *testing.T, body, start string, departures int) *explore.Report {
	t.Helper()
	t.Chdir(t.TempDir())
	writeTree(t, body)
	o := options(distro.Jazzy, "t.xml", departures)
	if start != "" {
		o.Scenario = "tests/start.yaml"
		write(t, o.Scenario, start)
		write(t, "nodes.yaml", "IsCharged: {topic: battery, type: sensor_msgs/msg/BatteryState, condition: percentage > 0.5, outputs: {level: percentage}}")
	}
	report, err := explore.Explore(t.Context(), o)
	require.NoError(t, err)
	return report
}

func describe(report *explore.Report) (findings []string) {
	for _, f := range report.Findings {
		findings = append(findings, fmt.Sprintf("%v %s when %s", f.Severity, f.Kind, f.When()))
	}
	return findings
}

func replay(t *testing.T, file string) *scenario.Result {
	t.Helper()
	scenarios, err := options(0, "", 0).Config.Load(file)
	require.NoError(t, err)
	result := scenarios[0].Run()
	require.NoError(t, result.Invalid)
	return result
}

func TestEachKindOfFaultIsFoundAndWrittenAsATestThatFails(t *testing.T) {
	for _, c := range []struct{ body, start, want, mended string }{
		{
			body: `<Fallback>` + drive + `<Script code="tries += 1"/></Fallback>`,
			want: "error fault when compute_path_to_pose rejects the goal on call 1", mended: drive,
		},
		{
			body: `<Sequence>` + plan + `<FollowPath path="{rout}"/></Sequence>`,
			want: "error unset_input when all goes well", mended: drive,
		},
		{body: `<Sequence>` + follow + plan + `</Sequence>`, want: "error unset_input when all goes well"},
		{
			body: `<Sequence>` + plan + `<FollowPath path="{path}" controller_id="{c}"/><ControllerSelector default_controller="A" selected_controller="{c}"/></Sequence>`,
			want: "warning unset_input when all goes well",
		},
		{
			body: `<Sequence>` + plan + `<ForceSuccess>` + follow + `</ForceSuccess></Sequence>`,
			want: "error false_success when follow_path rejects the goal on call 1", mended: drive,
		},
		{
			body: `<ReactiveFallback><IsBatteryLow min_battery="0.2"/>` + drive + `</ReactiveFallback>`,
			want: "error false_success when IsBatteryLow is true from the start on",
		},
		{
			body: `<Parallel success_count="1">` + drive + `<Wait wait_duration="30"/></Parallel>`,
			want: "error false_success when compute_path_to_pose takes 31s on call 1", mended: drive,
		},
		{
			body: `<Fallback><Inverter><TransformAvailable child="base_link" parent="map"/></Inverter>` + drive + `</Fallback>`,
			want: "error false_success when TransformAvailable is false from the start on",
		},
		{
			body: `<RecoveryNode>` + drive + `<Sequence><WouldAControllerRecoveryHelp error_code="{follow_path_error_code}"/><Spin/></Sequence></RecoveryNode>`,
			want: "warning unset_input when compute_path_to_pose rejects the goal on call 1", mended: drive,
		},
		{body: plan, want: "warning false_success when all goes well", mended: drive},
		{
			body: `<Sequence><ForceSuccess>` + plan + `</ForceSuccess>` + follow + `</Sequence>`,
			want: "warning unset_input when compute_path_to_pose rejects the goal on call 1", mended: drive,
		},
		{body: `<Inverter><Spin/></Inverter>`, want: "warning no_success when all goes well", mended: `<Spin/>`},
		{
			body: `<ReactiveSequence><Inverter><GoalUpdated/></Inverter>` + drive + `</ReactiveSequence>`,
			want: "error ignored_goal when a new goal comes at 30ms", mended: drive,
		},
		{
			body: `<Sequence>` + plan + `<RetryUntilSuccessful num_attempts="-1"><Delay delay_msec="60000">` + follow + `</Delay></RetryUntilSuccessful></Sequence>`,
			want: "error endless when follow_path aborts with UNKNOWN every time", mended: drive,
		},
		{
			body: `<RetryUntilSuccessful num_attempts="-1"><AlwaysFailure/></RetryUntilSuccessful>`,
			want: "error endless when all goes well",
		},
		{body: `<Repeat num_cycles="-1"><Wait wait_duration="60"/></Repeat>`, want: "warning endless when all goes well"},
		{body: `<Parallel><Spin/><BackUp/></Parallel>`, want: "warning two_motions when all goes well", mended: `<Sequence><Spin/><BackUp/></Sequence>`},
		{
			body: `<Sequence><ForceSuccess><IsBatteryLow/></ForceSuccess><Spin/></Sequence>`,
			want: "warning idle_guard when all goes well", mended: `<Fallback><IsBatteryLow/><Spin/></Fallback>`,
		},
		{
			body: `<Fallback>` + drive + `<ForceFailure><BackUp/></ForceFailure></Fallback>`,
			want: "warning wasted_recovery when compute_path_to_pose rejects the goal on call 1", mended: `<RecoveryNode>` + drive + `<BackUp/></RecoveryNode>`,
		},
		{
			body: `<RecoveryNode>` + drive + `<BackUp/></RecoveryNode>`, start: "rules: {no reversing: {never: backup}}",
			want: "error broken_rule when compute_path_to_pose aborts with UNKNOWN every time", mended: `<Fallback>` + drive + `<BackUp _failureIf="true"/></Fallback>`,
		},
	} {
		t.Run(c.want, func(t *testing.T) {
			report := search(t, c.body, c.start, 1)
			require.Equal(t, []string{c.want}, describe(report))
			file, err := report.Findings[0].Save("out/new")
			require.NoError(t, err)
			require.Len(t, replay(t, file).Failures, 1+strings.Count(c.want, "error endless")+strings.Count(c.want, "error fault"))
			if c.mended != "" {
				writeTree(t, c.mended)
				assert.NoError(t, replay(t, file).Err())
			}
		})
	}
}

func TestSoundTreesHaveNoFault(t *testing.T) {
	for body, start := range map[string]string{
		`<RecoveryNode number_of_retries="2">` + drive + `<Wait wait_duration="300"/></RecoveryNode>`:                                                      "",
		`<Sequence><Fallback><ValidatePath path="{p}"/><ComputePathToPose goal="{goal}" path="{p}"/></Fallback><FollowPath path="{p}"/></Sequence>`:        "",
		`<ReactiveFallback><GoalReached goal="{goal}"/>` + drive + `</ReactiveFallback>`:                                                                   "",
		`<Sequence><Wait wait_duration="7200"/><Spin/></Sequence>`:                                                                                         "",
		`<Sequence><RetryUntilSuccessful num_attempts="-1"><Delay delay_msec="5000"><IsBatteryCharging/></Delay></RetryUntilSuccessful><Spin/></Sequence>`: "",
		`<ReactiveSequence><IsCharged level="{level}"/><ScriptCondition code="level >= 0"/>` + drive + `</ReactiveSequence>`:                               "nodes: ../nodes.yaml",
		`<Sequence><Spin/><BackUp/></Sequence>`: "scenarios: {stops: {servers: {backup: hang}, at: {5s: cancel}, expect: canceled}}",
	} {
		t.Run(body, func(t *testing.T) { assert.Empty(t, describe(search(t, body, start, 1))) })
	}
}

func TestATreeMayGoElsewhereOnceItHasArrived(t *testing.T) {
	home := `<ComputePathToPose goal="0;map;-9;0;0;0;0;0;1" path="{path}"/><ForceSuccess><Timeout msec="12000">` + follow + `</Timeout></ForceSuccess>`
	assert.Empty(t, describe(search(t, `<Sequence>`+drive+home+`</Sequence>`, "", 1)))
}

func TestATreeMaySayHowNearIsNearEnough(t *testing.T) {
	near := `<Sequence><GetCurrentPose current_pose="{me}"/><ArePosesNear ref_pose="{me}" target_pose="{goal}" tolerance="2"/></Sequence>`
	assert.Empty(t, describe(search(t, `<ReactiveFallback>`+near+drive+`</ReactiveFallback>`, "", 1)))
}

func TestALoopThatAConditionMayYetEndIsNoError(t *testing.T) {
	body := `<RetryUntilSuccessful num_attempts="-1"><Fallback><Inverter><IsBatteryLow/></Inverter>` +
		`<Delay delay_msec="10000"><ForceFailure><Spin/></ForceFailure></Delay></Fallback></RetryUntilSuccessful>`
	assert.Equal(t, []string{"warning endless when IsBatteryLow is true from the start on, and spin aborts with UNKNOWN every time"},
		describe(search(t, body, "conditions: {IsBatteryLow: false}", 2)))
}

func TestASlowAnswerIsStillTheOneThatTheScenarioGives(t *testing.T) {
	body := `<Sequence><Spin error_code_id="{code}"/><ScriptCondition code="code == 7" _onFailure="lost += 1"/></Sequence>`
	assert.Empty(t, describe(search(t, body, "mocks: {Spin: {outputs: {error_code_id: 7}}}", 1)))
}

func TestNodesThatHaveOnlyAModelAreMocked(t *testing.T) {
	const locate = `<Locate near="{goal}" pose="{shelf}" tries="{n}"/>`
	const fetch = `<Repeat num_cycles="{n}"><Throttle><ComputePathToPose goal="{shelf}" path="{path}"/></Throttle></Repeat>` + follow
	for body, want := range map[string][]string{
		`<Sequence><IsOpen/>` + locate + fetch + `</Sequence>`:                                                 nil,
		`<Fallback>` + drive + `<Push to="{goal}"/></Fallback>`:                                                nil,
		`<Sequence><ForceSuccess>` + locate + `</ForceSuccess><Script code="n := 1"/>` + fetch + `</Sequence>`: {"error unset_input when Locate fails on call 1"},
	} {
		t.Chdir(t.TempDir())
		writeTree(t, body)
		write(t, "palette.xml", `<root><TreeNodesModel><Condition ID="IsOpen"/><Decorator ID="Throttle"/><Action ID="FollowPath"/>
			<Action ID="Push"><input_port name="to"/></Action>
			<Action ID="Locate"><input_port name="near"/><output_port name="pose"/><output_port name="tries"/></Action></TreeNodesModel></root>`)
		o := options(distro.Jazzy, "t.xml", 1)
		o.Models = []string{"palette.xml"}
		report, err := explore.Explore(t.Context(), o)
		require.NoError(t, err)
		require.Equal(t, want, describe(report), body)
		assert.Empty(t, report.Unreached)
		assert.NotContains(t, report.Mocked, "FollowPath")
		for _, f := range report.Findings {
			file, err := f.Save("out")
			require.NoError(t, err)
			assert.Len(t, replay(t, file).Failures, 1)
		}
	}
}

func TestAFaultIsNoMereFailure(t *testing.T) {
	report := search(t, `<Fallback><Spin/><Script code="tries += 1"/></Fallback>`, "", 1)
	assert.Empty(t, report.Unreached)
	assert.Equal(t, "If spin keeps failing, the tree faults.", report.Ladders[0].String())
}

func TestATreeCanSayThatItLoops(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "t.xml", `<root><BehaviorTree _endless="true"><RetryUntilSuccessful num_attempts="-1"><Inverter><Wait wait_duration="30"/></Inverter></RetryUntilSuccessful></BehaviorTree></root>`)
	report, err := explore.Explore(t.Context(), options(distro.Humble, "t.xml", 1))
	require.NoError(t, err)
	assert.Empty(t, describe(report))
}

func TestAFaultThatTakesTwoDepartures(t *testing.T) {
	body := `<Fallback>` + drive + `<ForceFailure><Fallback><ClearEntireCostmap service_name="clear"/><Script code="lost += 1"/></Fallback></ForceFailure></Fallback>`
	assert.NotContains(t, fmt.Sprint(describe(search(t, body, "", 1))), "fault")
	assert.Equal(t, "error fault when compute_path_to_pose rejects the goal on call 1, and clear takes 15s on call 1",
		describe(search(t, body, "", 2))[0])
}

func TestOnlyTheErrorCodesThatTheTreeTellsApartMakeLadders(t *testing.T) {
	report := search(t, `<RecoveryNode number_of_retries="3">`+drive+`<Sequence><AreErrorCodesPresent error_code="{code}" error_codes_to_check="105"/>`+
		`<RoundRobin><Spin/><BackUp name="reverse"/></RoundRobin></Sequence></RecoveryNode>`, "", 1)
	require.Len(t, report.Ladders, 3)
	assert.Equal(t, "If compute_path_to_pose keeps failing, the tree gives up.", report.Ladders[0].String())
	assert.Equal(t, "If follow_path keeps failing with FAILED_TO_MAKE_PROGRESS, the tree tries again after each of: Spin; reverse; Spin. Then it gives up, after 7s.",
		report.Ladders[2].String())
}

func TestTheReportSaysWhatWasCovered(t *testing.T) {
	report := search(t, `<Sequence><IsCharged/><Fallback><AlwaysSuccess/><Wait/></Fallback><Spin/></Sequence>`, "nodes: ../nodes.yaml", 1)
	assert.Equal(t, []string{"IsCharged is true"}, report.Assumed)
	require.Len(t, report.Unreached, 1)
	assert.Equal(t, "Wait", report.Unreached[0].Name)

	o := options(distro.Jazzy, "t.xml", 1)
	o.Scenario, o.MaxRuns = "tests/start.yaml", 5
	cut, err := explore.Explore(t.Context(), o)
	require.NoError(t, err)
	assert.Equal(t, []int{5, 0}, []int{cut.Runs, cut.Departures})
	assert.Positive(t, cut.Omitted)
}

func TestAFindingNeverOverwritesAFile(t *testing.T) {
	finding := search(t, `<Parallel><Spin/><BackUp/></Parallel>`, "", 0).Findings[0]
	save := func() string {
		file, err := finding.Save("out")
		require.NoError(t, err)
		return file
	}
	assert.Equal(t, []string{"out/t.two_motions-1.test.yaml", "out/t.two_motions-1.test.yaml"}, []string{save(), save()})
	write(t, "out/t.two_motions-1.test.yaml", "# edited")
	assert.Equal(t, "out/t.two_motions-2.test.yaml", save())
}

func TestAMistakeInTheScenarioHasItsLine(t *testing.T) {
	t.Chdir(t.TempDir())
	writeTree(t, drive)
	for text, want := range map[string]string{
		"goal: [1, 0]\nrules: {a: {never: folow_path}}": `s.yaml:2:20: the tree sends nothing to "folow_path"`,
		"goal: [1, 0]\nrule: {}":                        `s.yaml:2:1: unknown key "rule"`,
		"goal: [1, 0]\nscenarios: {a: [1]}":             "s.yaml:2:16: expected the keys of a scenario",
		"goal: [1, 0]\nscenarios: {a: {servers: 1}}":    "s.yaml:2:26: expected servers by name",
	} {
		write(t, "s.yaml", text)
		o := options(distro.Jazzy, "t.xml", 0)
		o.Scenario = "s.yaml"
		_, err := explore.Explore(t.Context(), o)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheBuiltInTreeOfLyricalGivesUpAfterBackingUp(t *testing.T) {
	reports := map[string]bool{}
	for _, cores := range []int{1, 4} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		report, err := explore.Explore(t.Context(), options(distro.Lyrical, "../../trees/lyrical/navigate_to_pose_w_replanning_and_recovery.xml", 1))
		require.NoError(t, err)
		require.Len(t, report.Findings, 1)
		assert.Contains(t, report.Findings[0].Message, "BackUp succeeds, but the tree then gives up")
		reports[fmt.Sprint(describe(report), report.Runs, report.Ladders)] = true
	}
	assert.Len(t, reports, 1, "the report must not depend on the cores")
}

// BenchmarkTwoDepartures explores Jazzy's default tree, or the tree and distribution in EXPLORE_TREE and ROS_DISTRO.
func BenchmarkTwoDepartures(b *testing.B) {
	o := options(distro.Jazzy, "../../trees/jazzy/navigate_to_pose_w_replanning_and_recovery.xml", 2)
	if tree := os.Getenv("EXPLORE_TREE"); tree != "" {
		o.Tree, o.Config.Distro, o.Config.Getenv = tree, 0, os.Getenv
	}
	for b.Loop() {
		report, err := explore.Explore(b.Context(), o)
		require.NoError(b, err)
		b.ReportMetric(float64(report.Runs), "runs")
	}
}

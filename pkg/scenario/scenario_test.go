package scenario_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

func config() scenario.Config {
	return scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register, registerOddNodes}}
}

func TestScenarios(t *testing.T) {
	bttest.RunScenarios(t, config(), "testdata/*.test.yaml")
}

// inFolder moves the test to a new folder with s.yaml, and with t.xml around a node on its line 2.
func inFolder(t testing.TB, yaml, node string) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("s.yaml", []byte(yaml), 0o600))
	require.NoError(t, os.WriteFile("t.xml", []byte("<root BTCPP_format=\"4\"><BehaviorTree ID=\"T\">\n"+node+"</BehaviorTree></root>"), 0o600))
}

// run plays one scenario, whose keys are on line 2, on the default tree or else on a node.
func run(t testing.TB, keys, node string) *scenario.Result {
	t.Helper()
	setUp := "goal: [2, 0]"
	if node != "" {
		setUp = "tree: t.xml"
	}
	inFolder(t, "scenarios:\n  it: {"+keys+"}\ndistro: jazzy\n"+setUp, node)
	scenarios, err := config().Load("s.yaml")
	if err != nil {
		return &scenario.Result{Invalid: err}
	}
	return scenarios[0].Run()
}

type restless struct{ node *bt.Node }

func (r *restless) OnStart() (bt.Status, error)   { return r.OnRunning() }
func (r *restless) OnRunning() (bt.Status, error) { r.node.Wake(); return bt.Running, nil }
func (r *restless) OnHalted()                     {}

type worker struct{}

func (*worker) Run(context.Context) (bt.Status, error) { return bt.Success, nil }

// A leaker sends a goal and forgets it.
type leaker struct{ env *rosaction.Env }

func (l *leaker) Tick() (bt.Status, error) {
	client, err := rosaction.ClientOf(l.env, nav2_msgs.SpinAction(), "spin")
	if err == nil {
		client.Send(&nav2_msgs.SpinGoal{}, rosaction.GoalOptions{Timeout: time.Second})
	}
	return bt.Success, err
}

func registerOddNodes(r *bt.Registry, env *rosaction.Env) error {
	if err := bt.RegisterThreaded(r, "Work", "", func(*bt.Node) (*worker, error) { return &worker{}, nil }); err != nil {
		return err
	}
	leak := func(*bt.Node) (*leaker, error) { return &leaker{env}, nil }
	if err := bt.RegisterAction(r, "Leak", "", leak); err != nil {
		return err
	}
	return bt.RegisterStateful(r, "Restless", "", func(n *bt.Node) (*restless, error) { return &restless{n}, nil })
}

func TestFailuresShowExpectedAgainstActual(t *testing.T) {
	for _, c := range []struct{ keys, node, expected, actual string }{
		{"expect: failure", "", "failure", "success at 4.05s"},
		{"expect: success, servers: {compute_path_to_pose: {abort: 204}}", "", "success", "failure at 0.05s: ComputePathToPose"},
		{"expect: {error_code: 105}", "", "error code 105", "error code 0"},
		{"expect: {failed_node: Spin}", "", "Spin to decide the failure", "success"},
		{"expect: {time: ..4s}", "", "the result at ..4s", "at 4.05s"},
		{"expect: {robot: [2, 0.02]}", "", "the robot at [2, 0.02]", "it is at [2, 0, 0]"},
		{"expect: {robot: [2, 0, 1]}", "", "the robot at [2, 0, 1]", "it is at [2, 0, 0]"},
		{"expect: {counts: {follow_path: 2..}}", "", "a count of 2.. for follow_path", "1"},
		{"expect: {calls: [follow_path, follow_path]}", "", "the call follow_path, after follow_path at 0.05s", "there is none"},
		{
			"expect: {calls: [compute_path_to_pose: {goal: [3, 0], planner_id: GridBased}]}", "",
			"the call compute_path_to_pose with {goal: [3, 0], planner_id: GridBased}", "the one at 0.00s has goal: [2, 0, 0]",
		},
		{"expect: {calls: [follow_path: {path.poses: []}]}", "", "the call follow_path with {path.poses: []}", "the one at 0.05s has path.poses: 21 items"},
		{"expect: {blackboard: {goal: {pose.position.x: 3}}}", "", "{goal} to be {pose.position.x: 3}", "pose.position.x: 2"},
		{"expect: {blackboard: {n: 2}}", `<Script code="n := 1"/>`, "{n} to be 2", `"1"`},
		{"expect: {blackboard: {n: null}}", `<Script code="n := 1"/>`, "{n} to have no value", "1"},
		{"expect: {blackboard: {n: 1}}", `<Script code="n := 1" _skipIf="true"/>`, "{n} to be 1", "it has no value"},
		{"expect: success, at: {5s: cancel}", "", "the tree to be running at 5s, when this happens", "success at 4.05s"},
		{"expect: failure", `<Script code="a := b"/>`, "no node to fault", "t.xml:2:1"},
		{"expect: success, servers: {spin: hang}", `<Inverter><Spin name="turn"/></Inverter>`, "the tree to end within 10m0s", `it is still running Spin "turn" (t.xml:2:11)`},
		{
			"expect: success, goal: [1, 0], at: {1s: {goal: [2, 0], blackboard: {b: 1}}}", `<Script code="a := b"/>`,
			"no node to fault", "t.xml:2:1",
		},
		{
			"expect: {calls: [navigate_to_pose: {pose: [1, 0]}]}", `<NavigateToPose goal="0;base_link;1;0;0;0;0;0;1"/>`,
			"the call navigate_to_pose with {pose: [1, 0]}", `pose: [1, 0, 0] in the frame "base_link"`,
		},
		{"expect: success", "<Leak/>", "no goal to outlive the tree", "spin still has one"},
		{"expect: success, timeout: 1s", "<Restless/>", "the tree to end within 1s", "it is still running Restless"},
	} {
		t.Run(c.keys, func(t *testing.T) {
			result := run(t, c.keys, c.node)
			require.NoError(t, result.Invalid)
			require.Len(t, result.Failures, 1)
			assert.Equal(t, c.expected, result.Failures[0].Expected)
			assert.Contains(t, result.Failures[0].Actual, c.actual)
			assert.Equal(t, 2, result.Failures[0].Pos.Line)
			assert.Error(t, result.Err())
		})
	}
}

func TestMistakesAreErrorsWithTheirLine(t *testing.T) {
	for keys, want := range map[string]string{
		"robot: [0, 0]":                                                 `"it" asserts nothing`,
		"expect: {counts: {}}":                                          `"it" asserts nothing`,
		"expects: success":                                              `unknown key "expects"; did you mean "expect"?`,
		"expect: cancelled":                                             `did you mean "canceled"?`,
		"expect: {calls: []}":                                           "the list is empty",
		"expect: {calls: [folow_path]}":                                 `the tree sends nothing to "folow_path"; did you mean "follow_path"?`,
		"expect: {calls: [spin: {yaw: 1}]}":                             `has no field "yaw"`,
		"expect: {calls: [spin: {target_yaw: }]}":                       "expected a value for target_yaw",
		"expect: {counts: {cancle spin: 0}}":                            `did you mean "cancel"?`,
		"expect: {counts: {cancel spun: 0}}":                            `the tree uses no action "spun"; did you mean "spin"?`,
		"expect: {counts: {spin: 3..1}}":                                "the range 3..1 is empty",
		"expect: {counts: {spin: ..}}":                                  "is not a count",
		"expect: {failed_node: FolowPath}":                              `did you mean "FollowPath"?`,
		"expect: {error_code: TIMEOUT}":                                 "give its number",
		"expect: {blackboard: {gaol: null}}":                            `the tree has no key "gaol"`,
		"servers: {spinn: abort}":                                       `the tree uses no server "spinn"; did you mean "spin"?`,
		"servers: {compute_path_through_poses: abort}":                  "the tree uses no server",
		"servers: {spin: abrot}":                                        `did you mean "abort"?`,
		"servers: {spin: }":                                             "expected an answer",
		"servers: {spin: {abort: TIMEOT}}":                              "did you mean TIMEOUT?",
		"servers: {spin: {succeed: {eror_code: 1}}}":                    `did you mean "error_code"?`,
		"servers: {spin: {feedback: {angle: 1}}}":                       `has no field "angle"`,
		"servers: {spin: {abort: 1, reject: true}}":                     "one answer cannot both abort and reject",
		"servers: {spin: {after: 2}}":                                   `"2" is not a time`,
		"servers: {spin: {hang: true, after: 2s}}":                      `"after" does not go with hang`,
		"servers: {spin: {times: 0}}":                                   "at least once",
		"servers: {spin: [vanish, succeed]}":                            "vanished for good",
		"servers: {spin: {abort: 701}}, distro: humble":                 "has no error_code on humble",
		"servers: {local_costmap/clear_entirely_local_costmap: abort}":  "is a service",
		"topics: {planner_selecter: A}":                                 `did you mean "planner_selector"?`,
		"topics: {planner_selector: {dta: A}}":                          `did you mean "data"?`,
		"mocks: {Spn: failure}":                                         `the tree has no node "Spn"; did you mean "Spin"?`,
		"mocks: {Spin: fail}":                                           `unknown result "fail"`,
		"mocks: {Spin: child}":                                          "has no only child",
		"mocks: {GoalUpdated: running}":                                 "is a condition",
		"mocks: {Spin: {outputs: {error_code: 1}}}":                     `did you mean "error_code_id"?`,
		"publish: {planner_selecter: A}":                                `did you mean "planner_selector"?`,
		"blackboard: {pth: x}":                                          `did you mean "path"?`,
		"blackboard: {number_recoveries: many}":                         "many",
		"parameters: {global_frme: odom}":                               `did you mean "global_frame"?`,
		"parameters: {bt_loop_duration: fast}":                          "parameter bt_loop_duration",
		"expect: {robot: home}":                                         "expected a pose",
		"servers: {local_costmap/clear_entirely_local_costmap: cancel}": "is a service",
		"robot: [1]":                  "expected a pose",
		"robot: [.nan, 0]":            "is not a number",
		"distro: jazy":                `did you mean "jazzy"?`,
		"tree: nope.xml":              "nope.xml: no such file",
		"timeout: 25h":                "from 0s to 24h",
		"at: {1s: cancle}":            `did you mean "cancel"?`,
		"at: {1s: {cancel: false}}":   "expected true or nothing",
		"at: {11m: cancel}":           `raise its "timeout"`,
		"at: {1s: {goals: [[1, 1]]}}": "a new goal must be of the kind",
		"at: {1s: {call: pause}}":     `the tree offers no service "pause"`,
	} {
		t.Run(keys, func(t *testing.T) {
			if !strings.HasPrefix(keys, "expect") && !strings.Contains(want, "asserts nothing") {
				keys += ", expect: success"
			}
			err := run(t, keys, "").Invalid
			require.ErrorContains(t, err, want)
			assert.Regexp(t, `^s.yaml:2:\d+: [^\n]*$`, err.Error())
		})
	}
}

func TestFilesWithNothingToRun(t *testing.T) {
	for yaml, want := range map[string]string{
		"":                                  "there are no scenarios",
		"goal: [1, 0]\nscenarios:":          "there are no scenarios",
		"scenarios: {a: {expect: success}}": "there is nothing to run",
	} {
		inFolder(t, yaml, "")
		_, err := config().Load("s.yaml")
		assert.ErrorContains(t, err, want)
	}
}

func TestATreeThatDoesNotLoadIsAnErrorEvenIfFailureIsExpected(t *testing.T) {
	for _, keys := range []string{"expect: failure", "expect: failure, goal: [1, 0]"} {
		assert.ErrorContains(t, run(t, keys, "<Spinn/>").Invalid, `t.xml:2:1: unknown node "Spinn"`)
	}
}

func TestOtherTrees(t *testing.T) {
	for node, keys := range map[string]string{
		"<Work/>":                                             "expect: success",
		`<Spin server_name="{name}"/>`:                        "blackboard: {name: twirl}, servers: {twirl: abort}, expect: failure",
		`<NavigateThroughPoses goals="{g}"/>`:                 "blackboard: {g: [[1, 0], [1, 1]]}, expect: {time: 4s..4.1s}",
		`<Wait wait_duration="7"/>`:                           "expect: {time: 7s, calls: [wait: {time: 7s}]}",
		`<Script code="on := true; x := 0.1 + 0.2; n := 3"/>`: "expect: {blackboard: {on: true, x: 0.3, n: 3.0}}",
	} {
		assert.NoError(t, run(t, keys, node).Err(), node)
	}
}

func TestOnlyKeysOfTheMainBlackboardCanBeNamed(t *testing.T) {
	const tree = `<root BTCPP_format="4" main_tree_to_execute="T">
		<BehaviorTree ID="T"><SubTree ID="S" _autoremap="%v"/></BehaviorTree>
		<BehaviorTree ID="S"><Script code="alarm := 1"/></BehaviorTree></root>`
	inFolder(t, "tree: t.xml\nscenarios: {it: {expect: {blackboard: {alarm: null}}}}", "")
	for shared, want := range map[bool]string{false: `the tree has no key "alarm"`, true: "{alarm} to have no value"} {
		require.NoError(t, os.WriteFile("t.xml", fmt.Appendf(nil, tree, shared), 0o600))
		scenarios, err := config().Load("s.yaml")
		require.NoError(t, err)
		assert.ErrorContains(t, scenarios[0].Run().Err(), want)
	}
}

func TestANodeFileMayAlsoBeInTheParameters(t *testing.T) {
	nodes, err := filepath.Abs("testdata/nodes.yaml")
	require.NoError(t, err)
	keys := fmt.Sprintf("nodes: %q, parameters: {node_files: [%[1]q]}, expect: success", nodes)
	for _, node := range []string{"", "<AlwaysSuccess/>"} { // in the navigator, and on its own
		assert.NoError(t, run(t, keys, node).Err())
	}
}

func TestTheDistributionComesFromTheFlagThenTheFileThenTheEnvironment(t *testing.T) {
	inFolder(t, "goal: [1, 0]\nscenarios: {a: {expect: success}, b: {expect: success, distro: kilted}}", "")
	distros := func(c scenario.Config) []distro.Distro {
		scenarios, err := c.Load("s.yaml")
		require.NoError(t, err)
		return []distro.Distro{scenarios[0].Distro, scenarios[1].Distro}
	}
	humble := func(string) string { return "humble" }
	assert.Equal(t, []distro.Distro{distro.Lyrical, distro.Kilted}, distros(scenario.Config{}))
	assert.Equal(t, []distro.Distro{distro.Humble, distro.Kilted}, distros(scenario.Config{Getenv: humble}))
	assert.Equal(t, []distro.Distro{distro.Jazzy, distro.Jazzy}, distros(scenario.Config{Getenv: humble, Distro: distro.Jazzy}))
}

func TestTheTimelineFoldsReplanning(t *testing.T) {
	assert.Equal(t, []string{
		"    0.00s  compute_path_to_pose: succeeded",
		"    0.05s  follow_path: succeeded after 4.00s",
		"    1.05s  compute_path_to_pose: succeeded, update follow_path  (3 times, until 3.20s)",
		"    4.05s  (result: success)",
	}, run(t, "expect: success", "").Timeline)
}

func TestAnotherClientCancelsADrive(t *testing.T) {
	const keys = "servers: {navigate_to_pose: {cancel: true, after: 2.01s, stop_after: 1s}}, " +
		"expect: {robot: [1, 0], time: 3.01s, counts: {cancel navigate_to_pose: 0}}"
	result := run(t, keys, `<NavigateToPose goal="0;map;4;0;0;0;0;0;1"/>`)
	require.NoError(t, result.Err())
	assert.Contains(t, result.Timeline[0], "navigate_to_pose: canceled by another client after 3.01s")
}

func TestDockingAtAPoseMovesTheRobot(t *testing.T) {
	for keys, ports := range map[string]string{
		"expect: {robot: [4, 3], time: 1s}": `use_dock_id="false"`,
		"servers: {dock_robot: {after: 10.05s}}, at: {5.01s: cancel}, expect: {robot: [2, 1.5]}": `use_dock_id="false"`,
		"servers: {dock_robot: abort}, expect: {robot: [0, 0]}":                                  `use_dock_id="false"`,
		"expect: {result: success, robot: [0, 0]}":                                               `dock_id="home"`,
	} {
		assert.NoError(t, run(t, keys, `<DockRobot dock_pose="0;map;4;3;0;0;0;0;1" `+ports+"/>").Err(), keys)
	}
}

func TestTheTimelineSaysWhyTheTreeFailed(t *testing.T) {
	timeline := run(t, "expect: failure, servers: {spin: reject}", "<Spin/>").Timeline
	assert.Contains(t, timeline[len(timeline)-1], "(result: failure: Spin (t.xml:2:1) failed: /spin rejected the goal")
}

func TestAVanishedServerIsNoticedWhenTheManualSays(t *testing.T) {
	for after, result := range map[string]string{"500ms": "10.5s", "30s": "36s..37s"} {
		keys := fmt.Sprintf("servers: {spin: {vanish: true, after: %s}}, expect: {result: failure, time: %s}", after, result)
		assert.NoError(t, run(t, keys, "<Spin/>").Err())
	}
}

func TestTheManualsExamplePasses(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join("..", "..", "docs", "testing-trees.md"))
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(manual), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	inFolder(t, strings.Replace(example, "tree: my_tree.xml", "", 1), "")
	bttest.RunScenarios(t, config(), "s.yaml")
}

// BenchmarkTenMinutes drives 300 m with the default tree, which replans every second.
func BenchmarkTenMinutes(b *testing.B) {
	for b.Loop() {
		result := run(b, "goal: [300, 0], timeout: 11m, expect: success", "")
		require.NoError(b, result.Err())
		require.GreaterOrEqual(b, result.RobotTime, 10*time.Minute)
	}
}

// BenchmarkShortDrive is mostly the cost of setting a run up, which explore pays thousands of times.
func BenchmarkShortDrive(b *testing.B) {
	s := run(b, "goal: [5, 0], expect: success", "").Scenario
	for b.Loop() {
		require.NoError(b, s.Run().Err())
	}
}

func TestEachUnknownKeyGetsTheSameChoices(t *testing.T) {
	err := run(t, "expect: {blackboard: {first: null, second: null}}", `<Script code="a := 1; b := a"/>`).Err()
	assert.ErrorContains(t, err, `"first"; the choices are a, b`)
	assert.ErrorContains(t, err, `"second"; the choices are a, b`)
}

package scenario_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

var randomTrees = flag.Int("trees", 40, "random trees to run with and without the ticks that are left out")

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

func randomTree(dice *rand.Rand, depth int) string {
	if depth == 0 || dice.IntN(6) == 0 {
		return pick(dice, `<Spin/>`, `<Wait wait_duration="2"/>`, `<FollowPath path="{path}"/>`, `<ComputePathToPose goal="{goal}" path="{path}"/>`,
			`<Sleep msec="735"/>`, `<AlwaysSuccess/>`, `<AlwaysFailure/>`, `<GoalUpdated/>`, `<GlobalUpdatedGoal/>`, `<TimeExpired seconds="1.3"/>`,
			`<PathExpiringTimer path="{path}" seconds="0.7"/>`, `<IsBatteryLow min_battery="0.2"/>`, `<IsCharged/>`, `<DistanceTraveled distance="0.4"/>`,
			`<ClearEntireCostmap service_name="clear"/>`, `<Script code="n += 1"/>`, `<ScriptCondition code="n > 40"/>`, `<AlwaysSuccess _post="n += 1"/>`,
			`<Spin _while="n != 7"/>`, `<PlannerSelector default_planner="A" selected_planner="{p}"/>`, `<WasEntryUpdated entry="path"/>`)
	}
	tag, children := pick(dice, `Inverter`, `ForceSuccess`, `KeepRunningUntilFailure`, `Repeat num_cycles="30"`, `RetryUntilSuccessful num_attempts="30"`,
		`Timeout msec="1500"`, `Delay delay_msec="420"`, `RateController hz="0.7"`, `SpeedController`, `GoalUpdatedController`, `SingleTrigger`,
		`RunOnce`, `LoopInt queue="1;2;3;4;5;6"`, `WaitUntil msec="1230"`, `WaitUntil`, `ForEachPose poses="1;0;0; 2;0;0; 3;0;0; 4;0;0"`,
		`NextJob`, `NextJob if_empty="FAILURE"`), 1
	if dice.IntN(2) == 0 {
		tag, children = pick(dice, `Sequence`, `Fallback`, `ReactiveSequence`, `ReactiveFallback`, `PipelineSequence`, `RoundRobin`, `Parallel`,
			`ParallelAll`, `SequenceWithMemory`, `RecoveryNode number_of_retries="9"`, `WhileDoElse`, `IfThenElse`, `NonblockingSequence`), 2
	}
	text := "<" + tag + ">"
	for range children {
		text += randomTree(dice, depth-1)
	}
	return text + "</" + strings.Fields(tag)[0] + ">"
}

func TestLeavingTicksOutChangesNothing(t *testing.T) {
	nodes, err := filepath.Abs("testdata/charged.yaml")
	require.NoError(t, err)
	dice := rand.New(rand.NewPCG(15, 3))
	for range *randomTrees {
		at := func() time.Duration { return time.Duration(1+dice.IntN(1200)) * 5 * time.Millisecond }
		keys := fmt.Sprintf(`{tree: t.xml, nodes: %q, distro: jazzy, goal: [2, 0], timeout: 14s, scenarios: {it: {expect: {blackboard: {n: -1}},
			servers: {spin: %s, clear: %s}, at: {3.501s: {publish: {jobs: a}}, 3.511s: {publish: {jobs: b}}, %v: {topics: {battery_status: {percentage: %v}}}, 0%v: {topics: {battery_status: silent}}, 00%v: {goal: [0, 2]},
			000%v: pause, 0000%v: resume}}}}`,
			nodes, pick(dice, "succeed", "abort", "hang", "vanish"), pick(dice, "succeed", "hang"), at(), pick(dice, 0.1, 0.9), at(), at(), at()+6*time.Second, 12*time.Second+at()/4)
		tree := `<Sequence><Script code="n := 0"/><Fallback><AlwaysSuccess/><Spin/><IsCharged/><NextJob><Spin/></NextJob>` +
			`<ClearEntireCostmap service_name="clear"/></Fallback>` +
			`<ComputePathToPose goal="{goal}" path="{path}"/>` + randomTree(dice, 4) + `</Sequence>`
		inFolder(t, keys, tree)
		report := func(c scenario.Config) string {
			c.ShowSent = true
			scenarios, err := c.Load("s.yaml")
			require.NoError(t, err)
			result := scenarios[0].Run()
			require.NoError(t, result.Invalid, tree)
			return fmt.Sprint(result.RobotTime, result.Report(), scenario.Coverage([]*scenario.Result{result}))
		}
		require.Equal(t, report(config().TickingAlways()), report(config()), "%s\n%s", tree, keys)
	}
}

// A counter is RUNNING for ever, and counts its ticks.
type counter struct{ ticks *int }

func (c *counter) OnStart() (bt.Status, error)   { return c.OnRunning() }
func (c *counter) OnRunning() (bt.Status, error) { *c.ticks++; return bt.Running, nil }
func (c *counter) OnHalted()                     {}

type steadyCounter struct{ counter }

func (*steadyCounter) SteadyFor() time.Duration { return bt.Indefinitely }

func TestOnlyASteadyNodeMissesTicks(t *testing.T) {
	for node, want := range map[string]int{"<Count/>": 6000, "<CountSteadily/>": 3} {
		ticks := 0
		counting := scenario.Config{NodeSets: []rosaction.NodeSet{func(r *bt.Registry, _ *rosaction.Env) error {
			require.NoError(t, bt.RegisterStateful(r, "Count", "", func(*bt.Node) (*counter, error) { return &counter{&ticks}, nil }))
			return bt.RegisterStateful(r, "CountSteadily", "", func(*bt.Node) (*steadyCounter, error) { return &steadyCounter{counter{&ticks}}, nil })
		}}}
		inFolder(t, "{tree: t.xml, scenarios: {it: {at: {1m: cancel}, expect: canceled}}}", node)
		scenarios, err := counting.Load("s.yaml")
		require.NoError(t, err)
		require.NoError(t, scenarios[0].Run().Err())
		assert.InDelta(t, want, ticks, 2, node)
	}
}

package record

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/monitor/scene"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/internal/sim"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction/actiontest"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

const (
	warehouse = "../../../examples/warehouse/"
	shift     = 8 * time.Hour
)

// recordWarehouse keeps the simulated robot busy with the example's jobs, in virtual time.
// It returns the mission's recording, and those of its navigation goals.
func recordWarehouse(t testing.TB, lasts time.Duration) (mission string, goals []string) {
	dir, rig, sets := t.TempDir(), actiontest.New(t, distro.Jazzy), []rosaction.NodeSet{nav2.Register}
	robot, err := sim.Start(rig.NewNode(sim.NodeName), sim.Config{Battery: 0.48})
	require.NoError(t, err)
	defer robot.Close()
	recorder, err := newRecorder(Config{Dir: dir, Log: zap.NewNop()})
	require.NoError(t, err)
	node := rig.NewNode("bt_navigator")
	world := scene.New(scene.Config{Node: node, GlobalFrame: sim.MapFrame, BaseFrame: sim.BaseFrame, Recorded: true})
	defer world.Close()
	watch := func(host navigator.Host) (runner.Watcher, error) {
		return trace.NewTap(trace.TapConfig{Loop: host.Loop, Env: host.Env, World: world, Missions: host.Missions, Publish: recorder.Add}), nil
	}
	nav, err := navigator.New(navigator.Config{Node: node, NodeSets: sets, NodeFiles: []string{warehouse + "nodes.yaml"}, Watchers: []navigator.WatcherFactory{watch}})
	require.NoError(t, err)
	nav.Start(func(err error) { require.NoError(t, err) })
	rig.Loop.RunFor(time.Second)

	registry, err := navigator.Config{NodeSets: sets, NodeFiles: []string{warehouse + "dispatch.yaml"}}.Registry(rig.Env)
	require.NoError(t, err)
	doc, err := btxml.Parse("dispatch.xml", []byte(`<root BTCPP_format="4"><BehaviorTree ID="Dispatch"><Parallel>
		<RunShift jobs="10000"/>
		<KeepRunningUntilFailure><Sequence>
			<ShutDoor/>
			<SendJob job="storage" stops="5.0;3.2;0; 4.7;1.0;0"/>
			<SendJob job="entrance" stops="1.0;1.0;0"/>
			<Sleep msec="100000"/>
		</Sequence></KeepRunningUntilFailure>
	</Parallel></BehaviorTree></root>`), btxml.Options{})
	require.NoError(t, err)
	dispatch, err := registry.Build(doc, bt.Options{Clock: rig.Node.Clock()})
	require.NoError(t, err)
	defer dispatch.Close()
	fleet := runner.New(runner.Config{Loop: rig.Loop, Period: time.Second})
	fleet.Start(runner.Run{Tree: dispatch}, func(runner.Outcome) {})
	for range lasts / time.Minute {
		rig.Loop.RunFor(time.Minute)
		recorder.catchUp()
	}
	fleet.Stop(runner.Canceled, nil)
	rig.Loop.RunFor(10 * time.Second)
	nav.Stop(func() {})
	rig.Loop.RunFor(10 * time.Second)
	recorder.catchUp()

	goals, err = filepath.Glob(filepath.Join(dir, "*.jsonl"))
	require.NoError(t, err)
	return filesIn(t, filepath.Join(dir, missionsFolder))[0], goals
}

func TestTheWarehouseFitsAShift(t *testing.T) {
	const lasts = 10 * time.Minute
	mission, goals := recordWarehouse(t, lasts)
	assert.Less(t, sizeOf(t, mission)*int64(shift/lasts), int64(maxFileBytes/2))
	assert.Less(t, sizeOf(t, goals...)*int64(shift/lasts), int64(DefaultLimit/2))
	explained := explain(t, mission)
	assert.Regexp(t, `the guard IsBatteryOK .* turned false and interrupted .*\n  with percentage = 0\.[23]`, explained)
	assert.Regexp(t, `Services called: /door \d+×\nMessages published: /brush \d+×`, explained)
	assert.NotContains(t, explained, "dropped")
}

// BenchmarkShift records all eight hours.
func BenchmarkShift(b *testing.B) {
	for b.Loop() {
		mission, goals := recordWarehouse(b, shift)
		require.NotContains(b, explain(b, mission), "dropped")
		b.ReportMetric(float64(sizeOf(b, mission))/(1<<20), "mission-MiB")
		b.ReportMetric(float64(sizeOf(b, goals...))/(1<<20), "goals-MiB")
		b.ReportMetric(float64(len(goals)), "goals")
	}
}

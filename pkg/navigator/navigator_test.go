package navigator_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/msgs/bond"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestDeactivateStopsTheRobotBeforeItReturns(t *testing.T) {
	r := active(t, distro.Jazzy)
	r.BrakeTime = 300 * ms
	goal := r.navigate(10, "")
	waiting := r.navigateTo(pose("nowhere", 1), "")
	require.NoError(t, r.trigger(lifecycle.Deactivate))
	assert.False(t, r.Driving())
	assert.Equal(t, rejected, r.navigate(10, "").status)
	assert.Equal(t, []int8{aborted, aborted}, []int8{goal.status, waiting.status})
	assert.Equal(t, "the navigator was deactivated", goal.result.ErrorMsg)

	require.NoError(t, r.trigger(lifecycle.Activate))
	goal = r.navigate(10, "")
	r.loop.RunFor(20 * ms)
	r.arrive()
	assert.Equal(t, succeeded, goal.status)
}

func TestStopAndShutdownEndTheGoalAndStopTheRobot(t *testing.T) {
	for name, stop := range map[string]func(*rig) error{
		"stop":     func(r *rig) error { return r.await(func(done func(error)) { r.nav.Stop(func() { done(nil) }) }) },
		"shutdown": func(r *rig) error { return r.trigger(lifecycle.Shutdown) },
	} {
		r := active(t, distro.Humble)
		r.BrakeTime = 300 * ms
		goal := r.navigate(10, "")
		require.NoError(t, stop(r), name)
		r.settle()
		assert.False(t, r.Driving(), name)
		assert.Equal(t, aborted, goal.status, name)
		assert.Equal(t, lifecycle.Finalized, r.nav.Lifecycle().State(), name)
	}
}

func TestActivationListsEveryMissingServerOnce(t *testing.T) {
	r := newRig(t, distro.Humble)
	require.NoError(t, errors.Join(r.Servers["spin"].Close(), r.Servers["follow_path"].Close()))
	assert.EqualError(t, r.start(), "servers missing after 10s: /follow_path (needed by FollowPath), /spin (needed by Spin)")
	assert.Equal(t, lifecycle.Inactive, r.nav.Lifecycle().State())
	assert.Equal(t, rejected, r.navigateThrough("", 1).status)

	r.loop.After(time.Second, r.ServeController)
	r.loop.After(3*time.Second, func() { fakenav2.Serve(r.Nav2, nav2_msgs.SpinAction(), "spin", nil, nil) })
	assert.NoError(t, r.trigger(lifecycle.Activate))
}

func TestStopDoesNotWaitOutAnActivation(t *testing.T) {
	r := newRig(t, distro.Humble, "autostart_node:=true")
	require.NoError(t, r.Servers["spin"].Close())
	nav, stopped := must(navigator.New(r.config)), false
	r.loop.RunFor(2 * time.Second)
	require.Equal(t, lifecycle.Activating, nav.Lifecycle().State())
	nav.Stop(func() { stopped = true })
	r.loop.RunFor(10 * ms)
	assert.True(t, stopped)
}

func TestAutostart(t *testing.T) {
	r := newRig(t, distro.Humble, "autostart_node:=true")
	nav := must(navigator.New(r.config))
	r.loop.RunFor(time.Second + 10*ms)
	assert.Equal(t, lifecycle.Active, nav.Lifecycle().State())
}

func TestAutostartOutwaitsSlowServers(t *testing.T) {
	r := newRig(t, distro.Humble, "autostart_node:=true")
	require.NoError(t, r.Servers["spin"].Close())
	nav := must(navigator.New(r.config))
	r.loop.RunFor(45 * time.Second)
	fakenav2.Serve(r.Nav2, nav2_msgs.SpinAction(), "spin", nil, nil)
	r.loop.RunFor(time.Second)
	assert.Equal(t, lifecycle.Active, nav.Lifecycle().State())
}

func TestBrokenDefaultTreeFailsActivation(t *testing.T) {
	r := newRig(t, distro.Humble, "default_nav_through_poses_bt_xml:=mine.xml")
	r.tree("mine.xml", "<FolowPath/>")
	assert.ErrorContains(t, r.start(), "the default tree of navigate_through_poses does not load:\nmine.xml:3:1: ")
	assert.Equal(t, rejected, r.navigate(1, "").status)
}

func TestBondLastsWhileActive(t *testing.T) {
	r := active(t, distro.Humble)
	var beats []bond.Status
	must(ros.Subscribe(r.peer, bond.StatusType(), "bond", ros.QoS{Depth: 100}, func(s *bond.Status) { beats = append(beats, *s) }))
	r.loop.RunFor(time.Second)
	require.Len(t, beats, 10)
	assert.Equal(t, "bt_navigator", beats[0].ID)
	require.NoError(t, r.trigger(lifecycle.Deactivate))
	r.loop.RunFor(time.Second)
	assert.False(t, beats[len(beats)-1].Active)
}

type journal struct{ lines []string }

func (j *journal) RunStarted(run runner.Run) { j.lines = append(j.lines, run.Navigator+" "+run.Goal) }
func (j *journal) Ticked()                   {}
func (j *journal) RunEnded(o runner.Outcome) { j.lines = append(j.lines, o.Verdict.String()) }
func (j *journal) Close() error              { j.lines = append(j.lines, "closed"); return nil }

func (j *journal) GoalRefused(run runner.Run, o runner.Outcome) {
	j.lines = append(j.lines, run.Goal+" "+o.String())
}

func TestWatchersHearOfGoalsThatNeverRun(t *testing.T) {
	r, j := newRig(t, distro.Jazzy), &journal{}
	r.config.Watchers = []navigator.WatcherFactory{func(navigator.Host) (runner.Watcher, error) { return j, nil }}
	require.NoError(t, r.start())
	r.navigate(1, r.tree("tree.xml", "<Unknown/>"))
	require.NoError(t, r.trigger(lifecycle.Deactivate))
	r.navigate(2, "")
	require.Len(t, j.lines, 2)
	assert.Contains(t, j.lines[0], `to (1.00, 0.00) in "map" aborted: the tree does not load`)
	assert.Equal(t, `to (2.00, 0.00) in "map" aborted: the navigator was deactivated`, j.lines[1])
}

func TestCleanupDropsAllThatConfigureMade(t *testing.T) {
	r, j := newRig(t, distro.Jazzy), &journal{}
	r.config.Watchers = []navigator.WatcherFactory{func(navigator.Host) (runner.Watcher, error) { return j, nil }}
	r.nav = must(navigator.New(r.config))
	before := r.graph.Endpoints()
	require.NoError(t, r.await(r.nav.Start))
	r.loop.RunFor(50 * ms)
	r.navigate(1, "")
	r.navigate(2, "")
	require.NoError(t, errors.Join(r.trigger(lifecycle.Deactivate), r.trigger(lifecycle.Cleanup)))
	r.loop.RunFor(5 * time.Second)
	assert.ElementsMatch(t, before, r.graph.Endpoints())
	assert.Equal(t, []string{
		`navigate_to_pose to (1.00, 0.00) in "map"`, "preempted", `navigate_to_pose to (2.00, 0.00) in "map"`, "aborted", "closed",
	}, j.lines)

	require.NoError(t, r.await(r.nav.Start))
	r.loop.RunFor(50 * ms)
	r.navigate(3, "")
	assert.Equal(t, 3.0, r.Destination().X)
}

func TestPluginLibNames(t *testing.T) {
	const names = "plugin_lib_names:=[nav2_spin_action_bt_node, mine]"
	assert.ErrorContains(t, newRig(t, distro.Humble, names).start(), `link "mine" into it`)

	r := newRig(t, distro.Humble, names)
	r.config.LoadPlugins = func(names []string) ([]rosaction.NodeSet, error) {
		assert.Equal(t, []string{"mine"}, names)
		return []rosaction.NodeSet{(&census{}).register}, nil
	}
	require.NoError(t, r.start())
	assert.Equal(t, succeeded, r.navigate(1, r.tree("tree.xml", "<Counted/>")).status)
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		active(b, distro.Jazzy)
	}
}

func TestNodeFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "nodes.yaml")
	assert.ErrorContains(t, newRig(t, distro.Humble, "node_files:=["+file+"]").start(), "no such file")

	require.NoError(t, os.WriteFile(file, []byte("Beep: {publish: beep, type: std_msgs/Empty}"), 0o600))
	r := newRig(t, distro.Humble, "node_files:=["+file+"]")
	require.NoError(t, r.start())
	goal := r.navigate(1, r.tree("tree.xml", "<Beep/>"))
	r.loop.RunFor(4 * time.Second)
	assert.Equal(t, succeeded, goal.status)
}

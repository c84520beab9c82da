package app

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

func TestRunExitStatus(t *testing.T) {
	for _, test := range []struct {
		body           string
		status         int
		stdout, stderr string
	}{
		{`<Sleep msec="60000"/>`, 0, "^SUCCESS\n$", "^$"},
		{`<AlwaysFailure name="no"/>`, 1, `^FAILURE: AlwaysFailure "no" \(.*tree.xml:2:1\) returned FAILURE\n$`, "^$"},
		{`<Script code="a := missing"/>`, 2, "^$", "tree.xml:2:1: .*missing"},
		{`<AlwaysSucess/>`, 2, "^$", `^/.*tree.xml:2:1: .*AlwaysSuccess`},
		{`<Spin/>`, 2, "^$", "set ROS_DISTRO or pass --distro"},
	} {
		i := newInvocation(t)
		got := i.execute("run", treeFile(t, test.body))
		assert.Equal(t, test.status, got.status, test.body)
		assert.Regexp(t, test.stdout, got.stdout)
		assert.Regexp(t, test.stderr, got.stderr)
	}
}

func TestRunJoinsNoGraphUnlessTheTreeNeedsOne(t *testing.T) {
	i := newInvocation(t)
	i.env["ROS_DISTRO"], i.config.Driver = "jazzy", nil
	assert.Zero(t, i.execute("run", treeFile(t, `<PipelineSequence><RateController><AlwaysSuccess/></RateController></PipelineSequence>`)).status)
}

func TestAnUnsupportedDistroRefusesOnlyTreesThatNeedAGraph(t *testing.T) {
	run := func(body string) executed {
		i := newInvocation(t)
		i.env["ROS_DISTRO"] = "rolling"
		return i.execute("run", treeFile(t, body))
	}
	assert.Equal(t, executed{0, "SUCCESS\n", ""}, run(`<AlwaysSuccess/>`))
	got := run(`<Spin/>`)
	assert.Equal(t, 2, got.status)
	assert.Contains(t, got.stderr, `ROS_DISTRO: unsupported ROS distribution "rolling"`)
}

func TestRunSetsKeys(t *testing.T) {
	file := treeFile(t, `<Sequence><Sleep msec="{nap}"/><ScriptCondition code="who == 'a=b,c'"/></Sequence>`)
	assert.Equal(t, executed{0, "SUCCESS\n", ""}, execute(t, "run", file, "--set", "nap=5", "--set", "who=a=b,c"))
	got := execute(t, "run", file, "--set", "nap=long")
	assert.Equal(t, 2, got.status)
	assert.Contains(t, got.stderr, "--set nap: ")
}

func TestRunGivesScriptsNumbersAndWarnsOfAKeyThatNothingNames(t *testing.T) {
	file := treeFile(t, `<ScriptCondition code="laps += 1; laps &lt; most"/>`)
	got := execute(t, "run", file, "--set", "laps=8", "--set", "most=10", "--set", "lap=1")
	assert.Equal(t, "SUCCESS\n", got.stdout)
	assert.Regexp(t, `^.*--set lap: the main tree names no such key: did you mean "laps"\?\n$`, got.stderr)
}

func TestRunTakesOneFileAndAnyTreeOfIt(t *testing.T) {
	inFolderWith(t, map[string]string{
		"two.xml": `<root><BehaviorTree ID="A"><AlwaysFailure/></BehaviorTree><BehaviorTree ID="B"><AlwaysSuccess/></BehaviorTree></root>`,
	})
	assert.Zero(t, execute(t, "run", "two.xml", "--tree", "B").status)
	assert.Contains(t, execute(t, "run").stderr, "got 0 files; usage: bt_navigator run TREE.xml")
}

type tickCounter struct {
	ticks  int
	format bt.Format
}

func (c *tickCounter) RunStarted(run runner.Run) { c.format = run.Tree.Format() }
func (c *tickCounter) Ticked()                   { c.ticks++ }
func (c *tickCounter) RunEnded(runner.Outcome)   {}

func (i *invocation) watch(w runner.Watcher) {
	i.config.Watchers = append(i.config.Watchers, func(navigator.Host) (runner.Watcher, error) { return w, nil })
}

func TestRunTicksAtTheRate(t *testing.T) {
	i, counter := newInvocation(t), &tickCounter{}
	i.watch(counter)
	assert.Zero(t, i.execute("run", treeFile(t, `<Sleep msec="2000"/>`), "--rate", "5").status)
	assert.Equal(t, 11, counter.ticks)
}

func TestRunFormatOfAFileThatNamesNone(t *testing.T) {
	file := filepath.Join(t.TempDir(), "old.xml")
	require.NoError(t, os.WriteFile(file, []byte(`<root><BehaviorTree ID="Main"><AlwaysSuccess/></BehaviorTree></root>`), 0o600))
	for flag, want := range map[string]bt.Format{"--distro=humble": bt.Format3, "--distro=jazzy": bt.Format4, "--format=3": bt.Format3} {
		i, counter := newInvocation(t), &tickCounter{}
		i.watch(counter)
		assert.Zero(t, i.execute("run", file, flag).status)
		assert.Equal(t, want, counter.format, flag)
	}
}

func TestRunWaitsForServers(t *testing.T) {
	i := newInvocation(t)
	got := i.execute("run", treeFile(t, "<Spin/>"), "--distro", "jazzy", "--wait", "2s")
	assert.Equal(t, executed{2, "", "bt_navigator: servers missing after 2s: /spin (needed by Spin)\n"}, got)

	i = newInvocation(t)
	i.loop.After(5*time.Second, func() { serveSpin(t, i, "/robot/spin", func(g *spinGoal) { g.Succeed(nil) }) })
	assert.Zero(t, i.execute("run", treeFile(t, "<Spin/>"), "--distro", "jazzy", "--ros-args", "-r", "__ns:=/robot").status)
}

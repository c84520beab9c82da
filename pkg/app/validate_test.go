package app

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inFolderWith runs the rest of a test in a new folder that holds the given files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	folder := fstest.MapFS{}
	for name, content := range files {
		folder[name] = &fstest.MapFile{Data: []byte(content)}
	}
	require.NoError(t, os.CopyFS(".", folder))
}

func TestValidateReportsEveryProblemAtOnce(t *testing.T) {
	inFolderWith(t, map[string]string{"good.xml": `<root><BehaviorTree><Spin/></BehaviorTree></root>`, "bad.xml": `<root BTCPP_format="4">
<include path="gone.xml"/>
<BehaviorTree ID="Main"><Sequence>
<FolowPath/>
<Spin spin_dst="1"/>
<Wait wait_duration="long"/>
<Inverter/>
<Script code="a := ("/>
<SubTree ID="Main"/>
<FollowPath path="{route}"/>
<ComputePathToPose goal="{route}"/>
<AlwaysFailure/>
<BackUp/>
</Sequence></BehaviorTree></root>`})
	got := execute(t, "validate", "bad.xml", "good.xml", "absent.xml")
	assert.Equal(t, 1, got.status)
	assert.Equal(t, "3 files checked: 9 errors, 3 warnings\n", got.stderr)
	want := []string{
		`^absent.xml: no such file`,
		`^bad.xml:2:1: cannot include gone.xml`,
		`^bad.xml:4:1: unknown node .*did you mean "FollowPath"`,
		`^bad.xml:5:7: Spin has no port .*did you mean "spin_dist"`,
		`^bad.xml:6:7: bad value .*wait_duration`,
		`^bad.xml:7:1: Inverter needs exactly 1 child`,
		`^bad.xml:8:9: bad script`,
		`^bad.xml:9:1: .*calls itself`,
		`^bad.xml:10:13: warning: FollowPath reads {route}, but nothing writes it`,
		`^bad.xml:11:20: .*needs {route} to be .*PoseStamped, but it is .*Path at bad.xml:10:13`,
		`^bad.xml:11:20: warning: ComputePathToPose reads {route}`,
		`^bad.xml:13:1: warning: BackUp can never run`,
	}
	lines := strings.Split(strings.TrimSpace(got.stdout), "\n")
	require.Len(t, lines, len(want), got.stdout)
	for i, line := range lines {
		assert.Regexp(t, want[i], line)
	}
}

func TestValidateWarningsAreNoFailure(t *testing.T) {
	file := treeFile(t, `<ComputePathToPose goal="{goal}" path="{path}" planner_id="{planner}"/>`)
	got := execute(t, "validate", "--json", file)
	assert.Zero(t, got.status)
	assert.JSONEq(t, `[{"file": "`+file+`", "line": 2, "column": 48, "severity": "warning",
		"message": "ComputePathToPose reads {planner}, but nothing writes it"}]`, got.stdout)

	assert.Equal(t, executed{stdout: "[]\n"}, execute(t, "validate", "--json", "--keys", "planner", file))
}

func TestValidateChoosesFormatTreeAndModels(t *testing.T) {
	inFolderWith(t, map[string]string{
		"old.xml":    `<root><BehaviorTree><SequenceStar><Spin/></SequenceStar></BehaviorTree></root>`,
		"dock.xml":   `<root BTCPP_format="4"><BehaviorTree><DockRobot/></BehaviorTree></root>`,
		"two.xml":    `<root><BehaviorTree ID="A"><Spin/></BehaviorTree><BehaviorTree ID="B"><Spin/></BehaviorTree></root>`,
		"custom.xml": `<root><BehaviorTree><Beep tone="high"/></BehaviorTree></root>`,
		"models.xml": `<root><TreeNodesModel><Action ID="Beep"><input_port name="tone"/></Action></TreeNodesModel></root>`,
	})
	for line, status := range map[string]int{
		"old.xml":                            1,
		"old.xml --distro humble":            0,
		"old.xml --format 3":                 0,
		"old.xml --distro humble --format 4": 1,
		"dock.xml --distro humble":           1,
		"dock.xml --distro jazzy":            0,
		"two.xml":                            1,
		"two.xml --tree B":                   0,
		"custom.xml":                         1,
		"custom.xml --models models.xml":     0,
		"custom.xml --models old.xml":        2,
		"custom.xml --models absent.xml":     2,
	} {
		got := execute(t, strings.Fields("validate "+line)...)
		assert.Equal(t, status, got.status, "%s: %v", line, got)
	}
}

func TestValidateChecksALibraryAsPartOfTheFileThatIncludesIt(t *testing.T) {
	inFolderWith(t, map[string]string{
		"main.xml": `<root><include path="lib/moves.xml"/><BehaviorTree ID="Main"><SubTree ID="Rest" t="1.0"/></BehaviorTree></root>`,
		"lib/moves.xml": `<root><BehaviorTree ID="Rest"><Wait wait_duration="{t}"/></BehaviorTree>
<BehaviorTree ID="Turn"><Spin spin_dist="far"/></BehaviorTree></root>`,
		"a.xml": `<root><include path="b.xml"/><BehaviorTree ID="A"><Spin/></BehaviorTree></root>`,
		"b.xml": `<root><include path="a.xml"/><BehaviorTree ID="B"><Spin/></BehaviorTree></root>`,
	})
	got := execute(t, "validate", "./lib/moves.xml", "main.xml")
	assert.Zero(t, got.status)
	assert.Regexp(t, `^lib/moves.xml:2:31: warning: bad value .*\n$`, got.stdout)
	assert.Contains(t, execute(t, "validate", "a.xml", "b.xml").stdout, "recursive include")
}

func TestValidateRefusesWhatAServedActionCannotLoad(t *testing.T) {
	const entry = "Job: {serve: %s, type: nav2_msgs/action/FollowWaypoints, role: mission, goal: [poses], %s}"
	for _, test := range []struct{ action, settings, want string }{
		{"job", "tree: good.xml", ""},
		{"job", "tree: Good, tree_folders: [.]", ""},
		{"job", "tree: absent.xml", "absent.xml: the default tree of job does not load: no such file"},
		{"job", "tree: Absent, tree_folders: [.]", "the default tree of job does not load"},
		{"job", "tree: good.xml, tree_folders: [gone]", "job: a folder of trees cannot be read"},
		{"job", "tree: clash.xml", "clash.xml:1:"},
		{"navigate_to_pose", "tree: good.xml", "navigate_to_pose is served twice"},
	} {
		inFolderWith(t, map[string]string{
			"nodes.yaml": fmt.Sprintf(entry, test.action, test.settings),
			"good.xml":   `<root BTCPP_format="4"><BehaviorTree ID="Good"><Spin/></BehaviorTree></root>`,
			"clash.xml":  `<root BTCPP_format="4"><BehaviorTree ID="Clash"><FollowPath path="{poses}"/></BehaviorTree></root>`,
		})
		got := execute(t, "validate", "--distro", "jazzy", "--nodes", "nodes.yaml", "good.xml")
		assert.Equal(t, min(len(test.want), 1), got.status, "%s: %s", test.settings, got.stderr)
		assert.Contains(t, got.stdout, test.want)
	}
}

package navigator_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A census counts the Counted nodes that were built, and those still open.
type census struct{ built, open int }

type counted struct{ census *census }

func (*counted) Tick() (bt.Status, error) { return bt.Success, nil }
func (c *counted) Close()                 { c.census.open-- }

func (c *census) register(r *bt.Registry, _ *rosaction.Env) error {
	return bt.RegisterAction(r, "Counted", "", func(*bt.Node) (*counted, error) {
		c.built++
		c.open++
		return &counted{c}, nil
	})
}

func TestTreeIsRebuiltOnlyWhenAskedOrEdited(t *testing.T) {
	for parameter, want := range map[string]census{"always_reload_bt_xml:=false": {1, 1}, "always_reload_bt_xml:=true": {3, 1}} {
		r, c := newRig(t, distro.Jazzy, parameter), &census{}
		r.config.NodeSets = append(r.config.NodeSets, c.register)
		require.NoError(t, r.start())
		for range 3 {
			assert.Equal(t, succeeded, r.navigate(1, r.tree("tree.xml", "<Counted/>")).status)
		}
		assert.Equal(t, want, *c)
		r.navigate(1, r.tree("serverless.xml", `<Sequence><Counted/><Spin server_name="twirl"/></Sequence>`)).cancel()
		assert.Zero(t, c.open, "neither the replaced tree nor the one that never ran stays open")
	}
}

func TestEditedIncludeIsReloadedBetweenGoals(t *testing.T) {
	r := active(t, distro.Jazzy)
	r.files["main.xml"] = &fstest.MapFile{Data: []byte(`<root BTCPP_format="4" main_tree_to_execute="Main">
		<include path="part.xml"/><BehaviorTree ID="Main"><SubTree ID="part"/></BehaviorTree></root>`)}
	r.tree("part.xml", "<AlwaysSuccess/>")
	assert.Equal(t, succeeded, r.navigate(1, "main.xml").status)
	r.tree("part.xml", "<AlwaysFailure/>")
	assert.Equal(t, aborted, r.navigate(1, "main.xml").status)
	r.tree("part.xml", "<AlwaysSucess/>")
	assert.Contains(t, r.navigate(1, "main.xml").result.ErrorMsg, "part.xml:3:1: ")
	r.tree("part.xml", "<AlwaysSuccess/>")
	assert.Equal(t, succeeded, r.navigate(1, "main.xml").status)
}

func TestEditDoesNotReachARunningTree(t *testing.T) {
	r := newRig(t, distro.Jazzy, "default_nav_to_pose_bt_xml:=mine.xml")
	r.tree("mine.xml", `<PipelineSequence><RateController hz="1">`+plan+"</RateController>"+follow+"</PipelineSequence>")
	require.NoError(t, r.start())
	r.navigate(10, "")
	r.tree("mine.xml", "<Broken")
	goal := r.navigate(20, "mine.xml") // the default by its name is the same tree
	r.loop.RunFor(50 * ms)
	assert.Equal(t, 20.0, r.Destination().X)
	r.arrive()
	assert.Equal(t, succeeded, goal.status)
	assert.Equal(t, aborted, r.navigate(20, "").status)
}

func TestFileThatIsNoTreeIsNotEchoed(t *testing.T) {
	r := active(t, distro.Jazzy)
	r.files["notes.txt"] = &fstest.MapFile{Data: []byte("<private>words</private>")}
	goal := r.navigate(1, "notes.txt")
	assert.Equal(t, aborted, goal.status)
	assert.NotContains(t, goal.result.ErrorMsg, "private")
	assert.Zero(t, r.logged("private"))
}

// installNav2 gives the rig the machine's files, with an install of Nav2's navigator. It returns the default tree.
func (r *rig) installNav2(sourced distro.Distro) string {
	share, link := must(filepath.EvalSymlinks(r.t.TempDir())), filepath.Join(r.t.TempDir(), "link")
	require.NoError(r.t, os.Symlink(share, link))
	const file = "behavior_trees/navigate_to_pose_w_replanning_and_recovery.xml"
	r.tree("Stock.xml", planOnce)
	require.NoError(r.t, os.CopyFS(share, fstest.MapFS{file: r.files["Stock.xml"]}))
	r.config.Files = btxml.Options{PackageDir: func(string) (string, error) { return link, nil }}
	r.config.Getenv = func(name string) string { return map[string]string{"ROS_DISTRO": sourced.String()}[name] }
	return filepath.Join(share, file)
}

func (r *rig) defaultTree(parameter string) string {
	return must(ros.Declare(r.node.Parameters(), parameter, "", ""))
}

func TestNav2sInstalledTreeIsTheDefaultUnderAnyName(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := newRig(t, d)
		file := r.installNav2(d)
		require.NoError(t, r.start())
		assert.Equal(t, file, r.defaultTree("default_nav_to_pose_bt_xml"))
		assert.Empty(t, r.defaultTree("default_nav_through_poses_bt_xml"), "it is not installed")

		t.Chdir(filepath.Dir(file))
		require.NoError(t, os.Symlink(file, "../link.xml"))
		names := []string{"", file, filepath.Base(file), filepath.Dir(file) + "//./" + filepath.Base(file), "../link.xml", ""}
		if d >= distro.Lyrical {
			names = append(names, "Stock")
		}
		var goal *poseGoal
		for i, name := range names {
			goal = r.navigate(float64(10+i), name)
			r.loop.RunFor(50 * ms)
			assert.Equal(t, float64(10+i), r.Destination().X, "%q preempts", name)
		}
		require.NoError(t, os.WriteFile("../copy.xml", r.files["Stock.xml"].Data, 0o600))
		assert.Equal(t, aborted, r.navigate(30, "../copy.xml").status, "another file is another tree")
		r.arrive()
		assert.Equal(t, succeeded, goal.status)
	})
}

func TestAnotherDistributionsTreeIsNotTheDefault(t *testing.T) {
	r := newRig(t, distro.Humble)
	r.installNav2(distro.Jazzy)
	require.NoError(t, r.start())
	assert.Empty(t, r.defaultTree("default_nav_to_pose_bt_xml"))
}

func TestKiltedTakesSubtreesFromItsSearchDirectories(t *testing.T) {
	r := newRig(t, distro.Kilted, "bt_search_directories:=[parts]")
	r.files["parts/part.xml"] = r.files[r.tree("Part.xml", "<AlwaysSuccess/>")]
	require.NoError(t, r.start())
	assert.Equal(t, succeeded, r.navigate(1, r.tree("main", `<SubTree ID="Part"/>`)).status)
	assert.Empty(t, r.warnings())
}

package app

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExploreExitsWith1OnlyOnAnError(t *testing.T) {
	const plan = `<ComputePathToPose goal="{goal}" path="{path}"/>`
	t.Chdir(t.TempDir())
	got := execute(t, "explore", "--distro", "humble", treeFile(t, `<Sequence>`+plan+`<FollowPath path="{path}"/></Sequence>`))
	assert.Zero(t, got.status)
	assert.Regexp(t, `If follow_path keeps failing, the tree gives up.\n\nno fault within 2 departures, \d+ runs as on humble\n$`, got.stdout)

	got = execute(t, "explore", "--out", "found", "--departures", "1", treeFile(t, `<Sequence>`+plan+`<ForceSuccess><FollowPath path="{path}"/></ForceSuccess></Sequence>`))
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stdout, ":2:73: the tree succeeds 5.0 m from its goal, although FollowPath failed\n  when: follow_path rejects the goal on call 1\n")
	assert.Equal(t, 1, execute(t, "test", "found/tree.false_success-1.test.yaml").status)

	got = execute(t, "explore", treeFile(t, `<Spinn/>`))
	assert.Equal(t, 2, got.status)
	assert.Contains(t, got.stderr, `:2:1: unknown node "Spinn"`)
}

func TestExploreMocksTheNodesOfAModelWhenAsked(t *testing.T) {
	inFolderWith(t, map[string]string{"t.xml": `<root><BehaviorTree ID="A"><Honk/></BehaviorTree><TreeNodesModel><Action ID="Honk"/></TreeNodesModel></root>`})
	assert.Contains(t, execute(t, "explore", "t.xml").stderr, "name this file with --models too")
	assert.Contains(t, execute(t, "explore", "--models", "t.xml", "t.xml").stdout, "Mocked: Honk.\nno fault")
}

func TestConvert(t *testing.T) {
	inFolderWith(t, map[string]string{
		"same.xml": "\ufeff" + `<root main_tree_to_execute="A"><include path="lib.xml"/><BehaviorTree ID="A"><Sequence>` +
			`<SetBlackboard output_key="far" value="2"/><SubTree ID="B" by="far"/></Sequence></BehaviorTree></root>`,
		"lib.xml": `<root><BehaviorTree ID="B"><Spin spin_dist="${by}"/></BehaviorTree></root>`,
		"differs.xml": `<root><BehaviorTree><ReactiveFallback><ReactiveSequence><IsBatteryLow/><Wait wait_duration="9"/></ReactiveSequence>` +
			`<SequenceStar><Spin/><BackUp/></SequenceStar></ReactiveFallback></BehaviorTree></root>`,
		"custom.xml": `<root><BehaviorTree><Honk times="${n}"/></BehaviorTree></root>`,
		"bad.xml":    `<root><BehaviorTree><Repeat num_cycles="many"><Spin/></Repeat></BehaviorTree></root>`,
	})
	got := execute(t, "convert", "same.xml", "--out", "new.xml")
	assert.Zero(t, got.status, got.stderr)
	assert.Regexp(t, `^lib.xml: warning: this included file must be converted too\nno difference within 2 departures`, got.stderr)
	text, err := os.ReadFile("new.xml")
	require.NoError(t, err)
	assert.Regexp(t, "^\ufeff<root BTCPP_format=\"4\" .* by=\"{far}\"", string(text))
	assert.Equal(t, 2, execute(t, "convert", "same.xml", "--out", "new.xml").status, "it overwrites nothing")

	got = execute(t, "convert", "differs.xml", "--departures", "1")
	assert.Equal(t, 1, got.status)
	assert.Regexp(t, `step \d+ was spin .*, and is now backup .*\n  when: IsBatteryLow is true for 2s from 1.5s`, got.stderr)

	got = execute(t, "convert", "custom.xml")
	assert.Zero(t, got.status)
	assert.Contains(t, got.stdout, `times="{n}"`)
	assert.Contains(t, got.stderr, "not compared")

	got = execute(t, "convert", "bad.xml")
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, "in format 4, bad value for the port num_cycles")
	assert.Contains(t, execute(t, "convert", treeFile(t, "<Spin/>")).stderr, "in format 4 already")
}

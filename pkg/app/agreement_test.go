package app

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

// randomNode writes any node, with a few of its ports set to values that may or may not suit them.
func randomNode(dice *rand.Rand, manifests []bt.Manifest) string {
	values := []string{"0", "1", "-1", "2.5", "", "word", "not a name", "/a/b", "true", "{key}", "{path}", "{goal}", "{number_recoveries}"}
	m := manifests[dice.IntN(len(manifests))]
	text := "<" + m.ID
	for _, p := range m.Ports {
		if dice.IntN(len(m.Ports)+1) == 0 {
			text += fmt.Sprintf(" %s=%q", p.Name, values[dice.IntN(len(values))])
		}
	}
	return text + ">" + strings.Repeat("<AlwaysSuccess/>", m.Children().Min) + "</" + m.ID + ">"
}

func TestValidateRefusesJustWhatTheNavigatorDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	dice, refused := rand.New(rand.NewPCG(15, 1)), 0
	const perDistro = 100
	for _, d := range distro.All() {
		config := scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register}, Distro: d}
		registry, err := navigator.Config{NodeSets: config.NodeSets}.Registry(rosaction.NewHost(rosaction.HostConfig{Distro: d}).Env)
		require.NoError(t, err)
		manifests := append(registry.ManifestsFor(navigator.DefaultFormat(d)), bt.Manifest{ID: "Honk", Kind: bt.KindAction})
		for range perDistro {
			xml := `<root main_tree_to_execute="T"><BehaviorTree ID="T"><Sequence><ComputePathToPose goal="{goal}"/>` +
				randomNode(dice, manifests) + `</Sequence></BehaviorTree><TreeNodesModel><Action ID="Honk"/></TreeNodesModel></root>`
			require.NoError(t, os.WriteFile("t.xml", []byte(xml), 0o600))
			scenarios, err := config.Parse("s.yaml", []byte("{tree: t.xml, goal: [1, 0], timeout: 1ms, scenarios: {loads: {expect: success}}}"))
			require.NoError(t, err)
			refusal, got := scenarios[0].Run().Invalid, execute(t, "validate", "--distro", d.String(), "t.xml")
			if assert.Equal(t, refusal != nil, got.status == 1, "%v: %s\nnavigator: %v\nvalidate: %v", d, xml, refusal, got) && refusal != nil {
				refused++
			}
		}
	}
	assert.InDelta(t, 2*perDistro, refused, 1.5*perDistro, "both verdicts must be common")
}

func TestValidateFindsWhatOnlyLoadingShows(t *testing.T) {
	for body, want := range map[string]string{
		`<ClearEntireCostmap/>`:                                   `:2:1: ClearEntireCostmap: port service_name must name a server`,
		`<SpeedController min_rate="0"><Spin/></SpeedController>`: `:2:1: SpeedController: min_rate and max_rate must be above 0`,
		`<Wait wait_duration="{path}"/>`:                          `:2:7: the port wait_duration needs {path} to be`,
		`<Honk/></BehaviorTree><TreeNodesModel><Action ID="Honk"/></TreeNodesModel><BehaviorTree ID="B"><Spin/>`: `:2:1: the node "Honk" is declared`,
	} {
		got := execute(t, "validate", "--tree", "Main", treeFile(t, body))
		assert.Equal(t, 1, got.status, body)
		assert.Contains(t, got.stdout, want)
	}
	assert.Zero(t, execute(t, "validate", "--standalone", treeFile(t, `<Wait wait_duration="{path}"/>`)).status)
}

func TestValidateWarnsOfANodeThatLostItsBracket(t *testing.T) {
	got := execute(t, "validate", treeFile(t, "<Sequence><Spin/>\n  IsBatteryCharging/>\n<Spin/></Sequence>"))
	assert.Contains(t, got.stdout, `:3:3: warning: the text "IsBatteryCharging/>" is ignored`)
}

func TestValidateFindsSubtreesInOtherFilesFromKiltedOn(t *testing.T) {
	inFolderWith(t, map[string]string{
		"main.xml":      `<root BTCPP_format="4"><BehaviorTree ID="Main"><SubTree ID="Turn" by="1.5"/></BehaviorTree></root>`,
		"more/turn.xml": `<root BTCPP_format="4"><BehaviorTree ID="Turn"><Spin spin_dist="{by}"/></BehaviorTree></root>`,
	})
	for line, status := range map[string]int{
		"--distro lyrical main.xml more/turn.xml":                               0,
		"--distro lyrical main.xml":                                             1,
		"--distro jazzy main.xml more/turn.xml":                                 1,
		"--distro lyrical main.xml --ros-args -p bt_search_directories:=[more]": 0,
	} {
		got := execute(t, strings.Fields("validate "+line)...)
		assert.Equal(t, status, got.status, "%s: %v", line, got)
		assert.True(t, status == 1 || got.stdout == "", got.stdout)
	}
}

func TestOutputEscapesDirectionCharacters(t *testing.T) {
	inFolderWith(t, map[string]string{
		"n.yaml": `Beep: {type: std_srvs/srv/SetBool, service: beep, inputs: {on: {field: data, help: "a\u202eb\x9b"}}}`,
	})
	for _, args := range [][]string{{"validate", "--json", "a\u202eb\u009b.xml"}, {"nodes", "--nodes", "n.yaml", "--xml"}, {"nodes", "--nodes", "n.yaml", "--xsd"}} {
		got := execute(t, args...)
		assert.Contains(t, got.stdout, `a\u202eb\u009b`, "%v: %s", args, got.stderr)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	inFolderWith(t, map[string]string{
		"t.xml":  `<root><BehaviorTree><Spin spin_dist="{far}"/></BehaviorTree></root>`,
		"s.yaml": "{goal: [1, 0], scenarios: {it: {expect: success}}}",
	})
	for _, line := range []string{"test s.yaml", "validate t.xml", "show t.xml", "nodes", "nodes --xsd", "version"} {
		var stderr strings.Builder
		a := &app{config: newInvocation(t).config, getenv: func(string) string { return "" }}
		assert.Equal(t, 2, a.execute(t.Context(), strings.Fields(line), fullDisk{}, &stderr), line)
		assert.Contains(t, stderr.String(), "no space left", line)
	}
}

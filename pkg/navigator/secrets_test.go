package navigator_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// secret is in every part of each file that a parser might quote.
const secret = "hunter2"

func filesThatAreNoTrees() map[string]string {
	return map[string]string{
		"plain text":             "password=hunter2\n",
		"YAML":                   "hunter2:\n  key: <hunter2>\n",
		"binary":                 "\x7fELF\x00hunter2<hunter2",
		"other XML":              `<hunter2 hunter2="hunter2">hunter2</hunter2>`,
		"an unknown encoding":    `<?xml version="1.0" encoding="hunter2"?><hunter2/>` + "\xff",
		"a doctype":              `<!DOCTYPE hunter2 [<!ENTITY hunter2 "hunter2">]><root>&hunter2;</root>`,
		"other XML in <root>":    `<root hunter2="hunter2" BTCPP_format="hunter2"><hunter2 ID="hunter2">hunter2</hunter2></root>`,
		"a main tree by name":    `<root main_tree_to_execute="hunter2"/>`,
		"broken XML in <root>":   `<root><hunter2 hunter2=hunter2></root>`,
		"notes that name a tree": "hunter2 <BehaviorTree hunter2",
	}
}

func TestAFileThatIsNoTreeIsRefusedWithoutBeingQuoted(t *testing.T) {
	for _, d := range []distro.Distro{distro.Kilted, distro.Lyrical} {
		for kind, content := range filesThatAreNoTrees() {
			t.Run(d.String()+"/"+kind, func(t *testing.T) {
				dir := t.TempDir()
				write := func(name, text string) string {
					path := filepath.Join(dir, name)
					require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
					return path
				}
				r := newRig(t, d, "--log-level debug", "bt_search_directories:=["+dir+"]")
				r.config.Files = btxml.Options{}
				var said string
				must(ros.Subscribe(r.peer, rcl_interfaces.LogType(), "/rosout", ros.QoS{Depth: 100}, func(l *rcl_interfaces.Log) { said += l.Msg + "\n" }))
				require.NoError(t, r.start())

				for _, name := range []string{
					write("private.xml", content),
					write("includer.xml", `<root BTCPP_format="4"><include path="private.xml"/><BehaviorTree ID="A"><SubTree ID="hunter"/></BehaviorTree></root>`),
					write("indirect.xml", `<root BTCPP_format="4"><include path="includer.xml"/></root>`),
					"hunter", // an ID, for which Lyrical searches the folder and suggests what is near
				} {
					goal := r.navigate(1, name)
					r.loop.RunFor(10 * time.Millisecond)

					require.Equal(t, aborted, goal.status)
					assert.Contains(t, goal.result.ErrorMsg, "the tree does not load")
					assert.NotContains(t, goal.result.ErrorMsg, secret)
				}
				assert.Contains(t, said, "private.xml")
				assert.NotContains(t, said, secret)
			})
		}
	}
}

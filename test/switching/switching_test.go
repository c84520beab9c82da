package switching

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/bt/bttest"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

func TestScenarios(t *testing.T) {
	bttest.RunScenarios(t, scenario.Config{NodeSets: []rosaction.NodeSet{nav2.Register}}, "testdata/*/*.test.yaml")
}

func TestCommands(t *testing.T) {
	for _, c := range []struct{ folder, command string }{
		// Nav2 1.3.13 has Toggle.srv and FollowObject.action.
		{"interfaces-that-jazzy-gained", "validate --distro jazzy tree.xml"},
		// rosidl takes interface files from subfolders.
		{"message-in-a-subfolder", "nodes --nodes nodes.yaml IsOpen"},
		// Nav2 Humble resolves an include from the working folder.
		{"humble-include-from-working-folder", "validate --distro humble trees/main.xml"},
		{"humble-include-from-working-folder", "test navigator.yaml alone.yaml"},
		// Users had a DockRobot before Nav2 did.
		{"own-node-has-a-built-in-name", "validate --distro humble --nodes nodes.yaml tree.xml"},
		{"own-node-has-a-built-in-name", "validate --distro jazzy --nodes nodes.yaml tree.xml"},
	} {
		t.Run(c.folder, func(t *testing.T) {
			t.Chdir(filepath.Join("testdata", c.folder))
			assert.NoError(t, app.Run(t.Context(), app.Config{NodeSets: []rosaction.NodeSet{nav2.Register}}, strings.Fields(c.command)))
		})
	}
}

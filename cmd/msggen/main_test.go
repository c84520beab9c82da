package main

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratesIntoTheEnclosingModule(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", fstest.MapFS{
		"interfaces/package.xml":         {Data: []byte("<package><name>dock_msgs</name><license>MIT</license></package>")},
		"interfaces/action/Dock.action":  {Data: []byte("bay_msgs/Bay bay\n---\n---\n")},
		"ros/share/bay_msgs/msg/Bay.msg": {Data: []byte("std_msgs/Header header\n")},
	}))
	require.ErrorContains(t, generate("gen/msgs", []string{"interfaces"}, "ros"), "not inside a Go module")

	require.NoError(t, os.WriteFile("go.mod", []byte("module example.com/robot\n"), 0o644))
	require.NoError(t, generate("gen/msgs", []string{"interfaces"}, "ros"))
	source, err := os.ReadFile("gen/msgs/dock_msgs/dock_action.go")
	require.NoError(t, err)
	assert.Contains(t, string(source), `"example.com/robot/gen/msgs/bay_msgs"`)
	assert.Contains(t, string(source), "of the ROS 2 package dock_msgs (MIT)")
	assert.FileExists(t, "gen/msgs/bay_msgs/bay_msg.go")

	for range 2 {
		require.NoError(t, generate(".", []string{"bay_msgs"}, "ros"), "its own output is not taken for a package")
	}
}

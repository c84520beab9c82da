package app

import (
	"os"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReleaseIsThatOfTheROSPackage(t *testing.T) {
	manifest, err := os.ReadFile("../../package.xml")
	require.NoError(t, err)
	assert.Contains(t, string(manifest), "<version>"+release+"</version>")
}

func TestStampedCommit(t *testing.T) {
	info := &debug.BuildInfo{Main: debug.Module{Path: module + "/pkg/ros/rclgo"}}
	assert.Empty(t, stampedCommit(info))
	info.Settings = []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.modified", Value: "false"}}
	assert.Equal(t, "0123456789ab", stampedCommit(info))
	info.Main.Path, info.Settings[1].Value = "example.com/robot", "true"
	assert.Equal(t, "0123456789ab-dirty of example.com/robot", stampedCommit(info))
}

package rclgo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo/internal/rcl"
)

func TestLeanProfilesGiveWayAndLeaveNothingBehind(t *testing.T) {
	if !strings.HasPrefix(rcl.Implementation(), "rmw_fastrtps") {
		t.Skip("only Fast DDS has profiles")
	}
	for name, test := range map[string]struct {
		named, inWorkingFolder, temporaryFolder string
		offered                                 bool
	}{
		"the user has none":         {offered: true},
		"the user names a file":     {named: "mine.xml"},
		"Fast DDS 2 finds a file":   {inWorkingFolder: "DEFAULT_FASTRTPS_PROFILES.xml"},
		"Fast DDS 3 finds a file":   {inWorkingFolder: "DEFAULT_FASTDDS_PROFILES.xml"},
		"no file can be made there": {temporaryFolder: "absent"},
	} {
		t.Run(name, func(t *testing.T) {
			temporary := t.TempDir()
			t.Chdir(t.TempDir())
			t.Setenv("TMPDIR", filepath.Join(temporary, test.temporaryFolder))
			t.Setenv(untilJazzy, test.named)
			if test.inWorkingFolder != "" {
				require.NoError(t, os.WriteFile(test.inWorkingFolder, nil, 0o600))
			}

			withdraw := offerLeanProfiles(distro.Jazzy)
			text, _ := os.ReadFile(os.Getenv(untilJazzy))
			withdraw()

			assert.Equal(t, test.offered, string(text) == leanProfiles)
			assert.Equal(t, test.named, os.Getenv(untilJazzy))
			left, err := os.ReadDir(temporary)
			require.NoError(t, err)
			assert.Empty(t, left)
		})
	}
}

package navigator_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func (r *rig) warnings() (messages []string) {
	for _, entry := range r.logs.FilterLevelExact(zap.WarnLevel).All() {
		messages = append(messages, entry.Message)
	}
	return messages
}

// referenceFolder holds files of Nav2's and of its users, which are not part of this repository.
func referenceFolder(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("BT_NAVIGATOR_REFERENCE")
	if folder == "" {
		t.Skip("BT_NAVIGATOR_REFERENCE does not name the folder with Nav2's stock files")
	}
	return folder
}

func TestStockParameterFilesConfigure(t *testing.T) {
	reference := referenceFolder(t)
	eachDistro(t, func(t *testing.T, d distro.Distro) {
		r := active(t, d, "--params-file "+filepath.Join(reference, "nav2", "params", d.String()+".yaml"))
		r.pauseClock() // Humble's file sets use_sim_time
		goal := r.navigate(10, "")
		r.arrive()
		assert.Equal(t, succeeded, goal.status)
		require.Len(t, r.warnings(), 1)
		assert.Contains(t, r.warnings()[0], "default_server_timeout is raised from 20ms to 1s")
	})
}

func TestDefaultsWarnOfNothing(t *testing.T) {
	eachDistro(t, func(t *testing.T, d distro.Distro) { assert.Empty(t, active(t, d).warnings()) })
}

func TestSoundParametersWarnOfNothing(t *testing.T) {
	r := active(t, distro.Lyrical, "navigators:=[navigate_to_pose]", "default_nav_through_poses_bt_xml:=unused.xml",
		"navigate_through_poses.plugin:=nav2_bt_navigator::NavigateThroughPosesNavigator", "navigate_through_poses.search_window:=3.0",
		"plugin_lib_names:=['']", "start_type_description_service:=false")
	assert.Empty(t, r.warnings())
}

func TestStockServerTimeoutOutlastsABusyServer(t *testing.T) {
	r := active(t, distro.Jazzy, "default_server_timeout:=20")
	r.delayReplies("/compute_path_to_pose/_action/send_goal", 900*ms)
	r.PlanDelay = 900 * ms
	r.navigate(10, r.tree("once.xml", planOnce))
	r.loop.RunFor(time.Second)
	assert.True(t, r.Driving())
}

func TestBadParametersAreAllNamed(t *testing.T) {
	_, err := navigator.New(newRig(t, distro.Jazzy,
		"bt_loop_duration:=0", "transform_tolerance:=-1.0", "global_frame:=''", "always_reload_bt_xml:=often",
		"wait_for_service_timeout:=9223372036854775807",
	).config)
	for _, want := range []string{
		"bt_loop_duration must be at least 1 ms", "transform_tolerance must be", "global_frame must be", "always_reload_bt_xml",
		"wait_for_service_timeout must be",
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestNavigatorsChoosesTheActions(t *testing.T) {
	r := newRig(t, distro.Jazzy, "navigators:=[solo]", "solo.plugin:=nav2_bt_navigator/NavigateToPoseNavigator", "bt_loop_duration:=50")
	require.NoError(t, r.Servers["compute_path_through_poses"].Close())
	require.NoError(t, r.start())
	assert.False(t, r.through.goals.Ready())
	goal := r.navigate(10, "")
	r.loop.RunFor(time.Second)
	assert.Len(t, goal.feedback, 20)
}

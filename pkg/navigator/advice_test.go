package navigator_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/ros/lifecycle"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestIgnoredParameterIsNamedOnceWithItsReplacement(t *testing.T) {
	for _, test := range []struct {
		d               distro.Distro
		parameter, want string
	}{
		{distro.Humble, "default_bt_xml_filename:=a.xml", "default_bt_xml_filename is unknown on humble and has no effect; use default_nav_to_pose_bt_xml$"},
		{distro.Humble, "bt_loop_duraton:=5", "use bt_loop_duration$"},
		{distro.Humble, "colour:=red", "colour is unknown on humble and has no effect$"},
		{distro.Jazzy, "groot_zmq_server_port:=1", "use navigate_to_pose.groot_server_port$"},
		{distro.Jazzy, "navigate_to_pose.goal_blackboard_id:=a", "use goal_blackboard_id$"},
		{distro.Kilted, "error_code_names:=[a]", "use error_code_name_prefixes"},
		{distro.Kilted, "service_introspection_mode:=contents", "not supported"},
		{distro.Lyrical, "path_blackboard_id:=a", "use navigate_to_pose.path_blackboard_id and navigate_through_poses.path_blackboard_id$"},
	} {
		r := active(t, test.d, test.parameter, "goal_reached_tol:=0.1")
		require.NoError(t, errors.Join(r.trigger(lifecycle.Deactivate), r.trigger(lifecycle.Cleanup), r.await(r.nav.Start)))
		require.Len(t, r.warnings(), 1, test.parameter)
		assert.Regexp(t, test.want, r.warnings()[0])
	}
}

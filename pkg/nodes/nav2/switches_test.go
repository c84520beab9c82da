package nav2_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func TestSwitches(t *testing.T) {
	r := newRobot(t, distro.Lyrical, `<Sequence>
		<ReinitializeGlobalLocalization service_name="relocalize"/><ToggleCollisionMonitor service_name="toggle"/></Sequence>`)
	localizer := serve(r, std_srvs.EmptyService(), "relocalize", std_srvs.EmptyResponse{})
	monitor := serve(r, nav2_msgs.ToggleService(), "toggle", nav2_msgs.ToggleResponse{})
	r.succeeds()
	assert.Len(t, localizer.requests, 1)
	assert.Equal(t, []nav2_msgs.ToggleRequest{{Enable: true}}, monitor.requests)
}

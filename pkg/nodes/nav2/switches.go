package nav2

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// switches registers the nodes that tell another ROS node to change its state.
func (c catalog) switches() error {
	return errors.Join(
		registerService(c, service("ReinitializeGlobalLocalization", "Has the localizer search the whole map again.", std_srvs.EmptyService(), ""),
			func(*bt.Node) *struct{} { return new(struct{}) }),
		registerService(c, service("ToggleCollisionMonitor", "Turns the collision monitor on or off.", nav2_msgs.ToggleService(), ""),
			func(*bt.Node) *toggleCollisionMonitor { return new(toggleCollisionMonitor) }),
	)
}

type toggleCollisionMonitor struct {
	Enable bt.In[bool] `port:"enable" default:"true" help:"on or off"`
}

func (t *toggleCollisionMonitor) OnTick(request *nav2_msgs.ToggleRequest) error {
	return required(&t.Enable, &request.Enable)
}

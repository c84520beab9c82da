package navigator

import (
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// adoptHelperSections takes over the parameters of the two extra ROS nodes that Nav2's tree nodes live on.
// One node can have only one value, so it warns of each that disagrees.
func adoptHelperSections(node *ros.Node) {
	params := node.Parameters()
	for _, action := range []string{toPose, throughPoses} {
		helper := fmt.Sprintf("%s_%s_rclcpp_node", node.Name(), action)
		for _, o := range slices.Backward(params.MeantFor(helper)) { // the last value counts
			// Humble's files repeat use_sim_time there, and launch files override the navigator's alone.
			if o.Name != "use_sim_time" && !params.Adopt(o) {
				node.Logger().Warn(fmt.Sprintf("%s: parameter %s of %s has no effect: both actions use the value from %s",
					o.Source, o.Name, helper, params.Source(o.Name)))
			}
		}
	}
}

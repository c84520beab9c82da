package navigator

import (
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// helpers returns the names of the two extra ROS nodes that Nav2's tree nodes live on.
func helpers(node *ros.Node) []string {
	return []string{node.Name() + "_" + toPose + "_rclcpp_node", node.Name() + "_" + throughPoses + "_rclcpp_node"}
}

// treeNode returns the node as trees use it. The helpers' remappings must not reach the navigator's own
// endpoints: one that points a NavigateToPose node at another robot would rename our action server.
func treeNode(node *ros.Node) *ros.Node { return node.WithRemapsOf(helpers(node)...) }

// adoptHelperSections takes over the parameters of Nav2's helper nodes.
// One node can have only one value, so it warns of each that disagrees.
func adoptHelperSections(node *ros.Node) {
	params := node.Parameters()
	for _, helper := range helpers(node) {
		for _, o := range slices.Backward(params.MeantFor(helper)) { // the last value counts
			// Humble's files repeat use_sim_time there, and launch files override the navigator's alone.
			if o.Name != "use_sim_time" && !params.Adopt(o) {
				node.Logger().Warn(fmt.Sprintf("%s: parameter %s of %s has no effect: both actions use the value from %s",
					o.Source, o.Name, helper, params.Source(o.Name)))
			}
		}
	}
	for _, name := range node.RemappedApart(helpers(node)...) {
		to, _ := treeNode(node).ResolveName(name)
		node.Logger().Warn(fmt.Sprintf("Nav2's two helper nodes remap %s differently: the trees of both actions use %s", name, to))
	}
}

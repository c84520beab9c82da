package declared

import (
	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// A serve entry of this type behaves as BehaviorTree.ROS2's TreeExecutionServer, unless its settings say otherwise.
const executeTreeType = "btcpp_ros2_interfaces/action/ExecuteTree"

// presetExecuteTree fills in the settings that the entry leaves out.
func (e *entry) presetExecuteTree(goal *dynamic.Type) {
	e.needs("tree_folders")
	presets := map[string]string{"role": "mission", "when_busy": "queue", "tree_field": "target_tree", "tree_list": "get_loaded_trees"}
	for key, value := range presets {
		if _, given := e.values[key]; !given {
			e.values[key] = e.textNode(value)
		}
	}
	if _, err := goal.Path("payload"); err == nil && yamlnode.IsNull(e.values["goal"]) { // early releases have none
		e.values["goal"] = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{e.textNode("payload")}}
	}
}

// textNode returns a setting's value as if it were written at the entry's type.
func (e *entry) textNode(text string) *yaml.Node {
	at := e.values["type"]
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: at.Line, Column: at.Column}
}

// addTreeStatus fills the result of ExecuteTree. Clients go by node_status, so that is never SUCCESS for a goal that was none.
func addTreeStatus(ending rosaction.Ending, result *dynamic.Value) {
	status := ending.Status
	if status == bt.Success && !ending.Succeeded {
		status = bt.Failure
	}
	fillEmpty(result, "node_status.status", status.String())
	message := ending.Reason
	switch {
	case message != "":
	case ending.Canceled:
		message = "The goal was canceled"
	default:
		message = "Tree finished with status: " + status.String()
	}
	fillEmpty(result, "return_message", message)
}

package navigator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/hosted"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// advise warns of each parameter that is ignored, or not taken as written.
func advise(node *ros.Node, params parameters) {
	for _, line := range params.advice {
		node.Logger().Warn(line)
	}
	pluginsMayRead := slices.Contains(node.Parameters().Declared(), hosted.TimeoutParameter)
	for _, name := range node.Parameters().Undeclared() {
		if readLater(name) {
			continue
		}
		line := fmt.Sprintf("Parameter %s is unknown on %s and has no effect", name, node.Distro())
		if pluginsMayRead {
			line += " unless a C++ plugin reads it"
		}
		if instead := replacement(name, node.Distro(), params.names); instead != "" {
			line += "; use " + instead
		} else if pluginsMayRead {
			continue
		}
		node.Logger().Warn(line)
	}
}

// readLater reports whether a parameter is for tree nodes or monitors that need not exist yet.
func readLater(name string) bool {
	return slices.Contains([]string{
		"goal_reached_tol", "goal_updater_topic", "goals_updater_topic",
		toPose + ".enable_groot_monitoring", toPose + ".groot_server_port",
		throughPoses + ".enable_groot_monitoring", throughPoses + ".groot_server_port",
	}, name)
}

// replacement returns what to set in place of an obsolete or misspelt parameter, or "".
func replacement(name string, d distro.Distro, declared []string) string {
	switch {
	case name == "default_bt_xml_filename":
		return "default_nav_to_pose_bt_xml"
	case name == "enable_groot_monitoring":
		return toPose + ".enable_groot_monitoring"
	case name == "groot_zmq_server_port", name == "groot_zmq_publisher_port":
		return toPose + ".groot_server_port"
	case name == "error_code_names" && d >= distro.Kilted:
		return "error_code_name_prefixes, without _error_code at the end of each name"
	case name == "error_code_name_prefixes" && d == distro.Jazzy:
		return "error_code_names, with _error_code at the end of each name"
	case name == "service_introspection_mode" && d >= distro.Lyrical:
		return "introspection_mode"
	}
	// Lyrical moved parameters under the actions' names.
	moved := slices.DeleteFunc(slices.Clone(declared), func(known string) bool {
		return !strings.HasSuffix(known, "."+name) && !strings.HasSuffix(name, "."+known)
	})
	if len(moved) > 0 {
		return strings.Join(moved, " and ")
	}
	suggestion, _ := diag.Suggest(name, declared)
	return suggestion
}

// Package msgs lists the ROS 2 interfaces whose generated Go packages are in the
// folders below it. Import those to use a type; this list serves code that finds
// types by name.
package msgs

import (
	"reflect"

	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

// Interface is a message, service or action type.
type Interface struct {
	Name string // such as "nav2_msgs/action/Spin"
	// Parts holds the generated structs, in the order of the definition.
	Parts   []reflect.Type
	Layouts []Layout
}

// Layout is an interface's fields and constants in some distributions.
type Layout struct {
	Distros    distro.Set
	Definition string // in the syntax of a .msg, .srv or .action file
}

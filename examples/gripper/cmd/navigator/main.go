// Command navigator is bt_navigator with the gripper's nodes linked in.
package main

import (
	"github.com/bt-navigator/bt_navigator/examples/gripper"
	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func main() {
	app.Main(app.Config{Driver: fastdds.Driver{}, NodeSets: []rosaction.NodeSet{nav2.Register, gripper.Register}})
}

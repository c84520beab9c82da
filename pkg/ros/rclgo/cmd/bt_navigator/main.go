// Command bt_navigator is the navigator with Nav2's nodes, on rclgo.
package main

import (
	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rclgo"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func main() {
	app.Main(app.Config{Driver: rclgo.Driver{}, NodeSets: []rosaction.NodeSet{nav2.Register}})
}

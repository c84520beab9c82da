// Command embedded is a program of its own that has the navigator inside.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/bt-navigator/bt_navigator/msgs/std_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/app"
	"github.com/bt-navigator/bt_navigator/pkg/nodes/nav2"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func main() {
	if err := workShift(app.Config{Driver: fastdds.Driver{}}, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
	fmt.Println("The shift is over.")
}

// workShift navigates until a signal comes, or a message on end_shift. Either way it stops the robot first.
func workShift(config app.Config, args []string) error {
	shift, end := context.WithCancel(context.Background())
	defer end()
	config.NodeSets = []rosaction.NodeSet{nav2.Register}
	config.OnNode = func(node *ros.Node) error {
		_, err := ros.Subscribe(node, std_msgs.StringType(), "end_shift", ros.QoS{Depth: 1}, func(*std_msgs.String) { end() })
		return err
	}
	return app.Run(shift, config, args)
}

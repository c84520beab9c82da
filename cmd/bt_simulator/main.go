// Command bt_simulator is a small simulated robot to try trees on, and the demo.
package main

import (
	"github.com/bt-navigator/bt_navigator/internal/demo"
	"github.com/bt-navigator/bt_navigator/pkg/ros/fastdds"
)

func main() { demo.Main(fastdds.Driver{}) }

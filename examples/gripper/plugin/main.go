// Command plugin offers the gripper's nodes to an installed bt_navigator. Build it with -buildmode=plugin.
package main

import (
	"github.com/bt-navigator/bt_navigator/examples/gripper"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Register is the name that the navigator looks up.
func Register(r *bt.Registry, env *rosaction.Env) error { return gripper.Register(r, env) }

func main() {}

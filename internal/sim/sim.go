// Package sim is a small simulated robot. It offers the servers and topics that
// Nav2's default trees need, under Nav2's names, but it is not Nav2.
//
// It lives on one ROS node's loop, so it runs on any transport and in virtual time.
package sim

import (
	"errors"
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/std_srvs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// NodeName is the usual name of the simulator's node.
const NodeName = "simulator"

const (
	step   = 50 * time.Millisecond // the period of physics, control and sensors
	maxLag = time.Second           // of late steps that are made up, so that a busy computer does not slow the robot
)

// Config sets the scene.
type Config struct {
	Battery float64 // the charge at the start, from 0 to 1
	Cart    bool    // whether a cart blocks the door when the robot first nears it
}

// Validate reports a scene that cannot be.
func (c Config) Validate() error {
	if c.Battery >= 0 && c.Battery <= 1 {
		return nil
	}
	return fmt.Errorf("the battery's charge must be from 0 to 1, not %v", c.Battery)
}

// A Robot is the simulated robot in its world.
type Robot struct {
	node          *ros.Node
	topics        topics
	publishFaults ros.Throttle
	timer         *loop.Timer
	due           time.Time // of the step that is next

	world                       *world
	globalCostmap, localCostmap costmap
	base                        base
	battery                     battery
	job                         *job // nil while nothing drives
}

// Start puts a robot on node. Close the Robot, then the node.
func Start(node *ros.Node, config Config) (*Robot, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	w := newWorld(config.Cart)
	r := &Robot{
		node: node, world: w, globalCostmap: costmap{world: w}, localCostmap: costmap{world: w},
		base: base{pose: pose{point: point{1, 1}}}, battery: battery{charge: config.Battery},
	}
	if err := errors.Join(r.advertise(), r.servePlanner(), r.serveController(), r.serveBehaviors(), r.serveDock(),
		ros.Answer(node, std_srvs.SetBoolService(), "door", w.door.set)); err != nil {
		return nil, fmt.Errorf("starting the simulator: %w", err)
	}
	r.timer = node.Loop().After(0, r.advance)
	return r, nil
}

// Close stops the robot's time. Its endpoints go with the node.
func (r *Robot) Close() { r.timer.Stop() }

func (r *Robot) advance() {
	if now := r.node.Loop().Now(); now.Sub(r.due) > maxLag {
		r.due = now
	}
	r.due = r.due.Add(step)
	r.timer.ResetAt(r.due)
	if r.world.advance(r.base.point) {
		r.publishMap()
	}
	r.globalCostmap.sense(r.base.point)
	r.localCostmap.sense(r.base.point)
	driven := r.base.advance(r.drive(), r.world.floor())
	r.battery.charging = r.battery.charging && r.atDock()
	r.battery.advance(driven)
	r.publishState()
}

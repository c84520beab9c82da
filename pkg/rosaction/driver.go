package rosaction

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/served"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A mission and the navigators run at the same time, but only one of them may drive: whichever began first. While a node
// of the mission moves the robot, no navigation goal starts. While a navigation goal runs, no such node starts.
//
// The exception is a server that drives by sending the navigators a goal, as the docking server does to reach its
// staging pose. That goal looks like any other client's, so the navigators stay open while the server may send it.

// SetNavigators tells the Host of the missions which navigators run beside it.
func (h *Host) SetNavigators(navigators served.Navigators) { h.navigators = &navigators }

// leadsHere reports whether a server is one of our navigators. A goal for it moves the robot only
// through that tree's own goals, and a pause holds it as it does the mission.
func (e *Env) leadsHere(server string) bool {
	return e.navigators != nil && slices.Contains(e.navigators.Servers, server)
}

func (e *Env) navigationRuns() bool { return e.navigators != nil && e.navigators.Running() }

// A driver is a node of a mission that has begun to move the robot, and has not ended. It may be paused.
type driver struct {
	node      *bt.Node    // may be nil
	navigates func() bool // may be nil
}

// Driver returns why no navigation goal may start now, or nil.
func (h *Host) Driver() error {
	for _, d := range h.drivers {
		switch {
		case d.navigates != nil && d.navigates():
		case d.node == nil:
			return errors.New("a mission is moving the robot; cancel it first")
		default:
			return fmt.Errorf("a mission is moving the robot with %s (%s); cancel it first", d.node.ID(), d.node.Pos())
		}
	}
	return nil
}

// Drive is for a node that moves the robot with no action, such as by publishing a velocity. In a mission, it keeps navigation
// goals from starting until release is called. It reports false while one runs or its motion has yet to stop: the node must then wait.
func (e *Env) Drive(n *bt.Node) (release func(), ok bool) {
	if e.navigators != nil && (e.navigationRuns() || e.peer.unstopped(false) != nil) {
		return nil, false
	}
	d := &driver{node: n}
	e.drivers = append(e.drivers, d)
	return func() { e.drivers = without(e.drivers, d) }, true
}

// drive lasts until Release.
func (h *holder) drive() {
	if e := h.owner.env; e.navigators != nil && h.driver == nil && !h.options.Stationary && !e.leadsHere(h.owner.Name()) {
		h.driver = &driver{node: h.options.Node, navigates: h.codec.navigates}
		e.drivers = append(e.drivers, h.driver)
	}
}

// navigates reports whether the goal's server may yet send the navigators a goal.
func (h *Handle[G, F, R]) navigates() bool {
	if dock, ok := any(h).(*Handle[nav2_msgs.DockRobotGoal, nav2_msgs.DockRobotFeedback, nav2_msgs.DockRobotResult]); ok {
		h.owner.drainFeedback()
		return dock.request.NavigateToStagingPose && dock.feedback.State <= nav2_msgs.DockRobotFeedbackNavToStagingPose
	}
	return h.owner.mayNavigate(h.client.action.Name)
}

func (r *Relay) navigates() bool { return r.owner.mayNavigate(r.actionType) }

func (o *owner) mayNavigate(actionType string) bool {
	switch actionType {
	case "nav2_msgs/action/FollowWaypoints", "nav2_msgs/action/FollowGPSWaypoints", "nav2_msgs/action/DockRobot", "opennav_docking_msgs/action/DockRobot":
		return true
	}
	return slices.Contains(o.env.navigators.Clients, o.Name())
}

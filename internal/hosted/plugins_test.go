package hosted_test

import (
	"time"

	"github.com/bt-navigator/bt_navigator/internal/fakenav2"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/msgs/action_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

type pluginType struct {
	kind      bt.Kind
	ports     []wire.Port
	construct func(*plugin)
}

func ticking(kind bt.Kind, tick func(*plugin) bt.Status, ports ...wire.Port) pluginType {
	return pluginType{kind, ports, func(p *plugin) { p.tick = func() bt.Status { return tick(p) } }}
}

func in(name, typ string) wire.Port  { return wire.Port{Name: name, Type: typ} }
func out(name, typ string) wire.Port { return wire.Port{Name: name, Type: typ, Direction: bt.Output} }

const (
	pathType = "nav_msgs::msg::Path"
	poseType = "geometry_msgs::msg::PoseStamped"
)

func library() map[string]pluginType {
	return map[string]pluginType{
		"Plan":      {bt.KindAction, []wire.Port{in("goal", poseType), out("path", pathType)}, newPlan},
		"Drive":     {bt.KindAction, []wire.Port{in("path", pathType)}, newDrive},
		"IsDriven":  {bt.KindCondition, []wire.Port{in("path", pathType)}, newDrive},
		"Turn":      {bt.KindAction, nil, newTurn},
		"Launch":    {bt.KindAction, nil, newLaunch},
		"Sequence2": {bt.KindControl, nil, newSequence},
		"Once": ticking(bt.KindDecorator, func(p *plugin) bt.Status { // a throttle that is never due
			if p.anew || p.children[0] == bt.Running {
				return p.tickChild(0)
			}
			return bt.Running
		}),
		"Restore": ticking(bt.KindDecorator, func(p *plugin) bt.Status { return p.tickChild(0) }),
		"IsSet": ticking(bt.KindCondition, func(p *plugin) bt.Status {
			return map[bool]bt.Status{true: bt.Success, false: bt.Failure}[read[string](p, p.key("text")) != ""]
		}, in("text", "std::string")),
		"Recover": ticking(bt.KindAction, func(p *plugin) bt.Status {
			write(p, "number_recoveries", read[int](p, "number_recoveries")+1)
			return bt.Success
		}),
		"Make": ticking(bt.KindAction, func(p *plugin) bt.Status {
			p.handle++
			p.handles[p.handle] = true
			p.writeRaw(p.key("map"), wire.Value{Type: "my::Map", Handle: p.handle})
			return bt.Success
		}, out("map", "my::Map")),
		"Use": ticking(bt.KindCondition, func(p *plugin) bt.Status {
			return map[bool]bt.Status{true: bt.Success, false: bt.Failure}[p.handles[p.readRaw(p.key("map")).Handle]]
		}, in("map", "my::Map")),
		// Misbehave does what the test has set for the moment, and otherwise succeeds.
		"Misbehave": {bt.KindAction, nil, func(p *plugin) {
			p.misbehave(p, "constructor")
			p.halt = func() { p.misbehave(p, "halt") }
			p.tick = func() bt.Status {
				if p.misbehave(p, "tick"); p.order.Name == "running" {
					return bt.Running
				}
				return bt.Success
			}
		}},
	}
}

func newSequence(p *plugin) {
	at := 0
	p.halt = func() { at = 0 }
	p.tick = func() bt.Status {
		status := bt.Success
		for ; at < len(p.children) && status == bt.Success; at++ {
			if status = p.tickChild(at); status == bt.Running {
				return status
			}
		}
		for at = range p.children {
			p.resetChild(at)
		}
		at = 0
		return status
	}
}

// A client is a plugin's action client. It cancels nothing, which is the worst that a real one does.
type client[G, F, R any] struct {
	*plugin
	about   wire.Goal
	goals   *ros.Client[rosidl.SendGoalRequest[G], rosidl.SendGoalResponse]
	results *ros.Client[rosidl.GetResultRequest, rosidl.GetResultResponse[R]]
	id      rosidl.GoalID
	result  *rosidl.GetResultResponse[R]
}

func newClient[G, F, R any](p *plugin, action rosidl.Action[G, F, R], name string) *client[G, F, R] {
	c := &client[G, F, R]{
		plugin: p,
		about:  wire.Goal{Node: p.order.Node, Type: action.Name, Server: name, CancelService: name + "/_action/cancel_goal", StatusTopic: name + "/_action/status"},
		goals:  fakenav2.Must(ros.NewClient(p.ros, action.SendGoal(), name+"/_action/send_goal", nil)),
	}
	c.results = fakenav2.Must(ros.NewClient(p.ros, action.GetResult(), name+"/_action/get_result", nil))
	p.send(&c.about)
	if p.sleep(time.Millisecond); !c.goals.Ready() {
		p.sleep(time.Second)
		panic(thrown{"Action server not available", name})
	}
	return c
}

func (c *client[G, F, R]) tell(event wire.Event, id rosidl.GoalID, status int8, question uint64) {
	m := c.about
	m.Event, m.ID, m.Status, m.Question = event, id, uint8(status), question
	c.send(&m)
}

// offer sends a goal once it may.
func (c *client[G, F, R]) offer(event wire.Event, goal G) (answered *bool) {
	id, answered := c.ros.NewUUID(), new(bool)
	c.id, c.result = id, nil
	c.tell(event, id, 0, c.expect(func(a *wire.Answer) {
		if *answered = true; !a.Yes {
			return
		}
		fakenav2.Must(c.goals.Call(&rosidl.SendGoalRequest[G]{GoalID: id, Goal: goal}, func(reply *rosidl.SendGoalResponse, _ error) {
			if !reply.Accepted {
				c.tell(wire.Rejected, id, 0, 0)
				c.result = &rosidl.GetResultResponse[R]{Status: action_msgs.GoalStatusStatusAborted}
				return
			}
			c.tell(wire.Accepted, id, 0, 0)
			fakenav2.Must(c.results.Call(&rosidl.GetResultRequest{GoalID: id}, func(result *rosidl.GetResultResponse[R], _ error) {
				if c.tell(wire.Ended, id, result.Status, 0); id == c.id {
					c.result = result
				}
			}))
		}))
	}))
	return answered
}

func (c *client[G, F, R]) start(goal G) bt.Status {
	c.offer(wire.OffersAndYields, goal)
	c.step.Stage = wire.Suspended
	return bt.Running
}

// status takes a cancel for a success, as Nav2's nodes do.
func (c *client[G, F, R]) status() bt.Status {
	switch {
	case c.result == nil:
		return bt.Running
	case c.result.Status == action_msgs.GoalStatusStatusAborted:
		return bt.Failure
	}
	return bt.Success
}

func newPlan(p *plugin) {
	c := newClient(p, nav2_msgs.ComputePathToPoseAction(), "/compute_path_to_pose")
	p.tick = func() bt.Status {
		if p.anew {
			return c.start(nav2_msgs.ComputePathToPoseGoal{Goal: read[geometry_msgs.PoseStamped](p, p.key("goal"))})
		}
		if c.status() == bt.Success {
			write(p, p.key("path"), c.result.Result.Path)
		}
		return c.status()
	}
}

func newDrive(p *plugin) {
	c := newClient(p, nav2_msgs.FollowPathAction(), "/follow_path")
	var sent nav_msgs.Path
	p.tick = func() bt.Status {
		if path := read[nav_msgs.Path](p, p.key("path")); p.anew || c.result == nil && !path.Equal(&sent) {
			sent = path
			return c.start(nav2_msgs.FollowPathGoal{Path: path})
		}
		return c.status()
	}
}

func newTurn(p *plugin) {
	c := newClient(p, nav2_msgs.SpinAction(), "/spin")
	p.tick = func() bt.Status {
		if p.anew {
			return c.start(nav2_msgs.SpinGoal{})
		}
		return c.status()
	}
}

// newLaunch is a synchronous action that starts a drive, and leaves it running.
func newLaunch(p *plugin) {
	c := newClient(p, nav2_msgs.FollowPathAction(), "/follow_path")
	p.tick = func() bt.Status {
		answered := c.offer(wire.OffersAndBlocks, nav2_msgs.FollowPathGoal{})
		p.block(func() bool { return *answered })
		return bt.Success
	}
}

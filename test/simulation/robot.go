package simulation

import (
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav2_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/rosgraph_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/tf2_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	robotName   = "robot"
	clockPeriod = 100 * ms
	localMap    = "local_costmap/clear_entirely_local_costmap"
	globalMap   = "global_costmap/clear_entirely_global_costmap"
)

// A robot has the transforms, the plain services and, in some runs, a simulator's clock.
type robot struct {
	w         *world
	node      *ros.Node
	simulated bool
	time      time.Time // simulated
	paused    bool
	deeds     []deed
}

// A deed is a goal that the robot carried out to its end. Only these say where it went: its transform stays put.
type deed struct {
	to   float64
	step string
}

func newRobot(w *world) *robot {
	r := &robot{w: w, node: w.newNode(robotName), simulated: w.chance(0.25), time: time.Unix(500, 0)}
	for _, name := range []string{localMap, globalMap} {
		check(ros.Answer(r.node, nav2_msgs.ClearEntireCostmapService(), name,
			func(*nav2_msgs.ClearEntireCostmapRequest) nav2_msgs.ClearEntireCostmapResponse {
				w.trip.cleared()
				return nav2_msgs.ClearEntireCostmapResponse{Success: true}
			}))
	}
	check(ros.Answer(r.node, nav2_msgs.IsPathValidService(), "is_path_valid",
		func(*nav2_msgs.IsPathValidRequest) nav2_msgs.IsPathValidResponse {
			return nav2_msgs.IsPathValidResponse{Success: true, IsValid: w.chance(0.8)}
		}))
	if r.simulated {
		r.runSimulator()
		return r
	}
	// A robot that stands still needs no timer, which keeps a run cheap.
	static := must(ros.NewPublisher(r.node, tf2_msgs.TFMessageType(), "/tf_static", ros.QoS{Depth: 1, TransientLocal: true}))
	check(static.Publish(r.transforms()))
	return r
}

func (r *robot) runSimulator() {
	clock := must(ros.NewPublisher(r.node, rosgraph_msgs.ClockType(), "/clock", ros.QoS{Depth: 1}))
	moving := must(ros.NewPublisher(r.node, tf2_msgs.TFMessageType(), "/tf", ros.QoS{Depth: 100}))
	var timer *loop.Timer
	timer = r.w.loop.After(0, func() {
		if !r.paused {
			r.time = r.time.Add(clockPeriod)
		}
		check(clock.Publish(&rosgraph_msgs.Clock{Clock: r.stamp()}), moving.Publish(r.transforms()))
		timer.Reset(clockPeriod)
	})
}

func (r *robot) transforms() *tf2_msgs.TFMessage {
	var t geometry_msgs.TransformStamped
	t.Header.Stamp, t.Header.FrameID, t.ChildFrameID, t.Transform.Rotation.W = r.stamp(), "map", "base_link", 1
	return &tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{t}}
}

// now is ROS time.
func (r *robot) now() time.Time {
	if r.simulated {
		return r.time
	}
	return r.w.loop.Now()
}

func (r *robot) stamp() builtin_interfaces.Time { return builtin_interfaces.TimeOf(r.now()) }

// upsetClock pauses a simulator, resumes it, resets it or makes it jump.
func (r *robot) upsetClock() {
	if !r.simulated {
		return
	}
	switch r.w.IntN(4) {
	case 0:
		r.paused = !r.paused
	case 1:
		r.time = time.Unix(0, 0)
	case 2:
		r.time = r.time.Add(-r.w.span(ms, r.time.Sub(time.Unix(0, 0))+ms) + ms)
	default:
		r.time = r.time.Add(r.w.span(time.Second, time.Hour))
	}
	r.w.tally[ClockJumped]++
	r.w.note("clock: %v, paused: %v", r.time.Sub(time.Unix(0, 0)), r.paused)
}

func poseAt(x float64) (p geometry_msgs.PoseStamped) {
	p.Header.FrameID, p.Pose.Position.X, p.Pose.Orientation.W = "map", x, 1
	return p
}

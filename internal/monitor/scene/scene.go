// Package scene follows the robot on its map, for the web view and the recorder.
package scene

import (
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/msgs/builtin_interfaces"
	"github.com/bt-navigator/bt_navigator/msgs/geometry_msgs"
	"github.com/bt-navigator/bt_navigator/msgs/nav_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/tf"
)

// Nav2's map server and planner publish these.
const (
	mapTopic  = "map"
	planTopic = "plan"
)

// livePeriod spaces the poses that viewers get.
const livePeriod = 100 * time.Millisecond

// Config describes a Scene.
type Config struct {
	Node                   *ros.Node
	GlobalFrame, BaseFrame string
	// TF is a listener that is there anyway. If it is nil, the Scene has its own while it is subscribed.
	TF *tf.Listener
	// Recorded keeps the Scene subscribed while nobody watches.
	Recorded bool
}

// A Scene is a trace.World. It subscribes only while it is watched or recorded, since a planner that has a subscriber
// publishes every path. Only Watch and Live may be called off the node's loop.
type Scene struct {
	config  Config
	viewers atomic.Int32
	robot   atomic.Pointer[trace.Pose]
	painter painter
	follow  *loop.Timer
	closed  bool

	endpoints []io.Closer // empty while it is not subscribed
	tf        *tf.Listener
	plans     *ros.Subscription
	path      trace.Path
}

// New returns a Scene, which the caller closes before the node.
func New(config Config) *Scene {
	s := &Scene{config: config, tf: config.TF}
	s.follow = config.Node.Loop().NewTask(func() {
		s.follow.Reset(livePeriod)
		s.robot.Store(s.pose())
	})
	s.adjust()
	return s
}

// Watch counts a viewer until stop is called.
func (s *Scene) Watch() (stop func()) {
	count := func(change int32) {
		s.viewers.Add(change)
		s.config.Node.Loop().Post(s.adjust)
	}
	count(+1)
	return func() { count(-1) }
}

// Live returns the map and the robot for a viewer. Each is nil if it is not known.
func (s *Scene) Live() (*trace.Map, *trace.Pose) { return s.painter.latest.Load(), s.robot.Load() }

func (s *Scene) adjust() {
	watched := s.viewers.Load() > 0 && !s.closed
	if watched {
		s.follow.Reset(0)
	} else {
		s.follow.Stop()
		s.robot.Store(nil)
	}
	var err error
	if wanted := watched || s.config.Recorded && !s.closed; !wanted {
		err = s.unsubscribe()
	} else if len(s.endpoints) == 0 {
		err = s.subscribe()
	}
	if err != nil {
		s.config.Node.Logger().Warn("The robot cannot be shown on its map: " + err.Error())
	}
}

func (s *Scene) subscribe() (err error) {
	node := s.config.Node
	maps, err := ros.Subscribe(node, gridType(), mapTopic, ros.QoS{Depth: 1, TransientLocal: true, Quiet: true}, s.onMap)
	if err != nil {
		return err
	}
	s.endpoints = append(s.endpoints, maps)
	if s.plans, err = ros.SubscribeBatched(node, nav_msgs.PathType(), planTopic, ros.QoS{Depth: 1, Quiet: true}, s.onPlan); err != nil {
		return err
	}
	s.endpoints = append(s.endpoints, s.plans)
	if s.config.TF == nil {
		if s.tf, err = tf.NewListener(node); err == nil {
			s.endpoints = append(s.endpoints, s.tf)
		}
	}
	return err
}

func (s *Scene) unsubscribe() (err error) {
	for _, endpoint := range s.endpoints {
		err = errors.Join(err, endpoint.Close())
	}
	s.endpoints, s.tf, s.plans, s.path = nil, s.config.TF, nil, nil
	return err
}

func (s *Scene) isGlobal(frame string) bool {
	return frame == "" || strings.TrimPrefix(frame, "/") == strings.TrimPrefix(s.config.GlobalFrame, "/")
}

func (s *Scene) onMap(g *grid) {
	if s.isGlobal(g.header.FrameID) {
		s.painter.paint(g)
	}
}

func (s *Scene) onPlan(plan *nav_msgs.Path) {
	if s.isGlobal(plan.Header.FrameID) {
		s.path = trace.PathOf(plan.Poses)
	}
}

func (s *Scene) pose() *trace.Pose {
	if s.tf == nil {
		return nil
	}
	pose, err := s.tf.PoseOf(s.config.BaseFrame, s.config.GlobalFrame)
	if err != nil {
		return nil
	}
	return trace.PoseOf(pose.Pose)
}

// Look implements trace.World.
func (s *Scene) Look() trace.Scene {
	if s.plans != nil {
		s.plans.Drain()
	}
	return trace.Scene{Map: s.painter.latest.Load(), Robot: s.pose(), Path: s.path}
}

// Locate implements trace.World.
func (s *Scene) Locate(pose geometry_msgs.PoseStamped) *trace.Pose {
	if s.isGlobal(pose.Header.FrameID) {
		return trace.PoseOf(pose.Pose)
	}
	if s.tf == nil {
		return nil
	}
	pose.Header.Stamp = builtin_interfaces.Time{}
	located, err := s.tf.TransformPose(pose, s.config.GlobalFrame)
	if err != nil {
		return nil
	}
	return trace.PoseOf(located.Pose)
}

// Close unsubscribes.
func (s *Scene) Close() {
	s.closed = true
	s.adjust()
	s.painter.working.Wait()
}

package nav2

import (
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// fromAnyPublisher is a QoS that matches reliable and best-effort publishers alike.
func fromAnyPublisher(depth int) ros.QoS { return ros.QoS{Depth: depth, BestEffort: true} }

// latest holds the newest message of a quiet topic, or the zero value before the first.
type latest[T any] struct {
	*ros.Subscription
	message T
}

func latestOn[T any](env *rosaction.Env, typ rosidl.Message[T], topic string, qos ros.QoS) (*latest[T], error) {
	return rosaction.Shared(env, topic, func(node *ros.Node) (l *latest[T], err error) {
		l = new(latest[T])
		l.Subscription, err = ros.Subscribe(node, typ, topic, qos, func(message *T) { l.message = *message })
		return l, err
	})
}

// declare returns a parameter of the ROS node that only tree nodes read.
func declare[T string | float64](env *rosaction.Env, name string, fallback T, help string) (T, error) {
	node, err := env.Node()
	if err != nil {
		return fallback, err
	}
	return ros.Declare(node.Parameters(), name, fallback, help)
}

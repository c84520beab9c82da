package declared

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/endpoint"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

const (
	topicPort = "topic_name"
	// defaultWait covers DDS discovery, which can take seconds even on one machine.
	defaultWait = 3 * time.Second
)

// A topic is what the declarations of publishers and conditions have in common.
type topic struct {
	typ rosidl.Message[dynamic.Value]
	qos ros.QoS
	// anyQoS has a condition subscribe reliably too.
	anyQoS bool
	// wait is how long after its creation an endpoint may still be unknown to its peers.
	wait time.Duration
}

func (e *entry) readTopic(qos string) (t topic, ok bool) {
	typ, err := e.types.Message(e.typeName)
	if !e.hasType(err) {
		return t, false
	}
	profiles := map[string]ros.QoS{"best_effort": {BestEffort: true}, "reliable": {}, "latched": {Depth: 1, TransientLocal: true}}
	if node := e.values["qos"]; node != nil {
		qos, ok = e.Text(node, "best_effort, reliable or latched")
		if _, known := profiles[qos]; ok && !known {
			e.Errorf(node, "unknown qos %q%s", qos, yamlnode.Hint(qos, slices.Sorted(maps.Keys(profiles))))
		}
	}
	port := bt.InputPort[string](topicPort, "name of the topic")
	port.Default, port.HasDefault = e.endpoint, true
	e.ports = append(e.ports, port)
	return topic{typ: typ, qos: profiles[qos], wait: e.duration(e.values["wait"], defaultWait)}, true
}

// topicPortOf leads from a node of a tree to the endpoint that its topic_name port names.
// Endpoints belong to the Env, so that they outlive trees and goals.
func topicPortOf[E any](n *bt.Node, env *rosaction.Env, t topic, open func(*ros.Node, string) (*E, error)) (*endpoint.Port[*E], error) {
	name, portErr := bt.InputOf[string](n, topicPort)
	node, err := env.Node()
	if err = cmp.Or(portErr, err); err != nil {
		return nil, err
	}
	port := &endpoint.Port[*E]{Name: name, Open: func(name string) (*E, error) {
		resolved, err := node.ResolveName(name)
		if err != nil {
			return nil, err
		}
		return rosaction.Shared(env, fmt.Sprint(resolved, " ", t.typ.Name, t.qos, t.anyQoS), func(*ros.Node) (*E, error) { return open(node, name) })
	}}
	return port, port.Init()
}

// An opening is when an endpoint was made, and on which node.
type opening struct {
	node *ros.Node
	at   time.Time
}

// left returns how much of wait has yet to pass since.
func (o opening) left(wait time.Duration) time.Duration { return wait - o.node.Loop().Now().Sub(o.at) }

// within reports whether less than wait has passed since.
func (o opening) within(wait time.Duration) bool { return o.left(wait) > 0 }

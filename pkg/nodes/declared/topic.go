package declared

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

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

// A link leads from one node of a tree to the endpoint that its topic_name port
// names. Endpoints belong to the Env, so that they outlive trees and goals.
type link[E any] struct {
	topic
	env  *rosaction.Env
	port bt.In[string]
	open func(node *ros.Node, name string) (*E, error)

	node     *ros.Node
	name     string // as the port gave it
	endpoint *E
}

func (l *link[E]) bind(n *bt.Node) (err error) {
	if l.port, err = bt.InputOf[string](n, topicPort); err != nil {
		return err
	}
	if l.node, err = l.env.Node(); err != nil {
		return err
	}
	// Opening at load gives discovery a head start. A key may get its value later.
	if err = l.refresh(); errors.Is(err, bt.ErrUnset) {
		return nil
	}
	return err
}

func (l *link[E]) refresh() error {
	name, err := l.port.Get()
	if err != nil || name == l.name && l.endpoint != nil {
		return err
	}
	resolved, err := l.node.ResolveName(name)
	if err != nil {
		return err
	}
	key := fmt.Sprint(resolved, " ", l.typ.Name, l.qos)
	l.name = name
	l.endpoint, err = rosaction.Shared(l.env, key, func(node *ros.Node) (*E, error) { return l.open(node, name) })
	return err
}

// discovering reports whether an endpoint opened at that time is still waiting for its peers.
func (l *link[E]) discovering(opened time.Time) bool { return l.node.Loop().Now().Sub(opened) < l.wait }

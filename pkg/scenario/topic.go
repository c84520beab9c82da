package scenario

import (
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/rosidl"
)

const (
	topicPeriod = 100 * time.Millisecond
	silent      = "silent"
)

// An input is a topic that the tree hears. It repeats its message, as a sensor does.
type input struct {
	world     *world
	typ       rosidl.Message[dynamic.Value]
	name      string
	publisher *ros.Publisher[dynamic.Value] // nil until the first message, or a goal would wait for that
	timer     *loop.Timer
	message   dynamic.Value
}

// speaksOn reports whether the scenario gives a topic any message.
func (s *Scenario) speaksOn(topic string) bool {
	return slices.ContainsFunc(s.events, func(e event) bool {
		return slices.ContainsFunc(slices.Concat(e.topics, e.publish), func(p yamlnode.Pair) bool { return p.Name == topic })
	})
}

// feed makes the publisher for a subscription, unless it is there or the scenario has nothing for it.
func (w *world) feed(name, typeName string) (err error) {
	if in, known := w.inputs[name]; known {
		if in != nil && in.timer.Armed() {
			in.publish() // for the new subscription
		}
		return nil
	}
	w.inputs[name] = nil
	var current *yaml.Node
	once := false
	for _, e := range w.events {
		for i, pair := range slices.Concat(e.topics, e.publish) {
			if pair.Name != name {
				continue
			}
			if w.inputs[name] == nil {
				if w.inputs[name], err = w.newInput(name, typeName); err != nil {
					return err
				}
			}
			w.inputs[name].read(pair.Value)
			if e.at <= w.history.now() {
				current, once = pair.Value, i >= len(e.topics)
			}
		}
	}
	if once {
		w.inputs[name].sendOnce(current)
	} else if current != nil {
		w.inputs[name].hold(current)
	}
	return nil
}

func (w *world) newInput(name, typeName string) (in *input, err error) {
	in = &input{world: w, name: name}
	if in.typ, err = w.types.Message(typeName); err != nil {
		return nil, w.missingType(name, err)
	}
	in.timer = w.loop.NewTimer(in.publish)
	return in, nil
}

// read returns the message that a scenario gives, or false for silence.
func (in *input) read(n *yaml.Node) (dynamic.Value, bool) {
	w, message := in.world, in.typ.New()
	if header, err := message.Field("header"); err == nil {
		_ = header.Set(w.robot.header()) // a header of another type keeps its defaults
	}
	if isKind(n, yaml.ScalarNode) && yamlnode.Resolve(n).Value == silent {
		return message, false
	}
	part, err := message.Field("data")
	if err != nil || isKind(n, yaml.MappingNode) {
		part = message
	}
	w.fill(part, n)
	return message, true
}

func (in *input) hold(n *yaml.Node) {
	in.timer.Stop()
	if message, ok := in.read(n); ok {
		in.message = message
		in.publish()
	}
}

// sendOnce leaves the topic silent afterwards.
func (in *input) sendOnce(n *yaml.Node) {
	in.hold(n)
	in.timer.Stop()
}

func (in *input) publish() {
	if in.publisher == nil {
		var err error
		if in.publisher, err = ros.NewPublisher(in.world.node, in.typ, in.name, ros.QoS{Depth: 1, TransientLocal: true}); err != nil {
			in.world.report(err)
			return
		}
	}
	in.world.report(in.publisher.Publish(&in.message))
	in.timer.Reset(topicPeriod)
}

// listen records what the tree publishes on a topic.
func (w *world) listen(name, typeName string) error {
	if w.outputs[name] != nil {
		return nil
	}
	typ, err := w.types.Message(typeName)
	if err != nil {
		return w.missingType(name, err)
	}
	w.outputs[name] = typ.New().Type()
	_, err = ros.Subscribe(w.node, typ, name, ros.QoS{Depth: 1, BestEffort: true}, func(message *dynamic.Value) {
		w.history.call(deed{endpoint: name}, *message)
	})
	return err
}

// callTree sends a request to a service that one of the tree's nodes offers.
func (w *world) callTree(pair yamlnode.Pair) error {
	typeName, offered := w.offered[pair.Name]
	if !offered {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(w.offered)), func(name string) bool { return strings.Contains(name, actionInfix) })
		w.problems.Errorf(pair.Key, "the tree offers no service %q%s", pair.Name, yamlnode.Hint(pair.Name, names))
		return nil
	}
	typ, err := w.types.Service(typeName)
	if err != nil {
		return w.missingType(pair.Name, err)
	}
	return send(w, typ, pair.Name, w.fill(typ.Request.New(), pair.Value), func(*dynamic.Value) {})
}

// send calls a service of the node under test.
func send[Req, Resp any](w *world, typ rosidl.Service[Req, Resp], name string, request Req, onResponse func(*Resp)) error {
	client, err := ros.NewClient(w.node, typ, name, nil)
	if err != nil {
		return err
	}
	_, err = client.Call(&request, func(response *Resp, err error) {
		if w.report(err); err == nil {
			onResponse(response)
		}
		w.report(client.Close())
	})
	return err
}

package declared

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/endpoint"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

func readCondition(e *entry) registration {
	t, ok := e.readTopic("best_effort")
	if !ok {
		return nil
	}
	s := scope{message: t.typ.New().Type()}
	s.arguments = e.readArguments(s.message)
	s.outputs = e.readMappings("outputs", s.message, bt.Output)
	help := "Succeeds once there is a " + t.typ.Name + "."
	var test *expression
	if node := e.values["condition"]; node != nil {
		test = e.readExpression(node, s)
		help = fmt.Sprintf("Succeeds if %s in the latest %s.", yamlnode.Resolve(node).Value, t.typ.Name)
	}
	maxAge := e.duration(e.values["max_age"], 0)
	byPace := e.values["max_age"] == nil && !t.qos.TransientLocal
	manifest := bt.Manifest{ID: e.id, Kind: bt.KindCondition, Help: e.help(help), Ports: e.ports}
	return func(r *bt.Registry, env *rosaction.Env) error {
		return r.RegisterManifest(manifest, func(n *bt.Node) (bt.Behavior, error) {
			ports, portsErr := bindOutputs(n, s.outputs)
			judge, err := test.bind(n)
			topic, topicErr := topicPortOf(n, env, t, t.subscribe)
			c := &condition{node: n, topic: topic, wait: t.wait, ports: ports, judge: judge, maxAge: maxAge, byPace: byPace}
			return bt.Sync(c), errors.Join(portsErr, err, topicErr)
		})
	}
}

// readArguments adds an input for each argument, of the type of its default,
// and returns a sample of each.
func (e *entry) readArguments(message *dynamic.Type) map[string]script.Value {
	arguments := map[string]script.Value{}
	for _, pair := range e.Pairs(e.values["arguments"], "lines of name: default") {
		text, _ := e.Text(pair.Value, "a number, a bool or text")
		var value any = text
		switch yamlnode.Resolve(pair.Value).ShortTag() {
		case "!!int", "!!float":
			var number float64
			_ = pair.Value.Decode(&number) // YAML has tagged it as one
			value = number
		case "!!bool":
			value = e.flag(pair.Value, false)
		}
		if _, err := message.Path(pair.Name); err == nil {
			e.Errorf(pair.Key, "%s is also a field of %s: give the argument another name", pair.Name, message)
		}
		port := bt.PortOfType(pair.Name, "argument of the condition", bt.Input, reflect.TypeOf(value))
		port.Default, port.HasDefault = fmt.Sprint(value), true
		e.addPort(pair.Key, port)
		scalar, _ := scalarOfGo(reflect.ValueOf(value))
		arguments[pair.Name] = sampleOf(scalar)
	}
	return arguments
}

// An inbox keeps the latest message of a topic.
type inbox struct {
	*ros.Subscription
	opened  opening
	latest  *dynamic.Value
	pace    pace  // in ROS time
	silence error // the reason to fail with before the first message, made once
}

func (t topic) subscribe(node *ros.Node, name string) (_ *inbox, err error) {
	box := &inbox{opened: opening{node, node.Loop().Now()}}
	box.Subscription, err = ros.Subscribe(node, t.typ, name, t.qos, func(message *dynamic.Value) {
		box.latest = message
		box.pace.note(node.Clock().Now())
	})
	if err != nil {
		return nil, err
	}
	box.silence = fmt.Errorf("no %s has arrived on %s", t.typ.Name, box.Name())
	return box, nil
}

// A condition judges the latest message of a topic. It is RUNNING only while a
// new subscription waits for its first message, since neither answer would be true.
type condition struct {
	node   *bt.Node
	topic  *endpoint.Port[*inbox]
	wait   time.Duration
	ports  outputs
	judge  *judge
	maxAge time.Duration // 0: any
	byPace bool          // the topic's pace stands in for maxAge
}

func (c *condition) Tick() (bt.Status, error) {
	box, err := c.topic.Get()
	switch {
	case err != nil:
		return c.node.Fail(err), nil
	case box.latest == nil && box.opened.within(c.wait):
		return bt.Running, nil
	case box.latest == nil:
		return c.node.Fail(box.silence), nil
	}
	if err := c.checkAge(box); err != nil {
		return c.node.Fail(err), nil
	}
	if err := c.ports.write(*box.latest); err != nil {
		return c.node.Fail(err), nil
	}
	return c.judge.verdict(*box.latest), nil
}

func (c *condition) checkAge(box *inbox) error {
	limit, advice := c.maxAge, ""
	if c.byPace {
		limit, advice = box.pace.maxAge(), ": it was periodic and has stopped (max_age sets another limit)"
	}
	// After a simulation restarts, a message from the old run lies in the future.
	if limit == 0 || box.opened.node.Clock().Now().Sub(box.pace.last).Abs() <= limit {
		return nil
	}
	return fmt.Errorf("the latest message on %s is older than %v%s", box.Name(), limit.Round(time.Millisecond), advice)
}

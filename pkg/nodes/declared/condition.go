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
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// defaultMaxAge is how long the last word of a sensor that has died is trusted.
const defaultMaxAge = 5 * time.Second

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
	fields := fieldsRead(s.outputs, test)
	t.anyQoS = e.values["qos"] == nil
	maxAge, advice := e.duration(e.values["max_age"], 0), ""
	if e.values["max_age"] == nil && !t.qos.TransientLocal {
		maxAge, advice = defaultMaxAge, ": if the topic speaks only on a change, declare it with max_age: 0, or qos: latched if its publisher is"
	}
	manifest := bt.Manifest{ID: e.id, Kind: bt.KindCondition, Help: e.help(help), Ports: e.ports}
	return func(r *bt.Registry, env *rosaction.Env) error {
		return r.RegisterManifest(manifest, func(n *bt.Node) (bt.Behavior, error) {
			ports, portsErr := bindOutputs(n, s.outputs)
			judge, err := test.bind(n)
			topic, topicErr := topicPortOf(n, env, t, t.subscribe)
			c := &condition{node: n, env: env, topic: topic, wait: t.wait, ports: ports, judge: judge, fields: fields, maxAge: maxAge, advice: advice}
			return bt.Sync(c), errors.Join(portsErr, err, topicErr)
		}, e.options()...)
	}
}

// fieldsRead returns the parts of a message that a condition looks at. test may be nil.
func fieldsRead(outputs []mapping, test *expression) (paths []dynamic.Path) {
	for _, m := range outputs {
		paths = append(paths, m.path)
	}
	if test == nil {
		return paths
	}
	for _, v := range test.variables {
		if v.field != nil {
			paths = append(paths, v.field.path)
		}
	}
	return paths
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
			e.Errorf(pair.Key, "%s is also a field of %s: give the argument another name, which rename_ports can change for trees", pair.Name, message)
		}
		port := bt.PortOfType(pair.Name, "argument of the condition", bt.Input, reflect.TypeOf(value))
		port.Default, port.HasDefault = fmt.Sprint(value), true
		e.addPort(pair.Key, port)
		scalar, _ := scalarOfGo(reflect.ValueOf(value))
		arguments[pair.Name] = sampleOf(scalar)
	}
	return arguments
}

// A condition judges the latest message of a topic. It is RUNNING only while a
// new subscription waits for its first message, since neither answer would be true.
type condition struct {
	node   *bt.Node
	env    *rosaction.Env
	topic  *endpoint.Port[*inbox]
	wait   time.Duration
	ports  outputs
	judge  *judge
	fields []dynamic.Path // that those two read
	maxAge time.Duration  // 0: any
	advice string         // ends the reason for a stale message

	polling bt.Polling
	held    *inbox // on which the condition held at the last tick, or nil
	seen    int    // how many messages that had by then
}

func (c *condition) Init() error {
	if box, err := c.topic.Get(); err == nil { // else the topic's name is yet to come
		c.env.Guard(c.node, box.Subscription, c.wait)
	}
	return nil
}

func (c *condition) Witnessed() string { return c.judge.witnessed() }

func (c *condition) Close() { c.env.Unguard(c.node) }

// OnPause has the next tick judge only the latest message: a stop that came and went meanwhile stopped nothing.
func (c *condition) OnPause() { c.held = nil }

func (c *condition) Tick() (bt.Status, error) {
	box, err := c.topic.Get()
	wasHolding := c.polling.Continues(c.node) && c.held == box
	c.held, c.judge.message = nil, dynamic.Value{}
	switch {
	case err != nil:
		return c.node.Fail(err), nil
	case box.count == 0 && box.opened.within(c.wait):
		return bt.Running, nil
	case box.count == 0:
		return c.node.Fail(box.silence), nil
	}
	latest := box.count - 1
	if c.maxAge != 0 && box.age(box.at(latest)) > c.maxAge {
		return c.node.Fail(fmt.Errorf("the latest message on %s is older than %v%s", box.Name(), c.maxAge, c.advice)), nil
	}
	// A guard that has been holding must not miss a stop because another message came before its next tick.
	first := latest
	if wasHolding {
		first = min(max(c.seen, box.oldest()), latest)
	}
	for i := first; i <= latest; i++ {
		message := box.at(i).message
		if err := c.ports.write(message); err != nil {
			return c.node.Fail(err), nil
		}
		if c.judge.verdict(message) != bt.Success {
			return bt.Failure, nil
		}
	}
	if !wasHolding {
		box.keep(c.fields)
	}
	c.held, c.seen = box, box.count
	return bt.Success, nil
}

// SteadyFor lasts until the wait for a first message is over, or the latest is stale.
func (c *condition) SteadyFor() time.Duration {
	box, err := c.topic.Get()
	switch {
	case err != nil:
		return 0
	case box.count == 0 && box.opened.within(c.wait):
		return box.opened.left(c.wait)
	case box.count == 0 || c.maxAge == 0 || box.age(box.at(box.count-1)) > c.maxAge:
		return bt.Indefinitely
	}
	return c.maxAge - box.age(box.at(box.count-1))
}

package scenario

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/hosted"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// What a mocked node can do, besides success and failure.
const (
	running = "running"
	child   = "child"
)

func (r *reader) mock(pair yamlnode.Pair) script {
	s := script{Pair: pair}
	for _, n := range r.oneOrMore(pair.Value) {
		s.answers = append(s.answers, r.mockAnswer(n))
	}
	return s
}

func (r *reader) mockAnswer(n *yaml.Node) answer {
	values := keys{"result": n}
	if !isKind(n, yaml.ScalarNode) {
		values = r.Known(r.wordOrPairs(n, "a result such as success or failure"), "result", "outputs", "after", "times")
	}
	a := answer{source: n, verb: success, times: 1, fields: values["outputs"]}
	if result := values["result"]; result != nil {
		a.verb, _ = r.choice(result, "result", success, failure, running, child)
	}
	r.timing(&a, values)
	return a
}

// registerMocks is the node set that puts mocks in the place of the nodes that the scenario names.
func (t *trial) registerMocks(registry *bt.Registry, env *rosaction.Env) error {
	t.env = env
	for _, e := range t.events {
		for _, script := range e.mocks {
			if t.mocks[script.Name] == nil {
				t.mocks[script.Name] = &playback{answers: []answer{{verb: success}}, exceptions: t.exceptionsOf(script.Name)}
			}
			registry.Substitute(script.Name, func(n *bt.Node) (bt.Behavior, error) { return t.newMock(script.Name, n) })
		}
	}
	registry.Model(t.models, t.newStandIn)
	t.setMocks(t.events[0].mocks)
	return nil
}

func (t *trial) setMocks(scripts []script) {
	for _, script := range scripts {
		t.mocks[script.Name].play(script)
	}
}

// A mock stands in for a node. Each time that the node starts, it takes the next answer of its script.
type mock struct {
	*trial
	node    *bt.Node
	name    string
	outputs map[string]bt.Out[any]
	timer   *loop.Timer // armed until the answer is due
	answer  answer
	call    *entry // nil while idle

	modelled bool // under "models"
}

func (t *trial) newMock(name string, n *bt.Node) (bt.Behavior, error) {
	m := &mock{trial: t, node: n, name: name, outputs: map[string]bt.Out[any]{}, timer: t.loop.NewTimer(n.Wake), modelled: t.hasModelOf(n.ID())}
	for _, port := range n.Plan().Manifest.Ports {
		if port.Direction == bt.Input {
			continue
		}
		var err error
		if m.outputs[port.Name], err = bt.OutputOf[any](n, port.Name); err != nil {
			return bt.Behavior{}, err
		}
	}
	m.checkScripts()
	switch n.Kind() {
	case bt.KindAction:
		return bt.Async(m), nil
	case bt.KindCondition:
		return bt.Sync(m), nil
	default:
		return bt.Composite(m), nil
	}
}

func (m *mock) checkScripts() {
	for _, e := range m.exceptionsOf(m.name) {
		m.check(e.answer)
	}
	for _, e := range m.events {
		for _, script := range e.mocks {
			if script.Name == m.name {
				for _, a := range script.answers {
					m.check(a)
				}
			}
		}
	}
}

func (m *mock) check(a answer) {
	switch {
	case a.verb == child && len(m.node.Children()) != 1:
		m.problems.Errorf(a.source, "%s has no only child to run", m.name)
	case m.node.Kind() == bt.KindCondition && (a.verb == running || a.after != nil):
		m.problems.Errorf(a.source, "%s is a condition, which answers at once", m.name)
	}
	for _, pair := range m.problems.Pairs(a.fields, "output ports, each with a value") {
		if _, known := m.outputs[pair.Name]; known {
			m.valueOf(pair)
			continue
		}
		names := slices.Sorted(maps.Keys(m.outputs))
		m.problems.Errorf(pair.Key, "%s has no output %q%s", m.name, pair.Name, yamlnode.Hint(pair.Name, names))
	}
}

// valueOf reads the fields of a message, or else what a blackboard entry may be.
func (m *mock) valueOf(output yamlnode.Pair) any {
	if isKind(output.Value, yaml.MappingNode) {
		port := m.node.Plan().Manifest.Port(output.Name)
		if message, ok := m.asMessage(reflect.Zero(hosted.ValueType(*port)).Interface()); ok {
			return m.fill(message, output.Value).Interface()
		}
	}
	return m.entryValue(output.Value)
}

func (m *mock) Tick() (bt.Status, error) {
	if m.call == nil {
		return m.OnStart()
	}
	return m.OnRunning()
}

func (m *mock) OnStart() (bt.Status, error) {
	m.node.ReadInputs()
	m.answer = m.mocks[m.name].next()
	m.call = m.history.call(deed{endpoint: m.name}, Message{})
	if after := m.answer.after; after != nil && *after > 0 {
		m.timer.Reset(*after)
	}
	return m.OnRunning()
}

func (m *mock) OnRunning() (status bt.Status, err error) {
	switch {
	case m.timer.Armed(), m.answer.verb == running:
		return bt.Running, nil
	case m.answer.verb == child:
		m.node.SetStatus(bt.Running)
		if status, err = m.node.Children()[0].Tick(); err != nil || status == bt.Running {
			return status, err
		}
	case m.answer.verb == failure:
		status = bt.Failure
	default:
		status = bt.Success
	}
	if m.modelled && (status == bt.Success || m.node.Kind() == bt.KindCondition) {
		m.makeUpOutputs(m.node)
	}
	for _, pair := range (&reader{}).Pairs(m.answer.fields, "") {
		m.outputs[pair.Name].Set(m.valueOf(pair))
	}
	m.end(status.String())
	return status, nil
}

func (m *mock) OnHalted() { m.Halt() }

func (m *mock) Halt() {
	if m.call != nil {
		m.timer.Stop()
		m.end("halted")
	}
}

func (m *mock) end(outcome string) {
	m.history.end(m.call, outcome)
	m.call = nil
}

func (m *mock) SteadyFor() time.Duration {
	if m.call == nil {
		return 0 // each start counts
	}
	return bt.Indefinitely
}

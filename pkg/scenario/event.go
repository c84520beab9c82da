package scenario

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func (t *trial) play(e event) {
	if t.over() {
		return
	}
	t.played++
	if t.monitor != nil {
		t.monitor.Stir()
	}
	if e.robot != nil {
		t.history.note("the robot is put at %v", *e.robot)
		t.robot.place(*e.robot)
	}
	for _, script := range e.servers {
		if s := t.servers[script.Name]; s != nil {
			s.play(script)
		}
	}
	t.setMocks(e.mocks)
	for _, f := range e.conditions {
		t.history.note("%s is %s", f.Name, map[bt.Status]string{bt.Success: "true", bt.Failure: "false", bt.Idle: "itself again"}[f.result])
	}
	t.force(e.conditions)
	for _, pair := range e.topics {
		if in := t.inputs[pair.Name]; in != nil {
			t.history.note("%s is %s", pair.Name, flow(pair.Value))
			in.hold(pair.Value)
		}
	}
	for _, pair := range e.publish {
		if in := t.inputs[pair.Name]; in != nil {
			t.history.note("%s says %s once", pair.Name, flow(pair.Value))
			in.sendOnce(pair.Value)
		}
	}
	for _, pair := range e.calls {
		t.history.note("%s is called", pair.Name)
		t.report(t.callTree(pair))
	}
	t.write(e.blackboard)
	if e.cancel {
		t.history.note("the goal is canceled")
		t.report(t.subject.cancel())
	}
	if e.goal != nil {
		t.history.note("a new goal: %v", e.goal)
		t.ending = nil
		t.report(t.subject.begin(e.goal))
	}
}

// write puts values on the blackboard, or keeps them until there is one.
func (t *trial) write(pairs []yamlnode.Pair) {
	if t.tree == nil { // the first goal has yet to reach it
		t.unwritten = slices.Concat(t.unwritten, pairs)
		return
	}
	for _, pair := range pairs {
		if err := t.set(pair.Name, pair.Value); err != nil {
			t.problems.Errorf(pair.Value, "%v", err)
		}
	}
}

func (t *trial) set(key string, n *yaml.Node) error {
	switch value := t.entryValue(n).(type) {
	case string:
		return t.tree.SetText(key, value)
	case nil:
		return nil
	default:
		return bt.Set(t.tree.Blackboard(), key, value)
	}
}

// entryValue reads a pose, a list of poses, or text as a port would have it. It returns nil after a problem.
func (t *trial) entryValue(n *yaml.Node) any {
	r := t.problems
	if !isKind(n, yaml.SequenceNode) {
		if text, ok := r.Text(n, "a value as in a port, or a pose"); ok {
			return text
		}
		return nil
	}
	if items := yamlnode.Resolve(n).Content; len(items) > 0 && isKind(items[0], yaml.SequenceNode) {
		return t.robot.goals(r.poses(n))
	}
	return r.pose(n).stamped(t.robot.header())
}

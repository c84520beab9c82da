package scenario

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// checkNames objects to each name in the scenario that means nothing to the tree.
// It waits for the end of the run, since a tree may take a server's name from its blackboard.
func (t *trial) checkNames() {
	keys := t.keyNames()
	for _, e := range t.events {
		for _, script := range e.servers {
			t.checkName(script.Key, script.Name, "uses no server", slices.Collect(maps.Keys(t.servers)))
		}
		for _, script := range e.mocks {
			t.checkNode(script.Key, script.Name)
		}
		for _, f := range e.conditions {
			t.checkCondition(f.Key, f.Name)
		}
		for _, pair := range slices.Concat(e.topics, e.publish) {
			t.checkName(pair.Key, pair.Name, "hears no topic", slices.Collect(maps.Keys(t.inputs)))
		}
		t.checkKeys(e.blackboard, keys)
	}
	for _, e := range t.except {
		t.checkName(e.Key, e.Name, "uses no server or mock", slices.AppendSeq(slices.Collect(maps.Keys(t.servers)), maps.Keys(t.mocks)))
	}
	for _, u := range t.rules {
		t.checkKeys(u.while, keys)
		for _, o := range u.occasions() {
			if t.checkKeys(o.keys, keys); o.keys == nil {
				t.checkCall(o.call)
			}
		}
	}
	if n := t.expect.dependsOn; n != nil {
		t.checkCondition(n, flow(n))
	}
	for _, call := range t.expect.calls {
		t.checkCall(call)
	}
	for _, count := range t.expect.counts {
		t.checkDeed(count.key, count.deed)
	}
	t.checkKeys(t.expect.blackboard, keys)
	if n := t.expect.failedNode; n != nil {
		t.checkNode(n, flow(n))
	}
	for _, p := range t.parameters {
		t.checkName(p.key, p.Name, "runs with no parameter", t.tested.Parameters().Declared())
	}
}

func (t *trial) checkName(n *yaml.Node, name, lack string, known []string) {
	if !slices.Contains(known, name) {
		choices := slices.Compact(slices.Sorted(slices.Values(known)))
		t.problems.Errorf(n, "the tree %s %q%s", lack, name, yamlnode.Hint(name, choices))
	}
}

func (t *trial) checkCall(call expectedCall) {
	t.checkDeed(call.key, call.deed)
	t.patternOf(call)
	if t.mocks[call.endpoint] != nil && !yamlnode.IsNull(call.fields) {
		t.problems.Errorf(call.fields, "a mock sends no message to match")
	}
}

func (t *trial) checkCondition(n *yaml.Node, name string) {
	var names []string
	for _, node := range t.treeNodes() {
		if node.Kind() != bt.KindCondition {
			continue
		}
		if isCalled(node, name) {
			return
		}
		names = append(names, node.ID(), node.Name())
	}
	if t.tree != nil {
		t.checkName(n, name, "has no condition", names)
	}
}

func (t *trial) checkNode(n *yaml.Node, name string) {
	var names []string
	for _, node := range t.treeNodes() {
		names = append(names, node.ID(), node.Name())
	}
	if names != nil {
		t.checkName(n, name, "has no node", names)
	}
}

func (t *trial) checkDeed(n *yaml.Node, d deed) {
	if d.verb == "" {
		t.checkName(n, d.endpoint, "sends nothing to", slices.AppendSeq(slices.Collect(maps.Keys(t.outputs)), maps.Keys(t.mocks)))
		return
	}
	actions := slices.DeleteFunc(slices.Collect(maps.Keys(t.servers)), func(name string) bool { return t.servers[name].action == nil })
	t.checkName(n, d.endpoint, "uses no action", actions)
}

func (t *trial) checkKeys(pairs []yamlnode.Pair, known []string) {
	if t.tree == nil {
		return
	}
	for _, pair := range pairs {
		t.checkName(pair.Key, pair.Name, "has no key", known)
	}
}

// keyNames returns what may be a key of the main blackboard: those that the
// tree's nodes use, and what others than the scenario wrote.
func (t *trial) keyNames() (names []string) {
	if t.tree == nil {
		return nil
	}
	names = t.tree.Blackboard().Keys()
	for _, e := range t.events {
		for _, pair := range e.blackboard {
			names = slices.DeleteFunc(names, func(name string) bool { return name == pair.Name })
		}
	}
	names = append(names, t.keys...)
	for _, n := range t.tree.Nodes() {
		for _, access := range n.Plan().Accesses() {
			if access.Key.Scope == nil { // a subtree's own keys are out of a scenario's reach
				names = append(names, access.Key.Name)
			}
		}
	}
	return names
}

package scenario

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
)

// checkNames objects to each name in the scenario that means nothing to the tree.
// It waits for the end of the run, since a tree may take a server's name from its blackboard.
func (t *trial) checkNames() {
	keys := t.keyNames()
	for _, e := range t.events {
		for _, script := range e.servers {
			t.checkName(script.Key, script.Name, "uses no server", slices.Collect(maps.Keys(t.servers)))
		}
		for _, pair := range e.topics {
			t.checkName(pair.Key, pair.Name, "hears no topic", slices.Collect(maps.Keys(t.inputs)))
		}
		t.checkKeys(e.blackboard, keys)
	}
	for i, call := range t.expect.calls {
		t.checkDeed(call.key, call.deed)
		t.order.patternOf(i)
	}
	for _, count := range t.expect.counts {
		t.checkDeed(count.key, count.deed)
	}
	t.checkKeys(t.expect.blackboard, keys)
	if n := t.expect.failedNode; n != nil && t.tree != nil {
		var names []string
		for _, node := range t.tree.Nodes() {
			names = append(names, node.ID(), node.Name())
		}
		t.checkName(n, flow(n), "has no node", names)
	}
	for _, p := range t.parameters {
		t.checkName(p.key, p.Name, "runs with no parameter", t.tested.Parameters().Declared())
	}
}

func (t *trial) checkName(n *yaml.Node, name, lack string, known []string) {
	if !slices.Contains(known, name) {
		slices.Sort(known)
		t.problems.Errorf(n, "the tree %s %q%s", lack, name, yamlnode.Hint(name, slices.Compact(known)))
	}
}

func (t *trial) checkDeed(n *yaml.Node, d deed) {
	if d.verb == "" {
		t.checkName(n, d.endpoint, "sends nothing to", slices.Collect(maps.Keys(t.outputs)))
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

// keyNames returns what may be a key of the main blackboard: those that ports and scripts lead to,
// the words in the attributes of its own nodes, and what others than the scenario wrote.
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
		if n.Blackboard() != t.tree.Blackboard() { // a subtree's own keys are out of a scenario's reach
			continue
		}
		for _, attr := range n.Plan().Element.Attrs {
			if attr.Name != "name" && attr.Name != "ID" {
				names = append(names, strings.FieldsFunc(attr.Value, endsWord)...)
			}
		}
	}
	return names
}

func endsWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

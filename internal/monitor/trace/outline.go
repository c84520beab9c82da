package trace

import (
	"maps"
	"slices"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// Outline describes a tree.
func Outline(tree *bt.Tree) Tree {
	outline := Tree{ID: tree.ID(), Nodes: make([]Node, len(tree.Nodes()))}
	for i, n := range tree.Nodes() {
		node := Node{
			UID: n.UID(), Kind: n.Kind().String(), Type: n.ID(), Name: n.Name(),
			File: n.Pos().File, Line: n.Pos().Line, Ports: portsOf(n.Plan()),
		}
		node.Variables = variablesOf(n.Plan(), node.Ports)
		if n.Parent() != nil {
			node.Parent = n.Parent().UID()
		}
		outline.Nodes[i] = node
	}
	return outline
}

func entryOf(key bt.KeyID) Entry {
	if key.Scope == nil {
		return Entry{Key: key.Name}
	}
	return Entry{Scope: key.Scope.UID, Key: key.Name}
}

func portsOf(n *bt.PlanNode) []Port {
	var ports []Port
	for _, p := range n.Ports() {
		ports = append(ports, Port{Name: p.Name, Direction: p.Direction.String(), Text: shorten(p.Text), Entry: entryOf(p.Key)})
	}
	declared, arguments := len(ports), n.Arguments()
	for _, attr := range n.Element.Attrs {
		isPort := slices.ContainsFunc(ports[:declared], func(p Port) bool { return p.Name == attr.Name })
		if !isPort && attr.Name != "name" && attr.Name != "ID" && attr.Value != "" {
			ports = append(ports, Port{Name: attr.Name, Text: shorten(attr.Value), Entry: entryOf(arguments[attr.Name])})
			delete(arguments, attr.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) { // the defaults of the subtree's model
		ports = append(ports, Port{Name: name, Entry: entryOf(arguments[name])})
	}
	return ports
}

func variablesOf(n *bt.PlanNode, ports []Port) (variables []Port) {
	for _, access := range n.Accesses() {
		entry := entryOf(access.Key)
		if same := func(p Port) bool { return p.Entry == entry }; !slices.ContainsFunc(ports, same) && !slices.ContainsFunc(variables, same) {
			variables = append(variables, Port{Name: access.Name, Entry: entry})
		}
	}
	return variables
}

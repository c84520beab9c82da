package trace

import (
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
		if n.Parent() != nil {
			node.Parent = n.Parent().UID()
		}
		outline.Nodes[i] = node
	}
	return outline
}

func portsOf(n *bt.PlanNode) []Port {
	var ports []Port
	for _, p := range n.Ports() {
		port := Port{Name: p.Name, Direction: p.Direction.String(), Text: shorten(p.Text)}
		if p.IsKey {
			port.Entry.Key = p.Key.Name
			if p.Key.Scope != nil {
				port.Entry.Scope = p.Key.Scope.UID
			}
		}
		ports = append(ports, port)
	}
	declared := len(ports)
	for _, attr := range n.Element.Attrs {
		isPort := slices.ContainsFunc(ports[:declared], func(p Port) bool { return p.Name == attr.Name })
		if !isPort && attr.Name != "name" && attr.Name != "ID" && attr.Value != "" {
			ports = append(ports, Port{Name: attr.Name, Text: shorten(attr.Value)})
		}
	}
	return ports
}

package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A Node is an element of a tree file, and whether a scenario ticked it.
type Node struct {
	Pos     diag.Pos
	Label   string
	Reached bool
}

func coverageOf(tree *bt.Tree, reached []bool) (nodes []Node) {
	if tree == nil {
		return nil
	}
	for _, n := range tree.Nodes() {
		nodes = append(nodes, Node{n.Pos(), runcheck.Label(n.Plan()), reached[n.UID()]})
	}
	return nodes
}

// Coverage returns the nodes of every tree that ran, in the order of their files.
// A subtree that is called from several places counts once.
func Coverage(results []*Result) []Node {
	merged := map[diag.Pos]Node{}
	for _, result := range results {
		for _, n := range result.nodes {
			n.Reached = n.Reached || merged[n.Pos].Reached
			merged[n.Pos] = n
		}
	}
	return slices.SortedFunc(maps.Values(merged), func(a, b Node) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Pos.Column, b.Pos.Column))
	})
}

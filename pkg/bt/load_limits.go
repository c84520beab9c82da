package bt

// Limits on a tree, far above real use. Package btxml limits files, and internal/script limits scripts.
const (
	MaxDepth         = 256       // of nodes within one BehaviorTree element of format 4, as in BehaviorTree.CPP
	MaxExpandedDepth = 1024      // of nodes, counting through subtrees
	MaxNodes         = 200_000   // with every call of a subtree expanded
	MaxConnections   = 2_000_000 // ports, script variables and remapped keys, likewise
	MaxModelPorts    = 256       // of one entry in a TreeNodesModel
)

// bytesPerConnection makes very long attributes count against MaxConnections too.
const bytesPerConnection = 256

// treeSize measures a node and all below it, without expanding anything.
// Its sums stop just past their limits, since nested calls can multiply beyond any integer.
type treeSize struct {
	nodes, depth int32
	keys         int32 // that the elements mention
	connections  int32 // the keys, once more for each blackboard that passes them on
}

// measure sets the size of a node on its own.
func (c *checker) measure(s *nodeSpec) {
	keys := len(s.ports)
	for _, script := range s.scripts {
		keys += len(script.program.Variables())
	}
	for _, attr := range s.element.Attrs {
		keys += (len(attr.Name) + len(attr.Value)) / bytesPerConnection
	}
	if s.call != nil {
		keys += len(s.element.Attrs) + len(c.models[s.call.id])
	}
	own := int32(min(keys, MaxConnections+1))
	s.size = treeSize{nodes: 1, depth: 1, keys: own, connections: own}
	c.connections += own
}

func (s *treeSize) include(child treeSize) {
	s.nodes = min(s.nodes+child.nodes, MaxNodes+1)
	s.keys = min(s.keys+child.keys, MaxConnections+1)
	s.connections = min(s.connections+child.connections, MaxConnections+1)
	s.depth = max(s.depth, child.depth+1)
}

func (s *treeSize) includeCallee(root treeSize, autoremap bool) {
	if autoremap {
		root.connections += root.keys
	}
	s.include(root)
}

// withinLimits reports whether there is a main tree that can be expanded.
func (c *checker) withinLimits(main *treeSpec) bool {
	if main == nil || main.root == nil {
		return false
	}
	switch pos, size := main.element.Pos, main.root.size; {
	case size.depth > MaxExpandedDepth:
		c.report.errorf(pos, "with its subtrees expanded, the tree is more than %d nodes deep", MaxExpandedDepth)
	case size.nodes > MaxNodes:
		c.report.errorf(pos, "with its subtrees expanded, the tree has more than %d nodes", MaxNodes)
	case max(size.connections, c.connections) > MaxConnections:
		c.report.errorf(pos, "with its subtrees expanded, the tree has more than %d ports and variables", MaxConnections)
	default:
		return true
	}
	return false
}

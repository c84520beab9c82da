// Package bt runs behaviour trees written for BehaviorTree.CPP 3 and 4.
//
// A [Registry] knows the types of node. It checks a document and builds a [Tree], which its owner ticks until the
// status is no longer [Running]. Nodes are structs whose [In] and [Out] fields are their ports, and they exchange
// values through a [Blackboard].
//
// Names, literals and scripts are resolved at load, so a tick does no lookup, parsing or allocation, except for keys
// and texts known only at run time. Time comes from an injected [Clock].
//
// Nothing here has a lock: a tree and its blackboard belong to one goroutine. [Node.Wake] and the body of a [Threaded]
// action are the exceptions. A registry that is no longer being added to may be shared.
package bt

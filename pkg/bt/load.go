package bt

import "github.com/bt-navigator/bt_navigator/pkg/bt/btxml"

// Options say how to load a tree. The zero value is fine.
type Options struct {
	// Blackboard is the root blackboard, or nil for a new one. The types of its keys must agree with the tree's.
	Blackboard *Blackboard
	// Clock is the system's if nil.
	Clock Clock
	// DefaultFormat is that of a document without BTCPP_format. It is [Format4] if zero.
	// If set, it also applies to a document with the other label that is plainly written for it.
	DefaultFormat Format
	// Format, if not zero, overrides BTCPP_format.
	Format Format
	// Main, if not empty, overrides main_tree_to_execute.
	Main string
	// Wake is called, from any goroutine, when a node wants the next tick soon. It must not tick or block.
	Wake func()
	// TimeNodes, if set, makes [Tree.Slowest] work, and is read around the tick of each node that is not built in.
	// It is apart from Clock, which in a simulation may stand still for a whole tick.
	TimeNodes Clock
	// XML is how [Registry.LoadFile] and [Registry.LoadText] find files.
	XML btxml.Options
}

// Check finds every problem that it can without running a constructor or touching the blackboard.
// Errors are what [Registry.Build] would refuse; warnings are what loads, but would go wrong when ticked.
// Unlike Build, it takes the nodes of the document's TreeNodesModel as known.
//
// The plan is never nil. After errors it has as much of the tree as could be made out.
func (r *Registry) Check(doc *btxml.Document, o Options) (*Plan, Diagnostics) {
	blackboard := NewBlackboard()
	if o.Blackboard != nil {
		blackboard = o.Blackboard.clone()
	}
	c := newChecker(r, doc, o, false)
	plan := c.plan(blackboard)
	return plan, c.report.list.Sorted()
}

// Build makes the main tree of a document. The error is [Diagnostics], with the errors of [Registry.Check] or
// else those of the constructors. A failed Build leaves the blackboard as it was.
func (r *Registry) Build(doc *btxml.Document, o Options) (*Tree, error) {
	if o.Blackboard == nil {
		o.Blackboard = NewBlackboard()
	}
	before := o.Blackboard.snapshot()
	c := newChecker(r, doc, o, true)
	if plan := c.plan(o.Blackboard); !c.report.failed {
		if tree := c.build(plan); tree != nil {
			return tree, nil
		}
	}
	before.restore()
	return nil, c.report.list.Sorted()
}

// LoadFile reads a file and builds its main tree.
func (r *Registry) LoadFile(path string, o Options) (*Tree, error) {
	doc, err := btxml.ReadFile(path, o.XML)
	if err != nil {
		return nil, err
	}
	return r.Build(doc, o)
}

// LoadText builds the main tree of a document in memory. Messages call it "tree.xml".
func (r *Registry) LoadText(xml string, o Options) (*Tree, error) {
	doc, err := btxml.Parse("tree.xml", []byte(xml), o.XML)
	if err != nil {
		return nil, err
	}
	return r.Build(doc, o)
}

package bt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/internal/slab"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// checker loads one document, in three steps. It reads each element once into a nodeSpec, expands the main tree into
// a Plan whose keys are resolved, and builds a Tree from that.
type checker struct {
	registry *Registry
	doc      *btxml.Document
	options  Options
	dialect  *dialect
	building bool
	report   *report

	nodes       map[string]*nodeType
	declared    map[string]*nodeType // by the TreeNodesModel
	models      map[string][]btxml.PortModel
	trees       map[string]*treeSpec
	calls       []string // the trees that are being read, outermost first
	connections int32    // in the elements read so far
	// severity is that of a problem that BehaviorTree.CPP finds only in a tree that it instantiates.
	severity diag.Severity

	// What many elements repeat is worked out once.
	programs  map[string]*script.Program
	literals  map[literalKey]literal
	portTypes map[*PortInfo]*valueType

	specStore slab.Slab[nodeSpec]
	portStore slab.Slab[portSpec]

	expansion
}

// treeSpec is a BehaviorTree element.
type treeSpec struct {
	id      string
	element *btxml.Element
	reading bool
	read    bool
	root    *nodeSpec
}

func newChecker(r *Registry, doc *btxml.Document, o Options, building bool) *checker {
	d := r.formatOf(doc, o).dialect()
	return &checker{
		registry: r, doc: doc, options: o, dialect: d, building: building, report: newReport(building),
		nodes: r.nodes[d.format], declared: map[string]*nodeType{}, models: map[string][]btxml.PortModel{},
		trees: map[string]*treeSpec{}, severity: diag.SeverityError,
		programs: map[string]*script.Program{}, literals: map[literalKey]literal{}, portTypes: map[*PortInfo]*valueType{},
	}
}

// problemf reports what stops the load if the main tree reaches it, and is a warning in any other tree.
func (c *checker) problemf(pos diag.Pos, format string, args ...any) {
	c.report.add(c.severity, pos, format, args...)
}

func (c *checker) plan(blackboard *Blackboard) *Plan {
	plan := &Plan{Document: c.doc, Format: c.dialect.format}
	c.checkRoots()
	c.readModels()
	trees := c.indexTrees()
	main := c.mainTree()
	if main != nil {
		plan.Main = main.id
		c.readTree(main, 0)
		c.severity = diag.SeverityWarning
	}
	for _, tree := range trees {
		c.readTree(tree, 0)
	}
	if c.withinLimits(main) {
		c.expandMain(plan, main.root, blackboard)
	}
	return plan
}

// indexTrees returns every tree, and files by ID those that can be called.
func (c *checker) indexTrees() []*treeSpec {
	trees := make([]*treeSpec, len(c.doc.Trees))
	anonymous := 0
	for i, element := range c.doc.Trees {
		id, hasID := element.Attr("ID")
		if !hasID {
			id.Value = fmt.Sprintf("BehaviorTree_%d", anonymous)
			anonymous++
		}
		if c.dialect.strictShape {
			c.checkTreeID(element, id.Value, hasID)
		}
		trees[i] = &treeSpec{id: id.Value, element: element}
		winner, loser := c.trees[id.Value], trees[i]
		if winner == nil || c.dialect.lastTreeWins {
			winner, loser = loser, winner
		}
		c.trees[id.Value] = winner
		if loser != nil && loser.element.Pos != winner.element.Pos {
			c.report.warnf(loser.element.Pos, "this tree is never used: the one at %v has the same ID %q", winner.element.Pos, id.Value)
		}
	}
	return trees
}

func (c *checker) checkTreeID(element *btxml.Element, id string, hasID bool) {
	switch {
	case !hasID || id == "":
		if len(c.doc.Root.Children) > 1 && element.Pos.File == c.doc.Root.Pos.File {
			c.report.errorf(element.Pos, "<BehaviorTree> needs an ID, unless it is alone in <root>")
		}
	case !isModelName(id):
		c.report.errorf(element.Pos, "%q cannot be the ID of a tree: it is reserved, or has a space or one of < > & \" ' / \\ : * ? | .", id)
	case c.isNodeID(id):
		c.report.errorf(element.Pos, "%q cannot be the ID of a tree: it is the name of a node", id)
	}
}

// isNodeID reports whether a node keeps trees from having this ID.
func (c *checker) isNodeID(id string) bool {
	t := c.nodes[id]
	return t != nil && (t.Builtin || t.reservesID)
}

func (c *checker) mainTree() *treeSpec {
	pos := c.doc.Root.Pos
	id := cmp.Or(c.options.Main, c.doc.Main)
	if id == "" {
		id = c.soleTree()
	}
	tree := c.trees[id]
	switch {
	case tree != nil:
	case len(c.trees) == 0:
		c.report.errorf(pos, "there is no <BehaviorTree>")
	case id == "":
		c.report.errorf(pos, "there are %d trees: name the main one with main_tree_to_execute in <root>", len(c.trees))
	default:
		c.report.errorf(pos, "the main tree %q does not exist%s", id, c.report.suggest(id, maps.Keys(c.trees)))
	}
	return tree
}

// soleTree returns the ID of the only tree, or in format 4 of the only one outside included files.
func (c *checker) soleTree() string {
	if len(c.trees) == 1 {
		return slices.Collect(maps.Keys(c.trees))[0]
	}
	own := slices.DeleteFunc(slices.Clone(c.doc.Root.Children), func(e *btxml.Element) bool { return e.Tag != "BehaviorTree" })
	if len(own) != 1 || !c.dialect.strictShape {
		return ""
	}
	id, _ := own[0].Attr("ID")
	return id.Value
}

// readTree reads a tree, once, and with it the trees that it calls. depth is that of its call.
func (c *checker) readTree(tree *treeSpec, depth int) {
	if tree.read {
		return
	}
	tree.read, tree.reading = true, true
	c.calls = append(c.calls, tree.id)
	children := tree.element.Children
	if len(children) != 1 {
		c.report.errorf(tree.element.Pos, "the tree %q needs exactly 1 child, and has %d", tree.id, len(children))
	}
	for _, child := range slices.Backward(children) {
		tree.root = c.specStore.New()
		c.readNode(tree.root, child, 1, depth+1)
	}
	c.calls = c.calls[:len(c.calls)-1]
	tree.reading = false
}

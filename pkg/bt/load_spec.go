package bt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// nodeSpec is an element that has been read and checked. Every call of its tree shares it.
type nodeSpec struct {
	*nodeType
	element  *btxml.Element
	dialect  *dialect
	known    bool
	named    bool // whether the name is its own, and not just its ID
	name     string
	ports    []portSpec
	scripts  []scriptSpec
	children []nodeSpec
	call     *callSpec // if it is a subtree
	size     treeSize
}

type scriptSpec struct {
	attr    btxml.Attr
	program *script.Program
}

// readNode reads into s an element that is depth levels into its tree, and expandedDepth levels into the main one.
func (c *checker) readNode(s *nodeSpec, e *btxml.Element, depth, expandedDepth int) {
	s.element, s.dialect = e, c.dialect
	id := c.identify(s)
	c.readName(s, id)
	if s.known {
		c.checkChildren(s)
	}
	if c.connections > MaxConnections {
		s.size.connections = c.connections // the load has failed, so spend no more on it
		return
	}
	if s.Kind == KindSubTree {
		c.readArguments(s, id)
	} else {
		c.readPorts(s)
	}
	c.readConditions(s)
	c.measure(s)
	if s.call != nil {
		c.readCallee(s, expandedDepth)
	}
	switch {
	case len(e.Children) == 0 || s.Kind == KindSubTree:
	case depth >= MaxDepth && c.dialect.strictShape:
		c.report.errorf(e.Pos, "nodes are nested more than %d deep", MaxDepth)
	default:
		s.children = c.specStore.Make(len(e.Children))
		for i, child := range e.Children {
			c.readNode(&s.children[i], child, depth+1, expandedDepth+1)
			s.size.include(s.children[i].size)
		}
	}
}

// identify finds the type of an element, and returns the ID of that type or of the tree that it calls.
func (c *checker) identify(s *nodeSpec) string {
	e := s.element
	id, hasID := e.Attr("ID")
	_, isGeneric := kindOfTag(e.Tag)
	tagged := c.nodes[e.Tag]
	isCall := tagged != nil && tagged.Kind == KindSubTree
	switch {
	case (isGeneric || isCall) && id.Value == "":
		c.report.errorf(e.Pos, "<%s> needs an ID", e.Tag)
		s.nodeType = unknownType(e, e.Tag)
		return e.Tag
	case isCall:
		s.nodeType, s.known = tagged, true
		return id.Value
	case !isGeneric:
		if hasID && c.dialect.strictShape && tagged != nil {
			c.problemf(id.Pos, "<%s> takes no ID: to name it, write name=%q", e.Tag, id.Value)
		}
		id.Value = e.Tag
	case c.dialect.treesAsActions && c.trees[id.Value] != nil && (c.nodes[id.Value] == nil || c.nodes[id.Value].Unavailable != ""):
		s.nodeType, s.known = c.nodes[KindSubTree.String()], true
		return id.Value
	}
	if s.nodeType = c.lookUp(e, id.Value, isGeneric); s.nodeType == nil {
		s.nodeType = unknownType(e, id.Value)
	} else {
		s.known = true
	}
	return id.Value
}

func (c *checker) lookUp(e *btxml.Element, id string, isGeneric bool) *nodeType {
	problemf := c.report.errorf
	if isGeneric && !c.dialect.strictShape {
		problemf = c.problemf
	}
	if t := c.nodes[id]; t != nil && t.Kind != KindSubTree {
		if t.Unavailable != "" {
			c.problemf(e.Pos, "%s cannot be used: %s", id, t.Unavailable)
		}
		return t
	}
	advice, isForeign := c.dialect.foreignNode(id, c.registry.nodes[c.dialect.format.Other()][id] != nil)
	switch declared := c.declared[id]; {
	case declared != nil && (!c.building || c.registry.standIns[id] != nil || c.registry.substitute(e.Value("name"), id) != nil):
		return declared
	case isForeign:
		problemf(e.Pos, "unknown node %q: %s", id, advice)
	case declared != nil:
		problemf(e.Pos, "the node %q is declared in the TreeNodesModel, but this program has no implementation of it%s", id, c.registry.advice)
	case c.trees[id] != nil:
		problemf(e.Pos, "unknown node %q: to call that tree, write <SubTree ID=%q/>", id, id)
	default:
		problemf(e.Pos, "unknown node %q%s", id, cmp.Or(c.report.suggest(id, maps.Keys(c.nodes), maps.Keys(c.declared)), c.registry.advice))
	}
	return nil
}

func unknownType(e *btxml.Element, id string) *nodeType {
	kind := [...]Kind{KindAction, KindDecorator, KindControl}[min(len(e.Children), 2)]
	return &nodeType{Manifest: Manifest{ID: id, Kind: kind}}
}

func (c *checker) readName(s *nodeSpec, id string) {
	s.name = id
	if name, ok := s.element.Attr("name"); ok {
		s.name, s.named = name.Value, name.Value != id || s.Kind == KindSubTree
		if c.dialect.strictShape && !isInstanceName(name.Value) {
			c.problemf(name.Pos, "the name %q has a control character", name.Value)
		}
	}
}

func (c *checker) checkChildren(s *nodeSpec) {
	const wrongCount = "%s needs %v, and has %d"
	e := s.element
	count, needed := len(e.Children), s.Children()
	tagKind, isGeneric := kindOfTag(e.Tag)
	// Format 3 counts by the tag, and otherwise only for these.
	counted := c.dialect.strictShape || s.nodeType.children != nil || s.Kind == KindDecorator || s.Kind == KindSubTree ||
		slices.Contains([]string{"Sequence", "SequenceStar", "Fallback"}, e.Tag)
	switch {
	case !needed.contains(count) && counted:
		c.report.errorf(e.Pos, wrongCount, s.ID, needed, count)
	case isGeneric && !c.dialect.strictShape && !tagKind.children().contains(count):
		c.report.errorf(e.Pos, wrongCount, "<"+e.Tag+">", tagKind.children(), count)
	case s.tickChildren != nil && !s.tickChildren.contains(count):
		c.report.warnf(e.Pos, wrongCount+": ticking it is an error", s.ID, s.tickChildren, count)
	case !needed.contains(count):
		c.report.warnf(e.Pos, wrongCount, s.ID, needed, count)
	case count == 0 && e.Text != "":
		c.report.warnf(e.Pos, "the text inside %s is ignored: ports are attributes", s.ID)
	}
}

func (c *checker) readConditions(s *nodeSpec) {
	if !c.dialect.conditions {
		return
	}
	for _, attr := range s.element.Attrs {
		if !strings.HasPrefix(attr.Name, "_") {
			continue
		}
		names := conditionNames()
		switch i := slices.IndexFunc(names[:], func(name string) bool { return strings.EqualFold(name, attr.Name) }); {
		case i < 0:
			c.warnOfIgnored(s, attr)
		case names[i] != attr.Name:
			c.problemf(attr.Pos, "unknown attribute %q: did you mean %q?", attr.Name, names[i])
		default:
			c.readScript(s, attr)
		}
	}
}

// warnOfIgnored speaks up if an attribute that means nothing looks as if it were meant to.
func (c *checker) warnOfIgnored(s *nodeSpec, attr btxml.Attr) {
	if c.building || attr.Name == autoremapAttribute {
		return
	}
	names := conditionNames()
	if advice, ok := c.dialect.foreignAttribute(s.ID, attr.Name); ok {
		c.report.warnf(attr.Pos, "the attribute %q is ignored: %s", attr.Name, advice)
	} else if closest, ok := diag.Suggest(attr.Name, append(names[:], autoremapAttribute)); ok {
		c.report.warnf(attr.Pos, "the attribute %q is ignored: did you mean %q?", attr.Name, closest)
	}
}

func (c *checker) readScript(s *nodeSpec, attr btxml.Attr) {
	program := c.programs[attr.Value]
	if program == nil {
		var err error
		if program, err = script.Compile(attr.Value, script.Options{Enums: c.registry.enums}); err != nil {
			c.problemf(attr.Pos, "bad script in %s: %v", attr.Name, err)
			return
		}
		c.programs[attr.Value] = program
	}
	s.scripts = append(s.scripts, scriptSpec{attr: attr, program: program})
	switch {
	case program.AssignsToValue():
		c.report.warnf(attr.Pos, "the script in %s assigns to something other than a variable: to compare, write ==", attr.Name)
	case program.EndsInAssignment() && isTest(s, attr.Name):
		c.report.warnf(attr.Pos, "the condition in %s assigns: to compare, write ==", attr.Name)
	}
}

// isTest reports whether the script in an attribute is run for its value.
func isTest(s *nodeSpec, attribute string) bool {
	if which, ok := conditionNamed(attribute); ok {
		return which <= while
	}
	return s.Kind != KindAction
}

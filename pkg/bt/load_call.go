package bt

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

const (
	autoremapAttribute = "_autoremap"
	sharedAttribute    = "__shared_blackboard"
	subTreePlus        = "SubTreePlus"
)

// callSpec is how a subtree element connects the blackboard of the tree that it calls to its own.
type callSpec struct {
	id        string
	root      *nodeSpec // nil if the tree is missing or recursive
	remapped  map[string]string
	literals  []callLiteral
	autoremap bool
	shared    bool // no blackboard of its own
}

type callLiteral struct {
	name  string
	value datum
	pos   diag.Pos
	leaks bool // to the caller
}

func (c *checker) readArguments(s *nodeSpec, id string) {
	if c.dialect.strictShape && (!isModelName(id) || c.isNodeID(id)) {
		c.report.errorf(s.element.Pos, "%q cannot be the ID of a subtree: it is the name of a node, or not a valid name", id)
		return
	}
	s.call = &callSpec{id: id, remapped: map[string]string{}}
	for _, attr := range s.element.Attrs {
		c.readArgument(s, attr)
	}
	c.applyModel(s)
}

func (c *checker) readCallee(s *nodeSpec, expandedDepth int) {
	id := s.call.id
	switch tree := c.trees[id]; {
	case tree == nil:
		c.problemf(s.element.Pos, "there is no tree %q%s", id, c.report.suggest(id, maps.Keys(c.trees)))
	case tree.reading:
		cycle := c.calls[slices.Index(c.calls, id):]
		c.problemf(s.element.Pos, "the tree %q calls itself: %.400s -> %s", id, strings.Join(cycle, " -> "), id)
	case expandedDepth > MaxExpandedDepth:
		s.size.depth = int32(expandedDepth)
	default:
		if c.readTree(tree, expandedDepth); tree.root != nil {
			s.call.root = tree.root
			s.size.includeCallee(tree.root.size, s.call.autoremap)
		}
	}
}

// readArgument reads an attribute of a call. The one port of its type, if it is that, is the switch for sharing keys.
func (c *checker) readArgument(s *nodeSpec, attr btxml.Attr) {
	call := s.call
	isPlain3 := c.dialect.treesAsActions && s.ID != subTreePlus
	if attr.Name == s.Ports[0].Name {
		on, err := parseBool(attr.Value)
		if err != nil {
			c.problemf(attr.Pos, "bad value for %s: %v", attr.Name, err)
		}
		call.shared, call.autoremap = on && isPlain3, on && !isPlain3
		return
	}
	if c.isReserved(attr.Name) {
		return
	}
	if advice, ok := c.dialect.foreignAttribute(s.ID, attr.Name); ok {
		c.report.warnf(attr.Pos, "the attribute %q is taken for a key: %s", attr.Name, advice)
	}
	if !isPlain3 {
		c.pass(call, attr)
		return
	}
	call.remapped[attr.Name] = attr.Value
	if key, ok := c.dialect.braced(attr.Value); ok {
		c.report.warnf(attr.Pos, "in format 3 the braces become part of the key: write %s=%q, or use SubTreePlus", attr.Name, key)
	}
}

// pass gives a subtree a {key} of the caller, or a literal.
func (c *checker) pass(call *callSpec, attr btxml.Attr) {
	key, isKey := c.dialect.braced(attr.Value)
	if isKey && attr.Value == "{=}" {
		key, _ = c.dialect.portKey(attr.Name, attr.Value)
	}
	if isKey {
		call.remapped[attr.Name] = key
		return
	}
	value := textDatum(attr.Value)
	if c.dialect.numericLiteral {
		value = guessNumber(attr.Value).spelt(attr.Value)
	}
	call.literals = append(call.literals, callLiteral{name: attr.Name, value: value, pos: attr.Pos, leaks: call.autoremap && c.dialect.literalsLeak})
}

func guessNumber(text string) datum {
	f, isNumber := script.ParseFloat(text)
	if !isNumber {
		return textDatum(text)
	}
	switch i, err := strconv.ParseInt(text, 10, 64); {
	case err != nil:
		return datum{Value: script.Float(f), typ: floatType}
	case i >= math.MinInt32 && i <= math.MaxInt32:
		return datum{Value: script.Int(i), typ: intType}
	default:
		return datum{Value: script.Int(i), typ: int64Type}
	}
}

// applyModel fills in the defaults of the ports that a TreeNodesModel gives the called tree. _autoremap turns that off.
func (c *checker) applyModel(s *nodeSpec) {
	ports := c.models[s.call.id]
	if s.call.autoremap || len(ports) == 0 {
		return
	}
	given := map[string]bool{}
	for _, attr := range s.element.Attrs {
		given[attr.Name] = isPortName(attr.Name)
	}
	for _, port := range slices.Backward(ports) { // of two with one name, the later counts
		switch {
		case given[port.Name]:
		case port.Default == "":
			c.problemf(s.element.Pos, "the subtree %q needs the port %s, which has no default in its model", s.call.id, port.Name)
		case port.Default == "{=}":
			s.call.remapped[port.Name] = "=" // BehaviorTree.CPP expands {=} only in attributes
		default:
			c.pass(s.call, btxml.Attr{Name: port.Name, Value: port.Default, Pos: s.element.Pos})
		}
		given[port.Name] = true
	}
}

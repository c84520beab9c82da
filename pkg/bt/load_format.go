package bt

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// formatOf returns the format that a document is read in.
//
// BehaviorTree.CPP never reads BTCPP_format: each release takes every file for its own format, which here is
// Options.DefaultFormat. So a file with the other label can work on a robot, as one that Groot2 saved does on Humble.
// The label is overruled if the file uses what only the default format has, and nothing that only the label's has.
func (r *Registry) formatOf(doc *btxml.Document, o Options) Format {
	label := Format(doc.Format)
	if o.Format == 0 && o.DefaultFormat != 0 && label == o.DefaultFormat.Other() {
		if needs := r.formatsNeeded(doc); needs[o.DefaultFormat] && !needs[label] {
			return o.DefaultFormat
		}
	}
	return cmp.Or(o.Format, label, o.DefaultFormat)
}

var keyName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// A survey looks through a document for what only one format has.
type survey struct {
	registry *Registry
	trees    map[string]bool
	needs    map[Format]bool
	keys     map[string]bool // those that any attribute names
	wordless map[string]bool // those that a port writes, or reads as something other than text
	words    []btxml.Attr    // of SubTree elements: keys in format 3, and texts in format 4
}

func (r *Registry) formatsNeeded(doc *btxml.Document) map[Format]bool {
	s := survey{registry: r, trees: map[string]bool{}, needs: map[Format]bool{}, keys: map[string]bool{}, wordless: map[string]bool{}}
	for _, tree := range doc.Trees {
		id := tree.Value("ID")
		s.trees[id] = true
		s.note(Format3, id != "" && !isModelName(id))
	}
	for _, tree := range doc.Trees {
		s.visit(tree.Children)
	}
	for _, attr := range s.words {
		s.note(Format3, s.keys[attr.Value] || s.wordless[attr.Name])
	}
	return s.needs
}

func (s *survey) note(f Format, needed bool) { s.needs[f] = s.needs[f] || needed }

func (s *survey) visit(elements []*btxml.Element) {
	for _, e := range elements {
		id := e.Tag
		if kind, isGeneric := kindOfTag(e.Tag); isGeneric && kind != KindSubTree {
			id = e.Value("ID")
		}
		in3, in4 := s.registry.nodes[Format3][id], s.registry.nodes[Format4][id]
		s.note(Format3, in4 == nil && (in3 != nil || id != e.Tag && s.trees[id]))
		s.note(Format4, in3 == nil && in4 != nil)
		for _, attr := range e.Attrs {
			s.visitAttribute(e, id, cmp.Or(in3, in4), attr)
		}
		s.visit(e.Children)
	}
}

func (s *survey) visitAttribute(e *btxml.Element, id string, t *nodeType, attr btxml.Attr) {
	if attr.Name == "ID" || attr.Name == "name" || t == nil {
		return
	}
	// Format 3 ignores every other attribute of such a call, as it does the _autoremap that Groot2 adds.
	if shares, _ := parseBool(e.Value(sharedAttribute)); shares && id == KindSubTree.String() {
		s.note(Format3, true)
		return
	}
	for _, f := range [...]Format{Format3, Format4} {
		_, foreign := f.Other().dialect().foreignAttribute(id, attr.Name)
		s.note(f, foreign)
	}
	key, isKey := Format3.dialect().braced(attr.Value)
	s.note(Format3, isKey && strings.HasPrefix(attr.Value, "$"))
	s.note(Format4, key == "=" || strings.HasPrefix(key, "@"))
	s.keys[key] = isKey
	switch port := t.Port(attr.Name); {
	case id == KindSubTree.String():
		s.visitArgument(attr)
	case port == nil:
	case isKey:
		typ := port.valueType()
		s.wordless[key] = s.wordless[key] || port.Direction != Input || typ.strong() && !typ.same(stringType)
	case port.Direction == Output:
		s.note(Format3, keyName.MatchString(attr.Value))
	case attr.Name == "output_key":
		s.keys[attr.Value] = true
	}
}

// visitArgument looks at an attribute of a SubTree, whose value in format 3 can only be the bare name of a key.
func (s *survey) visitArgument(attr btxml.Attr) {
	if !isPortName(attr.Name) {
		return
	}
	if _, err := parseBool(attr.Value); err != nil && keyName.MatchString(attr.Value) {
		s.words = append(s.words, attr)
	} else {
		s.note(Format4, attr.Value != "")
	}
}

// Package btconvert rewrites tree files of format 3 as format 4, and leaves their comments and layout alone.
package btconvert

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// A Converter knows the nodes and trees that the files of one document use.
type Converter struct {
	// Notes are about what cannot be said exactly in format 4.
	Notes diag.Diagnostics

	*source
	manifests map[string]bt.Manifest
	trees     map[string]bool
}

// New returns a Converter for a document, given the nodes of format 3.
func New(doc *btxml.Document, manifests []bt.Manifest) *Converter {
	c := &Converter{manifests: map[string]bt.Manifest{}, trees: map[string]bool{}}
	for _, model := range doc.Models {
		m := bt.Manifest{ID: model.ID}
		for _, p := range model.Ports {
			if p.Direction == btxml.Output {
				m.Ports = append(m.Ports, bt.OutputPort[string](p.Name, ""))
			}
		}
		if model.Kind != "SubTree" {
			c.manifests[m.ID] = m
		}
	}
	for _, m := range manifests {
		c.manifests[m.ID] = m
	}
	for _, tree := range doc.Trees {
		c.trees[tree.Value("ID")] = true
	}
	return c
}

// Label returns the text of a file with only its BTCPP_format set.
func Label(root *btxml.Element, text []byte, format string) ([]byte, error) {
	s := newSource(text)
	s.label(root, format)
	return s.result()
}

func (s *source) label(root *btxml.Element, format string) {
	if a, ok := root.Attr("BTCPP_format"); ok {
		s.setAttr(a, format)
	} else {
		s.addAttr(root, "BTCPP_format", format)
	}
}

// Convert returns the text of one of the document's files, whose root is given, in format 4.
func (c *Converter) Convert(root *btxml.Element, text []byte) ([]byte, error) {
	c.source = newSource(text)
	c.label(root, "4")
	c.mendTreeID(root, "main_tree_to_execute")
	for _, e := range root.Children {
		switch _, hasID := e.Attr("ID"); {
		case e.Tag == "BehaviorTree" && !hasID && len(root.Children) > 1:
			c.addAttr(e, "ID", "BehaviorTree_0")
			c.nodes(e.Children)
		case e.Tag == "BehaviorTree":
			c.mendTreeID(e, "ID")
			c.nodes(e.Children)
		case e.Tag == "TreeNodesModel":
			for _, model := range e.Children {
				if model.Tag == "SubTree" {
					c.mendTreeID(model, "ID")
				}
			}
		}
	}
	return c.result()
}

var notInID = regexp.MustCompile(`[\s<>&"'/\\:*?|.]`)

func (c *Converter) mendTreeID(e *btxml.Element, name string) {
	if a, ok := e.Attr(name); ok {
		c.setAttr(a, notInID.ReplaceAllString(a.Value, "_"))
	}
}

func (c *Converter) nodes(elements []*btxml.Element) {
	for _, e := range elements {
		c.node(e)
		c.nodes(e.Children)
	}
}

func (c *Converter) node(e *btxml.Element) {
	id, generic := e.Tag, slices.Contains([]string{"Action", "Condition", "Control", "Decorator"}, e.Tag)
	if generic {
		id = e.Value("ID")
	}
	_, known := c.manifests[id]
	switch {
	case e.Tag == "SubTreePlus":
		c.renameElement(e, "SubTree")
		c.mendTreeID(e, "ID")
		c.ports(e, id, map[string]string{"__autoremap": "_autoremap"})
		return
	case e.Tag == "SubTree", generic && !known && c.trees[id]:
		c.call(e)
		return
	case strings.HasPrefix(id, "BlackboardCheck") && c.manifests[id].Builtin && len(e.Children) == 1:
		c.blackboardCheck(e, strings.TrimPrefix(id, "BlackboardCheck"))
		return
	}
	if stray, ok := e.Attr("ID"); ok && !generic {
		c.removeAttr(stray) // format 3 ignores it, and format 4 refuses it
	}
	if renamed := map[string]string{"SequenceStar": "SequenceWithMemory", "RetryUntilSuccesful": "RetryUntilSuccessful"}[id]; renamed != "" {
		if a, _ := e.Attr("ID"); generic {
			c.setAttr(a, renamed)
		} else {
			c.renameElement(e, renamed)
		}
	}
	if id == "SequenceStar" {
		c.Notes.Warnf(e.Pos, "SequenceWithMemory keeps its place when it is halted, where SequenceStar started again")
	}
	var renamed map[string]string
	if id == "Parallel" {
		renamed = map[string]string{"success_threshold": "success_count", "failure_threshold": "failure_count"}
	}
	c.ports(e, id, renamed)
}

var signedNumber = regexp.MustCompile(`^\+[0-9.]+$`)

func (c *Converter) ports(e *btxml.Element, id string, renamed map[string]string) {
	m := c.manifests[id]
	for _, a := range e.Attrs {
		if name := renamed[a.Name]; name != "" {
			c.renameAttr(a, name)
		}
		key, isKey := keyIn(a.Value)
		switch port := m.Port(a.Name); {
		case a.Name == "ID" || a.Name == "name":
		case isKey:
			c.setAttr(a, "{"+key+"}")
		case port == nil || port.Type == "" || a.Value == "" || a.Value == "=":
		case port.Direction == bt.Output:
			c.setAttr(a, "{"+a.Value+"}")
		case port.Type != "std::string" && signedNumber.MatchString(a.Value):
			c.setAttr(a, a.Value[1:])
		}
	}
}

func keyIn(value string) (key string, ok bool) {
	key, opens := strings.CutPrefix(strings.TrimPrefix(value, "$"), "{")
	key, closes := strings.CutSuffix(key, "}")
	return key, opens && closes && key != ""
}

func isTrue(text string) bool { return text == "1" || strings.EqualFold(text, "true") }

// call rewrites a SubTree, each of whose attributes is the bare name of a key.
func (c *Converter) call(e *btxml.Element) {
	const shared = "__shared_blackboard"
	if e.Tag != "SubTree" {
		c.renameElement(e, "SubTree")
	}
	c.mendTreeID(e, "ID")
	shares := isTrue(e.Value(shared))
	for _, a := range e.Attrs {
		switch key, isKey := keyIn(a.Value); {
		case a.Name == "ID" || a.Name == "name" || a.Name == "_description":
		case a.Name == shared && shares:
			c.renameAttr(a, "_autoremap")
		case a.Name == shared, a.Name == "_autoremap", a.Name == "__autoremap", shares, a.Value == "":
			c.removeAttr(a) // it did nothing
		case isKey:
			c.Notes.Warnf(a.Pos, "%s now stands for the key %s, where format 3 took the braces for part of its name", a.Name, key)
			c.setAttr(a, "{"+key+"}")
		default:
			c.setAttr(a, "{"+a.Value+"}")
		}
	}
}

// blackboardCheck makes a reactive node of a BlackboardCheck, which like it halts the child once the values differ.
// A Precondition would not, but only it can be RUNNING meanwhile.
func (c *Converter) blackboardCheck(e *btxml.Element, kind string) {
	operand := func(port string) string {
		value := e.Value(port)
		switch key, isKey := keyIn(value); {
		case isKey:
			return key
		case kind == "String" && strings.Contains(value, "'"):
			return `"` + value + `"`
		case kind == "String":
			return "'" + value + "'"
		case kind == "Bool" && isTrue(value):
			return "true"
		case kind == "Bool":
			return "false"
		}
		return strings.TrimPrefix(value, "+")
	}
	a, b := operand("value_A"), operand("value_B")
	for _, attr := range e.Attrs {
		if attr.Name != "name" && attr.Name != "_description" {
			c.removeAttr(attr)
		}
	}
	c.Notes.Warnf(e.Pos, "a key that has no value is now a fault, where BlackboardCheck%s took it for a mismatch", kind)
	switch otherwise := cmp.Or(e.Value("return_on_mismatch"), "FAILURE"); otherwise {
	case "FAILURE":
		c.renameElement(e, "ReactiveSequence")
		c.insertBefore(e.Children[0], "<ScriptCondition code="+quoted(a+" == "+b)+"/>")
	case "SUCCESS":
		c.renameElement(e, "ReactiveFallback")
		c.insertBefore(e.Children[0], "<ScriptCondition code="+quoted(a+" != "+b)+"/>")
	default:
		c.renameElement(e, "Precondition")
		c.addAttr(e, "if", a+" == "+b)
		c.addAttr(e, "else", otherwise)
		c.Notes.Warnf(e.Pos, "Precondition does not compare again while its child runs")
	}
}

package btdraw

import (
	"io"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// Schema writes an XML Schema, with which an editor completes and explains nodes and ports, and marks unknown ones.
// Every value is text to it, since any port can take a {key}.
func Schema(w io.Writer, manifests []bt.Manifest, format bt.Format) error {
	doc := etree.NewDocument()
	doc.CreateProcInst("xml", `version="1.0" encoding="UTF-8"`)
	schema := xs(&doc.Element, "schema", "xmlns:xs", "http://www.w3.org/2001/XMLSchema")
	addRoot(schema)

	common := xs(schema, "attributeGroup", "name", "common")
	xs(common, "attribute", "name", "name")
	if format != bt.Format3 {
		for name := range strings.FieldsSeq("_description _failureIf _successIf _skipIf _while _onHalted _onFailure _onSuccess _post") {
			xs(common, "attribute", "name", name)
		}
	}
	nodes := xs(xs(schema, "group", "name", "node"), "choice")
	for _, m := range manifests {
		if m.Unavailable == "" {
			addNode(nodes, m)
		}
	}
	// The long form, <Action ID="Spin"/>, has ports that depend on an attribute, which a schema cannot say.
	for kind := bt.KindAction; kind < bt.KindSubTree; kind++ {
		generic := bt.Manifest{Kind: kind}
		addOpenAttributes(addElement(nodes, kind.String(), "", generic.Children()))
	}
	doc.Indent(2)
	_, err := doc.WriteTo(w)
	return err
}

// xs adds an element of the schema language, with names and values of attributes in turn.
func xs(parent *etree.Element, tag string, attrs ...string) *etree.Element {
	e := parent.CreateElement("xs:" + tag)
	for i := 0; i < len(attrs); i += 2 {
		e.CreateAttr(attrs[i], diag.Printable(attrs[i+1]))
	}
	return e
}

func addRoot(schema *etree.Element) {
	root := xs(xs(schema, "element", "name", "root"), "complexType")
	parts := xs(root, "choice", "minOccurs", "0", "maxOccurs", "unbounded")
	xs(root, "attribute", "name", "BTCPP_format")
	xs(root, "attribute", "name", "main_tree_to_execute")

	tree := addElement(parts, "BehaviorTree", "", bt.ChildRange{Min: 1, Max: 1})
	xs(tree, "attribute", "name", "ID")
	xs(tree, "anyAttribute", "processContents", "skip")
	include := addElement(parts, "include", "", bt.ChildRange{})
	xs(include, "attribute", "name", "path", "use", "required")
	xs(include, "attribute", "name", "ros_pkg")
	models := xs(xs(xs(parts, "element", "name", "TreeNodesModel"), "complexType"), "sequence")
	xs(models, "any", "processContents", "skip", "minOccurs", "0", "maxOccurs", "unbounded")
}

// addElement returns the type of the new element, for its attributes.
func addElement(parent *etree.Element, name, help string, children bt.ChildRange) *etree.Element {
	element := xs(parent, "element", "name", name)
	document(element, help)
	typ := xs(element, "complexType")
	most := strconv.Itoa(children.Max)
	if children.Max == bt.Unlimited {
		most = "unbounded"
	}
	if children.Max == 0 {
		typ.CreateAttr("mixed", "true") // or a line break before the end tag would be an error
	} else {
		xs(typ, "group", "ref", "node", "minOccurs", strconv.Itoa(children.Min), "maxOccurs", most)
	}
	return typ
}

func addNode(nodes *etree.Element, m bt.Manifest) {
	typ := addElement(nodes, m.ID, m.Help, m.Children())
	for _, p := range m.Ports {
		help := p.Direction.String() + ", " + typeOf(p) + ": " + p.Help
		if p.HasDefault {
			help += " (default " + strconv.Quote(p.Default) + ")"
		}
		document(xs(typ, "attribute", "name", p.Name), help)
	}
	if m.Kind == bt.KindSubTree {
		addOpenAttributes(typ)
	} else {
		xs(typ, "attributeGroup", "ref", "common")
	}
}

func addOpenAttributes(typ *etree.Element) {
	xs(typ, "attribute", "name", "ID", "use", "required")
	xs(typ, "attributeGroup", "ref", "common")
	xs(typ, "anyAttribute", "processContents", "skip")
}

func document(e *etree.Element, help string) {
	if help != "" {
		xs(xs(e, "annotation"), "documentation").SetText(diag.Printable(oneLine(help)))
	}
}

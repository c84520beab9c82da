package groot

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"github.com/bt-navigator/bt_navigator/internal/btdraw"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// A publishedTree is a tree as Groot2 sees it. Off the loop, only the UIDs of its nodes are read.
type publishedTree struct {
	tree     *bt.Tree
	id       [16]byte   // a new one makes Groot2 fetch the tree again
	subtrees []subtree  // the main tree, then each call depth first
	order    []*bt.Node // subtree by subtree
	statuses statuses
	xml      []byte
}

type subtree struct {
	id   string
	path string // of the call; empty for the main tree
	root *bt.Node
}

// name is how a client asks for the subtree's blackboard.
func (s subtree) name() string { return cmp.Or(s.path, s.id) }

func newPublishedTree(tree *bt.Tree) *publishedTree {
	t := &publishedTree{tree: tree, subtrees: []subtree{{id: cmp.Or(tree.ID(), "MainTree"), root: tree.Root()}}}
	_, _ = rand.Read(t.id[:])                               // never fails
	t.id[6], t.id[8] = t.id[6]&0x0f|0x40, t.id[8]&0x3f|0x80 // a UUID of version 4
	t.statuses.byUID = make([]byte, len(tree.Nodes())+1)
	for _, n := range tree.Nodes() {
		if n.Kind() == bt.KindSubTree {
			t.subtrees = append(t.subtrees, subtree{id: n.SubTree(), path: n.Path(), root: n.Children()[0]})
		}
	}
	for _, s := range t.subtrees {
		t.list(s.root)
	}
	t.xml = t.writeXML()
	return t
}

func (t *publishedTree) list(n *bt.Node) {
	t.order = append(t.order, n)
	if n.Kind() != bt.KindSubTree {
		for _, child := range n.Children() {
			t.list(child)
		}
	}
}

// writeXML writes a BehaviorTree for each call of a subtree, and a model of each type of node.
func (t *publishedTree) writeXML() []byte {
	doc := etree.NewDocument()
	doc.WriteSettings.CanonicalAttrVal = true
	root := doc.CreateElement("root")
	root.CreateAttr("BTCPP_format", "4")
	for _, s := range t.subtrees {
		element := root.CreateElement("BehaviorTree")
		element.CreateAttr("ID", s.id)
		element.CreateAttr("_fullpath", s.path)
		addNode(element, s.root)
	}
	manifests := map[string]bt.Manifest{}
	for _, n := range t.order {
		manifest := *n.Plan().Manifest
		manifest.ID = tagOf(n)
		manifests[manifest.ID] = manifest
	}
	models := root.CreateElement("TreeNodesModel")
	for _, id := range slices.Sorted(maps.Keys(manifests)) {
		btdraw.AddModel(models, manifests[id])
	}
	doc.Indent(4)
	xml, _ := doc.WriteToBytes() // writing to memory does not fail
	return xml
}

// tagOf gives format 3's ways of calling a subtree the one tag that Groot2 knows.
func tagOf(n *bt.Node) string {
	if n.Kind() == bt.KindSubTree {
		return "SubTree"
	}
	return n.ID()
}

func addNode(parent *etree.Element, n *bt.Node) {
	element := parent.CreateElement(tagOf(n))
	isCall := n.Kind() == bt.KindSubTree
	if isCall {
		element.CreateAttr("ID", n.SubTree())
		element.CreateAttr("_fullpath", n.Path())
	} else {
		element.CreateAttr("name", n.Name())
	}
	element.CreateAttr("_uid", strconv.Itoa(n.UID()))
	for _, port := range n.Plan().Ports() {
		element.CreateAttr(port.Name, port.Text)
	}
	for _, attr := range n.Plan().Element.Attrs { // conditions and remappings
		if attr.Name != "ID" && attr.Name != "name" && element.SelectAttr(attr.Name) == nil {
			element.CreateAttr(attr.Name, attr.Value)
		}
	}
	if !isCall {
		for _, child := range n.Children() {
			addNode(element, child)
		}
	}
}

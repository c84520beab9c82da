package navigator

import (
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/trees"
)

// A library finds and builds the trees that goals name.
type library struct {
	node         *ros.Node
	registry     *bt.Registry
	files        btxml.Options
	search       *search // nil before Lyrical, where every name is a path
	alwaysReload bool
	wake         func()
}

func newLibrary(node *ros.Node, registry *bt.Registry, files btxml.Options, params parameters, wake func()) *library {
	l := &library{node: node, registry: registry, files: files, alwaysReload: params.alwaysReload, wake: wake}
	if node.Distro() >= distro.Lyrical {
		l.search = &search{node: node, files: files, dirs: params.searchDirs}
	}
	return l
}

// build returns the tree of that name, or the action's built-in one for the
// empty name, and says where it came from.
func (l *library) build(action, name string, blackboard *bt.Blackboard) (tree *bt.Tree, origin string, err error) {
	options := bt.Options{
		Blackboard: blackboard, Clock: l.node.Clock(), DefaultFormat: DefaultFormat(l.node.Distro()),
		Wake: l.wake, TimeNodes: l.node.Loop(),
	}
	var doc *btxml.Document
	switch {
	case name == "":
		doc, err = builtIn(l.node.Distro(), action)
	case l.search == nil:
		doc, err = btxml.ReadFile(name, l.files)
	default:
		doc, err = l.search.read(name)
	}
	if err != nil {
		return nil, "", err
	}
	tree, err = l.registry.Build(doc, options)
	return tree, doc.Root.Pos.File, err
}

func builtIn(d distro.Distro, action string) (*btxml.Document, error) {
	name, xml := trees.Default(d, action)
	return btxml.Parse("built-in "+name, xml, btxml.Options{})
}

package navigator

import (
	"github.com/bt-navigator/bt_navigator/internal/executor"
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
	executor     *executor.Executor
}

func newLibrary(node *ros.Node, registry *bt.Registry, files btxml.Options, params parameters, e *executor.Executor) *library {
	l := &library{node: node, registry: registry, files: files, alwaysReload: params.alwaysReload, executor: e}
	if node.Distro() >= distro.Lyrical {
		l.search = &search{node: node, files: files, dirs: params.searchDirs}
	}
	return l
}

// build returns the tree of that name, or the action's built-in one for the empty name.
func (l *library) build(action, name string, blackboard *bt.Blackboard) (_ *executor.Tree, err error) {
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
		return nil, err
	}
	return l.executor.Build(l.registry, doc, bt.Options{Blackboard: blackboard, Clock: l.node.Clock(), DefaultFormat: DefaultFormat(l.node.Distro())})
}

func builtIn(d distro.Distro, action string) (*btxml.Document, error) {
	name, xml := trees.Default(d, action)
	return btxml.Parse("built-in "+name, xml, btxml.Options{})
}

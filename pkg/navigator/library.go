package navigator

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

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
	search       *search // nil before Kilted
	alwaysReload bool
	pins         pins
	main         string // as Config.MainTree
	executor     *executor.Executor
}

func newLibrary(node *ros.Node, registry *bt.Registry, files btxml.Options, params parameters, e *executor.Executor) *library {
	l := &library{node: node, registry: registry, files: files, alwaysReload: params.alwaysReload, executor: e}
	if node.Distro() >= distro.Kilted {
		l.search = &search{node: node, files: files, dirs: params.searchDirs, byID: node.Distro() >= distro.Lyrical}
	}
	return l
}

// read returns the tree of that name, or the action's built-in one for the empty name.
func (l *library) read(action, name string) (*btxml.Document, error) {
	switch {
	case name == "":
		return builtIn(l.node.Distro(), action)
	case l.pins[name] != nil:
		return l.pins[name], nil
	case l.search == nil:
		return btxml.ReadFile(name, l.files)
	default:
		return l.search.read(name)
	}
}

func (l *library) build(doc *btxml.Document, blackboard *bt.Blackboard) (*executor.Tree, error) {
	tree, err := l.executor.Build(l.registry, doc, bt.Options{
		Blackboard: blackboard, Clock: l.node.Clock(), DefaultFormat: DefaultFormat(l.node.Distro()), Main: l.main,
	})
	if err == nil && bt.Format(doc.Format) == tree.Format().Other() {
		l.node.Logger().Warn(fmt.Sprintf("%s is labelled %d, but is read as format %d, which it is written for",
			doc.Root.Pos.File, doc.Format, tree.Format()))
	}
	return tree, err
}

// sameTree reports whether two documents run the same tree of the same files.
func (l *library) sameTree(a, b *btxml.Document) bool {
	return mainTree(a) == mainTree(b) && l.sameFile(a.Root.Pos.File, b.Root.Pos.File) &&
		slices.EqualFunc(a.Files, b.Files, func(a, b btxml.File) bool { return l.sameFile(a.Path, b.Path) })
}

// mainTree returns the ID of a document's main tree. If it names none, that is its own, which follows those that it includes.
func mainTree(doc *btxml.Document) string {
	if doc.Main != "" || len(doc.Trees) == 0 {
		return doc.Main
	}
	return doc.Trees[len(doc.Trees)-1].Value("ID")
}

func (l *library) sameFile(a, b string) bool {
	first, errFirst := stat(l.files, a)
	second, errSecond := stat(l.files, b)
	return a == b || errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func stat(files btxml.Options, name string) (fs.FileInfo, error) {
	if files.FS == nil {
		return os.Stat(name)
	}
	return fs.Stat(files.FS, name)
}

// stockFolder returns the folder of Nav2's own trees. Its navigator need not be installed beside this one.
func stockFolder(files btxml.Options) (folder string, installed bool) {
	if files.PackageDir == nil {
		return "", false
	}
	share, err := files.PackageDir("nav2_bt_navigator")
	if err == nil && files.FS == nil {
		share, err = filepath.EvalSymlinks(share) // under nav2_bringup.launch.py it is a link that ends with the launch
	}
	return path.Join(share, "behavior_trees"), err == nil
}

// installedTree returns the file that Nav2 would run for an action by default, or "" if it is not installed.
func (c Config) installedTree(action string) string {
	if c.Getenv != nil {
		if sourced := c.Getenv("ROS_DISTRO"); sourced != "" && sourced != c.Node.Distro().String() {
			return "" // its trees are for other servers
		}
	}
	folder, installed := stockFolder(c.Files)
	name, _ := trees.Default(c.Node.Distro(), action)
	file := path.Join(folder, path.Base(name))
	if _, err := stat(c.Files, file); !installed || err != nil {
		return ""
	}
	return file
}

func builtIn(d distro.Distro, action string) (*btxml.Document, error) {
	name, xml := trees.Default(d, action)
	return btxml.Parse("built-in "+name, xml, btxml.Options{})
}

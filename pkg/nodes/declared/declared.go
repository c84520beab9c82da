// Package declared makes tree nodes from a few lines of YAML, with no compiler:
//
//	IsBatteryOK:
//	  topic: battery_status
//	  type: sensor_msgs/msg/BatteryState
//	  condition: percentage > 0.2
//
// A node wraps an action, a service, a publisher or a subscription. See
// docs/declared-nodes.md for the format.
package declared

import (
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/internal/ros/dynamic"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// interfacesKey is a top-level key that is not the name of a node.
const interfacesKey = "interfaces"

// Load returns the nodes that the files declare. The files are read each time
// the set is registered, and its error is a bt.Diagnostics with every problem.
func Load(files ...string) rosaction.NodeSet { return LoadWith(os.Getenv, files...) }

// LoadWith is Load with the environment that names the ROS install, or nil for none.
func LoadWith(getenv func(string) string, files ...string) rosaction.NodeSet {
	return func(r *bt.Registry, env *rosaction.Env) error {
		var problems diag.Diagnostics
		for i, path := range files {
			if slices.ContainsFunc(files[:i], func(earlier string) bool { return sameFile(earlier, path) }) {
				continue
			}
			f := readForAny(path, env.Distro(), getenv)
			if len(f.Problems) == 0 {
				f.register(r, env)
			}
			problems = append(problems, f.Problems.Sorted()...)
		}
		if len(problems) > 0 {
			return problems
		}
		return nil
	}
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// Interfaces returns the package folders that the files list. Their problems are for Load to report.
func Interfaces(files ...string) (folders []string) {
	for _, path := range files {
		f := &file{Reader: yamlnode.Reader{File: path}}
		for _, pair := range f.Pairs(f.Document(), "nodes") {
			if pair.Name == interfacesKey {
				folders = append(folders, f.folders(pair.Value)...)
			}
		}
	}
	return folders
}

// A file is a YAML file being read.
type file struct {
	yamlnode.Reader
	types *dynamic.Library
	nodes []declaration
}

// A declaration is a node that has been read without a problem.
type declaration struct {
	key      *yaml.Node
	register registration
}

type registration = func(*bt.Registry, *rosaction.Env) error

// readForAny reads a file for d. With no distribution named, the newest that
// gives the fewest problems stands in, so that a tree can be checked anywhere.
func readForAny(path string, d distro.Distro, getenv func(string) string) *file {
	if d != 0 {
		return read(path, d, getenv)
	}
	var best *file
	for _, candidate := range slices.Backward(distro.All()) {
		if f := read(path, candidate, getenv); best == nil || len(f.Problems) < len(best.Problems) {
			best = f
		}
		if len(best.Problems) == 0 {
			break
		}
	}
	return best
}

func read(path string, d distro.Distro, getenv func(string) string) *file {
	f := &file{Reader: yamlnode.Reader{File: path}}
	pairs := f.Pairs(f.Document(), "the names of nodes, each with its declaration")
	_, pairs = f.takeReplaced(pairs)
	config := dynamic.Config{Distro: d, Getenv: getenv}
	if i := slices.IndexFunc(pairs, func(p yamlnode.Pair) bool { return p.Name == interfacesKey }); i >= 0 {
		config.Folders = f.folders(pairs[i].Value)
		pairs = slices.Delete(pairs, i, i+1)
	}
	var err error
	if f.types, err = dynamic.NewLibrary(config); err != nil {
		f.Problems.Errorf(diag.Pos{File: path}, "%v", err)
		return f
	}
	for _, pair := range pairs {
		if register := f.readNode(pair); register != nil {
			f.nodes = append(f.nodes, declaration{pair.Key, register})
		}
	}
	return f
}

// folders reads the list of package folders, which are relative to the file.
func (f *file) folders(list *yaml.Node) (folders []string) {
	items, _ := f.List(list, "a list of package folders")
	for _, item := range items {
		path, ok := f.Text(item, "a package folder")
		if !ok {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.File), path)
		}
		if _, err := msgdef.OpenFolder(path); err != nil {
			f.Errorf(item, "%v", err)
		} else {
			folders = append(folders, path)
		}
	}
	return folders
}

func (f *file) register(r *bt.Registry, env *rosaction.Env) {
	for _, node := range f.nodes {
		if err := node.register(r, env); err != nil {
			f.Errorf(node.key, "%v", err)
		}
	}
}

package msggen

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/internal/shipped"
	"github.com/bt-navigator/bt_navigator/internal/textfile"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const shippedRoot = module + "/msgs"

// Shipped generates the packages under msgs/: the interfaces that it has, those that are added, and all that they use.
//
// A package's definitions for a distribution come from the first of its folders that has the package at any depth,
// as a checkout or an install does. If none has it, they stay as they are.
func Shipped(folders map[distro.Distro][]string, added ...string) (Output, error) {
	sources := map[distro.Distro]msgdef.Source{}
	var queue []msgdef.Name
	for _, d := range distro.All() {
		packages, err := findPackages(folders[d])
		if err != nil {
			return Output{}, err
		}
		current := shipped.For(d)
		sources[d], queue = overlay{packages, current}, append(queue, current.Names()...)
	}
	g := newGenerator(func(d distro.Distro) []msgdef.Source { return []msgdef.Source{sources[d]} })
	g.importOf, g.licenceOf = shippedImport, shippedLicence
	for _, text := range added {
		names, err := expand(g.libraries[distro.Lyrical], text)
		if err != nil {
			return Output{}, err
		}
		queue = append(queue, names...)
	}
	loaded := map[msgdef.Name][]version{}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; loaded[name] == nil {
			versions, err := g.versions(name)
			if err != nil {
				return Output{}, err
			}
			loaded[name] = versions
			for _, v := range versions {
				queue = append(queue, dependencies(v.Interface)...)
			}
		}
	}
	return g.generateShipped(loaded)
}

func (g *generator) generateShipped(loaded map[msgdef.Name][]version) (Output, error) {
	out := Output{Files: g.files}
	var catalog [][]version
	for _, name := range slices.SortedFunc(maps.Keys(loaded), msgdef.Name.Compare) {
		if err := g.generate(loaded[name]); err != nil {
			return Output{}, err
		}
		catalog = append(catalog, loaded[name])
		out.Whole = slices.Compact(append(out.Whole, name.Package))
	}
	var err error
	out.Files["catalog.go"], err = catalogSource(catalog)
	return out, err
}

// catalogSource writes the function that lists every shipped interface as data.
func catalogSource(catalog [][]version) ([]byte, error) {
	f := newFile(shippedRoot, shippedImport)
	f.linef("// Catalog returns every interface that has a generated package, in order of name.")
	f.linef("func Catalog() []Interface {\nreturn []Interface{")
	for _, versions := range catalog {
		var parts []string
		for _, part := range versions[0].Parts {
			parts = append(parts, fmt.Sprintf("%s.TypeFor[%s]()", f.use("reflect"), f.qualify(part.Name, structName(part.Name))))
		}
		f.linef("{\nName: %q,\nParts: []reflect.Type{%s},\nLayouts: []Layout{", versions[0].Name, strings.Join(parts, ", "))
		var same []distro.Distro
		for i, v := range versions {
			same = append(same, v.distro)
			if i+1 == len(versions) || versions[i+1].String() != v.String() {
				f.linef("{distro.SetOf(%s), %q},", f.distros(same), v.String())
				same = nil
			}
		}
		f.linef("},\n},")
	}
	f.linef("}\n}")
	return f.source("// Source: the ROS 2 packages named below; each generated package gives its licence.\n")
}

func shippedImport(name msgdef.Name) string { return shippedRoot + "/" + name.Package }

func shippedLicence(pkg string) string {
	if pkg == "btcpp_ros2_interfaces" {
		return "MIT"
	}
	if slices.Contains([]string{"bond", "tf2_msgs", "unique_identifier_msgs"}, pkg) {
		return "BSD-3-Clause"
	}
	return "Apache-2.0"
}

// An overlay replaces whole packages of another source.
type overlay struct {
	packages map[string]msgdef.Source
	rest     msgdef.Source
}

func (o overlay) of(pkg string) msgdef.Source { return cmp.Or(o.packages[pkg], o.rest) }

func (o overlay) Find(name msgdef.Name) (*msgdef.Interface, error) {
	return o.of(name.Package).Find(name)
}

func (o overlay) List(pkg string) []msgdef.Name { return o.of(pkg).List(pkg) }

// findPackages returns the interface packages in and below some folders.
func findPackages(roots []string) (map[string]msgdef.Source, error) {
	packages := map[string]msgdef.Source{}
	for _, root := range roots {
		found := false
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() || !slices.Contains(msgdef.Kinds(), msgdef.Kind(entry.Name())) {
				return err
			}
			// Installs have such folders for headers and Python too, which hold no definitions.
			if folder, err := msgdef.OpenFolder(filepath.Dir(filepath.Join(root, name))); err == nil {
				found, packages[folder.Package] = true, cmp.Or(packages[folder.Package], msgdef.Source(folder))
			}
			return fs.SkipDir
		})
		if err == nil && !found {
			err = errors.New("no package here has .msg, .srv or .action files")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, textfile.Cause(err))
		}
	}
	return packages, nil
}

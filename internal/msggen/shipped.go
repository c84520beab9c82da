package msggen

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

const shippedRoot = module + "/msgs"

// Shipped generates the packages under msgs/ from a folder that is laid out as
// <distribution>/<package>/{msg,srv,action}.
func Shipped(root string) (Output, error) {
	g := newGenerator(func(d distro.Distro) []msgdef.Source {
		return []msgdef.Source{msgdef.Share(filepath.Join(root, d.String()))}
	})
	g.importOf, g.licenceOf = shippedImport, shippedLicence
	var names []msgdef.Name
	for d, library := range g.libraries {
		packages, err := os.ReadDir(filepath.Join(root, d.String()))
		if err != nil {
			return Output{}, err
		}
		for _, pkg := range packages {
			names = append(names, library.List(pkg.Name())...)
		}
	}
	slices.SortFunc(names, msgdef.Name.Compare)

	out := Output{Files: g.files}
	var catalog [][]version
	for _, name := range slices.DeleteFunc(slices.Compact(names), unused) {
		versions, err := g.versions(name)
		if err == nil {
			err = g.generate(versions)
		}
		if err != nil {
			return Output{}, err
		}
		catalog = append(catalog, versions)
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
	if slices.Contains([]string{"bond", "tf2_msgs", "unique_identifier_msgs"}, pkg) {
		return "BSD-3-Clause"
	}
	return "Apache-2.0"
}

// unused reports whether the navigator has no use for an interface.
func unused(name msgdef.Name) bool {
	switch name.Package {
	case "diagnostic_msgs":
		return true
	case "tf2_msgs":
		return name.Type != "TFMessage"
	default:
		return false
	}
}

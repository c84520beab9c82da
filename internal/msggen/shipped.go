package msggen

import (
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
func Shipped(root string) (Files, error) {
	g := &generator{
		libraries: map[distro.Distro]*msgdef.Library{},
		importOf:  shippedImport,
		licenceOf: shippedLicence,
		files:     Files{},
		declared:  map[string]msgdef.Pos{},
	}
	var names []msgdef.Name
	for _, d := range distro.All() {
		share := filepath.Join(root, d.String())
		g.libraries[d] = msgdef.NewLibrary(msgdef.Share(share))
		packages, err := os.ReadDir(share)
		if err != nil {
			return nil, err
		}
		for _, pkg := range packages {
			names = append(names, g.libraries[d].List(pkg.Name())...)
		}
	}
	slices.SortFunc(names, func(a, b msgdef.Name) int { return strings.Compare(a.String(), b.String()) })
	for _, name := range slices.DeleteFunc(slices.Compact(names), unused) {
		versions, err := g.versions(name)
		if err != nil {
			return nil, err
		}
		if err := g.generate(versions); err != nil {
			return nil, err
		}
	}
	return g.files, nil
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

package msgdef

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/textfile"
)

const maxFileSize = 1 << 20

// Source is a place that holds definitions.
type Source interface {
	// Find returns the named interface, or nil if the source does not have it.
	Find(name Name) (*Interface, error)
	// List returns the interfaces that the source has of a package.
	List(pkg string) []Name
}

// Folder is the folder of one package, with msg, srv and action folders in it.
type Folder struct{ Package, Path string }

// Find implements Source.
func (f Folder) Find(name Name) (*Interface, error) {
	if name.Package != f.Package {
		return nil, nil
	}
	file := filepath.Join(f.Path, string(name.Kind), name.Type+"."+string(name.Kind))
	text, err := textfile.Read(file, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return Parse(name, file, string(text))
}

// List implements Source.
func (f Folder) List(pkg string) []Name {
	if pkg != f.Package {
		return nil
	}
	var names []Name
	for _, kind := range Kinds() {
		entries, _ := os.ReadDir(filepath.Join(f.Path, string(kind))) // most packages lack a kind
		for _, entry := range entries {
			if base, ok := strings.CutSuffix(entry.Name(), "."+string(kind)); ok && typeName.MatchString(base) {
				names = append(names, Name{pkg, kind, base})
			}
		}
	}
	return names
}

// Share is a folder of package folders, such as the share folder of a ROS install.
type Share string

// Installed returns the installs of an AMENT_PREFIX_PATH, overlays first.
func Installed(amentPrefixPath string) []Source {
	var sources []Source
	for _, prefix := range filepath.SplitList(amentPrefixPath) {
		if prefix != "" {
			sources = append(sources, Share(filepath.Join(prefix, "share")))
		}
	}
	return sources
}

// Folder returns the folder that a package has, or would have, in s.
func (s Share) Folder(pkg string) Folder { return Folder{pkg, filepath.Join(string(s), pkg)} }

// Find implements Source.
func (s Share) Find(name Name) (*Interface, error) { return s.Folder(name.Package).Find(name) }

// List implements Source.
func (s Share) List(pkg string) []Name { return s.Folder(pkg).List(pkg) }

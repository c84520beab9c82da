package msgdef

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/beevik/etree"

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

// OpenFolder returns the package at path. Its name is the one in package.xml,
// or the folder's if there is no such file.
func OpenFolder(path string) (Folder, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return Folder{}, err
	}
	if _, err := os.Stat(path); err != nil {
		return Folder{}, Pos{File: path}.Errorf("%w", textfile.Cause(err))
	}
	f := Folder{Package: filepath.Base(absolute), Path: path}
	names, err := f.manifest("name")
	if err != nil {
		return Folder{}, err
	}
	if len(names) > 0 {
		f.Package = names[0]
	}
	if len(f.List(f.Package)) == 0 {
		return Folder{}, Pos{File: path}.Errorf("no interfaces here: expected a package folder with files such as msg/Name.msg, srv/Name.srv or action/Name.action")
	}
	if !lowerName.MatchString(f.Package) {
		return Folder{}, Pos{File: path}.Errorf("%q is not a ROS package name: give one in package.xml, or rename the folder", f.Package)
	}
	return f, nil
}

// Licence returns the licences that the package's package.xml states, if any.
func (f Folder) Licence() string {
	licences, _ := f.manifest("license") // it only adds to a comment
	return strings.Join(licences, ", ")
}

// manifest returns the text of each element of package.xml with the given tag.
func (f Folder) manifest(tag string) ([]string, error) {
	file := filepath.Join(f.Path, "package.xml")
	text, err := textfile.Read(file, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	doc := etree.NewDocument()
	if err == nil {
		err = doc.ReadFromBytes(text)
	}
	if err != nil {
		return nil, Pos{File: file}.Errorf("%w", textfile.Cause(err))
	}
	var values []string
	for _, element := range doc.FindElements("/package/" + tag) {
		values = append(values, strings.Join(strings.Fields(element.Text()), " "))
	}
	return values, nil
}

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

package msgdef

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/bt-navigator/bt_navigator/internal/textfile"
)

const (
	maxFileSize = 1 << 20
	// maxFolders ends the search of a folder that is no package, such as a home folder.
	maxFolders   = 1000
	manifestName = "package.xml"
)

// Source is a place that holds definitions.
type Source interface {
	// Find returns the named interface, or nil if the source does not have it.
	Find(name Name) (*Interface, error)
	// List returns the interfaces that the source has of a package.
	List(pkg string) []Name
}

// Folder is the folder of one package. As in ROS 2, a file's extension decides its kind, and it may be in any subfolder.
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
	file := filepath.Join(f.Path, manifestName)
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
	if _, err := os.Lstat(file); err != nil {
		switch found := f.files()[name]; len(found) {
		case 0:
			return nil, nil
		case 1:
			file = found[0]
		default:
			return nil, Pos{File: found[0]}.Errorf("%s is defined here and in %s: remove one", name, found[1])
		}
	}
	text, err := textfile.Read(file, maxFileSize)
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
	return slices.SortedFunc(maps.Keys(f.files()), Name.Compare)
}

// files returns the interface files in the folder, without those of hidden folders and of other packages.
func (f Folder) files() map[Name][]string {
	files := map[Name][]string{}
	folders := []string{f.Path}
	for i := 0; i < min(len(folders), maxFolders); i++ {
		entries, _ := os.ReadDir(folders[i]) // most installs lack the package
		if i > 0 && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == manifestName }) {
			continue
		}
		for _, entry := range entries {
			path := filepath.Join(folders[i], entry.Name())
			base, extension, _ := strings.Cut(entry.Name(), ".")
			switch name := (Name{f.Package, Kind(extension), base}); {
			case slices.Contains(Kinds(), name.Kind) && typeName.MatchString(base):
				files[name] = append(files[name], path)
			case entry.IsDir() && base != "", i == 0 && slices.Contains(Kinds(), Kind(entry.Name())): // msg may be a link
				folders = append(folders, path)
			}
		}
	}
	return files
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

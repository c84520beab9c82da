package btxml

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/textfile"
)

// Options say where files are found. The zero value suits a ROS 2 install.
type Options struct {
	// PackageDir returns the share folder of a ROS package, for <include ros_pkg="…">.
	// If nil, packages are looked up in AMENT_PREFIX_PATH.
	PackageDir func(name string) (string, error)
	// FS, if not nil, is read in place of the machine's files.
	FS fs.FS
	// IncludeFromWorkingFolder looks there for the first file's includes, before it looks beside that file.
	IncludeFromWorkingFolder bool
}

// ReadFile reads a tree file and its includes. The error is a bt.Diagnostics, and quotes nothing from a file
// that is not a tree. If only includes or models are at fault, the rest of the document is returned with
// the error, for callers that report every problem at once.
func ReadFile(path string, o Options) (*Document, error) {
	l := newLoader(o)
	text, err := l.read(path)
	if err != nil {
		l.problems.Errorf(diag.Pos{File: path}, "%v", err)
		return l.result(nil)
	}
	return l.result(l.add(path, text))
}

// ReadModels returns the entries of a file's TreeNodesModel, of which there must be some.
func ReadModels(path string, o Options) ([]Model, error) {
	doc, err := ReadFile(path, o)
	if err != nil {
		return nil, err
	}
	if len(doc.Models) == 0 {
		return nil, fmt.Errorf("%s has no <TreeNodesModel> entries", path)
	}
	return doc.Models, nil
}

// Parse is ReadFile for the content of a file. The name appears in positions, and includes are relative to its folder.
func Parse(name string, data []byte, o Options) (*Document, error) {
	l := newLoader(o)
	text, err := textfile.Decode(data)
	if err != nil {
		l.problems.Errorf(diag.Pos{File: name}, "%v", err)
		return l.result(nil)
	}
	return l.result(l.add(name, text))
}

// AmentPackageDir returns an Options.PackageDir that searches a list of install prefixes, as found in AMENT_PREFIX_PATH.
func AmentPackageDir(prefixPath string) func(name string) (string, error) {
	return func(name string) (string, error) {
		for _, prefix := range filepath.SplitList(prefixPath) {
			marker, err := os.Stat(filepath.Join(prefix, "share/ament_index/resource_index/packages", name))
			if err == nil && !marker.IsDir() {
				return filepath.Join(prefix, "share", name), nil
			}
		}
		return "", fmt.Errorf("the ROS package %q is not in AMENT_PREFIX_PATH; source its workspace", name)
	}
}

type loader struct {
	Options
	doc      Document
	problems diag.Diagnostics
	reading  []string // the files whose includes are being read, outermost first

	bytes, files, items int // spent so far
}

func newLoader(o Options) *loader {
	if o.FS == nil {
		o.FS = textfile.OS{}
	}
	if o.PackageDir == nil {
		o.PackageDir = AmentPackageDir(os.Getenv("AMENT_PREFIX_PATH"))
	}
	return &loader{Options: o, doc: Document{fsys: o.FS}}
}

func (l *loader) result(root *Element) (*Document, error) {
	if root == nil {
		return nil, l.problems
	}
	doc := l.doc
	doc.Root, doc.Main = root, root.Value("main_tree_to_execute")
	doc.Format = FormatOf(root)
	if len(l.problems) > 0 {
		return &doc, l.problems.Sorted()
	}
	return &doc, nil
}

// FormatOf returns the BTCPP_format of a <root>, or 0. Upstream takes any text there, so "4.0" is 4 and a word is no format at all.
func FormatOf(root *Element) int {
	major, _, _ := strings.Cut(strings.TrimSpace(root.Value("BTCPP_format")), ".")
	format, _ := strconv.Atoi(major)
	return format
}

func (l *loader) read(path string) ([]byte, error) {
	l.files++
	text, err := textfile.ReadFS(l.FS, path, MaxBytes)
	if err != nil {
		return nil, textfile.Cause(err)
	}
	l.doc.Files = append(l.doc.Files, File{Path: path, Digest: sha256.Sum256(text)})
	return text, nil
}

// exhausted reports whether a limit was passed, after which nothing more is read.
func (l *loader) exhausted() bool {
	return l.bytes > MaxBytes || l.files > MaxFiles || l.items > MaxItems
}

// add puts one file into the document and returns its root, or nil if it has none to offer.
func (l *loader) add(path string, text []byte) *Element {
	l.bytes += len(text)
	if l.bytes > MaxBytes {
		l.problems.Errorf(diag.Pos{File: path}, "the tree is too large: the limit is %d bytes, includes counted", MaxBytes)
		return nil
	}
	root, problem := l.parseRoot(path, text)
	if problem != nil {
		l.problems = append(l.problems, *problem)
		return nil
	}
	l.reading = append(l.reading, filepath.Clean(path))
	for _, include := range root.children("include") {
		if l.exhausted() {
			break
		}
		if err := l.include(include); err != nil {
			l.problems.Errorf(include.Pos, "%v", err)
		}
	}
	l.reading = l.reading[:len(l.reading)-1]

	for i, models := range root.children("TreeNodesModel") {
		if i > 0 {
			l.problems.Errorf(models.Pos, "a file can have only one <TreeNodesModel>")
		}
		l.doc.Models = append(l.doc.Models, readModels(models)...)
	}
	l.doc.Trees = append(l.doc.Trees, root.children("BehaviorTree")...)
	return root
}

func (l *loader) include(e *Element) error {
	path, err := l.locate(e)
	if err != nil {
		return err
	}
	if first := slices.Index(l.reading, path); first >= 0 {
		return fmt.Errorf("recursive include: %s includes %s", strings.Join(l.reading[first:], " includes "), path)
	}
	text, err := l.read(path)
	if l.files > MaxFiles {
		return fmt.Errorf("too many includes: the limit is %d files", MaxFiles)
	}
	if err != nil {
		return fmt.Errorf("cannot include %s: %w", path, err)
	}
	if root := l.add(path, text); root != nil {
		l.doc.Included = append(l.doc.Included, root)
	}
	return nil
}

// locate returns the file that an <include> names.
func (l *loader) locate(e *Element) (string, error) {
	path := e.Value("path")
	if path == "" {
		return "", errors.New("<include> needs a path attribute")
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	dir := filepath.Dir(e.Pos.File)
	if pkg, ok := e.Attr("ros_pkg"); ok {
		var err error
		if dir, err = l.PackageDir(pkg.Value); err != nil {
			return "", fmt.Errorf("cannot include %s: %w", path, err)
		}
	} else if l.IncludeFromWorkingFolder && len(l.reading) == 1 {
		if _, err := fs.Stat(l.FS, filepath.Clean(path)); err == nil {
			dir = "."
		}
	}
	return filepath.Join(dir, path), nil
}

func (e *Element) children(tag string) []*Element {
	var found []*Element
	for _, child := range e.Children {
		if child.Tag == tag {
			found = append(found, child)
		}
	}
	return found
}

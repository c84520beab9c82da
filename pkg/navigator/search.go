package navigator

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
)

// A search finds trees by ID in bt_search_directories, as Lyrical does, and Kilted for subtrees.
//
// A document gets only the files that it uses, so that a broken or edited file
// beside them neither fails nor reloads it.
type search struct {
	node  *ros.Node
	files btxml.Options
	dirs  []string // empty: Nav2's own folder, if it is installed
	byID  bool     // a goal may name its tree by ID, and not only its subtrees
	extra []string // files to search before the folders

	pinned *folderFiles // nil unless the folders are read only at activation
}

// folderFiles are what the folders hold.
type folderFiles struct {
	docs   []*btxml.Document
	broken []string // why files were left out
}

// A catalog maps each tree ID to the document that defines it.
type catalog struct {
	docs   map[string]*btxml.Document
	broken []string // why files were left out
}

// read returns the tree that name stands for, a file if it ends in .xml and
// otherwise an ID, with the subtrees that it takes from other files.
func (s *search) read(name string) (*btxml.Document, error) {
	if strings.HasSuffix(name, ".xml") || !s.byID {
		doc, err := btxml.ReadFile(name, s.files)
		if err != nil || len(undefinedSubtrees(doc)) == 0 {
			return doc, err
		}
		return s.catalog(doc).complete(*doc), nil
	}
	found := s.catalog(nil)
	doc, ok := found.docs[name]
	if !ok {
		return nil, found.unknown(name)
	}
	named := *doc
	named.Main = name
	return found.complete(named), nil
}

// catalog lists first's trees (if any), then those in the folders, then the
// built-in ones. A file is left out if an earlier one has any of its IDs.
func (s *search) catalog(first *btxml.Document) catalog {
	files := s.inFolders()
	c := catalog{docs: map[string]*btxml.Document{}, broken: files.broken}
	if first != nil {
		c.add(first)
	}
	for _, doc := range files.docs {
		if rival := c.add(doc); rival != nil && rival != first {
			s.node.Logger().Warn(fmt.Sprintf("%s is left out: it shares a tree ID with %s", doc.Root.Pos.File, rival.Root.Pos.File))
		}
	}
	for _, action := range []string{toPose, throughPoses} {
		if doc, err := builtIn(s.node.Distro(), action); err == nil {
			c.add(doc)
		}
	}
	return c
}

// treeIDs lists the trees in the folders, in order.
func (s *search) treeIDs() []string {
	c := catalog{docs: map[string]*btxml.Document{}}
	for _, doc := range s.inFolders().docs {
		c.add(doc)
	}
	return slices.Sorted(maps.Keys(c.docs))
}

func (s *search) inFolders() folderFiles {
	if s.pinned != nil {
		return *s.pinned
	}
	return s.readFolders()
}

func (s *search) readFolders() (files folderFiles) {
	for _, file := range s.xmlFiles() {
		if doc, err := btxml.ReadFile(file, s.files); err != nil {
			files.broken = append(files.broken, err.Error())
			s.node.Logger().Warn(fmt.Sprintf("A file in a folder of trees is left out: %v", err))
		} else {
			files.docs = append(files.docs, doc)
		}
	}
	return files
}

func (s *search) xmlFiles() []string {
	files := slices.Clone(s.extra)
	for _, dir := range s.folders() {
		entries, err := s.readDir(dir)
		if err != nil {
			s.node.Logger().Warn(fmt.Sprintf("A folder of trees is left out: %v", err))
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".xml") {
				files = append(files, path.Join(dir, entry.Name()))
			}
		}
	}
	return files
}

func (s *search) folders() []string {
	if folder, ok := stockFolder(s.files); ok && len(s.dirs) == 0 {
		return []string{folder}
	}
	return s.dirs
}

func (s *search) readDir(dir string) ([]fs.DirEntry, error) {
	if s.files.FS == nil {
		return os.ReadDir(dir)
	}
	return fs.ReadDir(s.files.FS, dir)
}

// add lists a document's trees, or returns the document that already has one of their IDs.
func (c catalog) add(doc *btxml.Document) (rival *btxml.Document) {
	for _, tree := range doc.Trees {
		if rival := c.docs[tree.Value("ID")]; rival != nil {
			return rival
		}
	}
	for _, tree := range doc.Trees {
		if id := tree.Value("ID"); id != "" {
			c.docs[id] = doc
		}
	}
	return nil
}

func (c catalog) unknown(id string) error {
	message := fmt.Sprintf("no tree in the folders that are searched has the ID %q (the name of a file must end in .xml)", id)
	if suggestion, ok := diag.Suggest(id, slices.Collect(maps.Keys(c.docs))); ok {
		message += fmt.Sprintf("; did you mean %q?", suggestion)
	}
	for _, reason := range c.broken {
		message += "\nleft out: " + reason
	}
	return errors.New(message)
}

// complete adds the files that define doc's subtrees, and theirs in turn.
// Building the tree reports any that are still undefined.
func (c catalog) complete(doc btxml.Document) *btxml.Document {
	if doc.Main == "" && len(doc.Trees) == 1 {
		doc.Main = doc.Trees[0].Value("ID")
	}
	for {
		wanted := undefinedSubtrees(&doc)
		i := slices.IndexFunc(wanted, func(id string) bool { return c.docs[id] != nil })
		if i < 0 {
			return &doc
		}
		other := c.docs[wanted[i]]
		doc.Trees = slices.Concat(other.Trees, doc.Trees)
		doc.Models = slices.Concat(other.Models, doc.Models)
		doc.Files = slices.Concat(doc.Files, other.Files)
	}
}

func undefinedSubtrees(doc *btxml.Document) (ids []string) {
	defined := map[string]bool{}
	for _, tree := range doc.Trees {
		defined[tree.Value("ID")] = true
	}
	var visit func(elements []*btxml.Element)
	visit = func(elements []*btxml.Element) {
		for _, e := range elements {
			if id := e.Value("ID"); e.Tag == "SubTree" && !defined[id] {
				ids = append(ids, id)
			}
			visit(e.Children)
		}
	}
	visit(doc.Trees)
	return ids
}

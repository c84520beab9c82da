// Package btxml reads BehaviorTree.CPP XML files into elements that know their line and column.
//
// It judges the syntax, the root element, includes, node models and the size limits. What the
// elements of a tree mean is package bt's concern.
package btxml

import (
	"crypto/sha256"
	"io/fs"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/textfile"
)

// Limits on what is read. All but MaxDepth count a file and everything it includes together.
const (
	MaxBytes = 16 << 20  // size of the text
	MaxFiles = 1000      // a file counts each time it is included
	MaxItems = 1_000_000 // elements and attributes
	MaxDepth = 500       // elements within elements
)

// Attr is an attribute, with its entities resolved. Pos is where its name starts.
type Attr struct {
	Name, Value string
	Pos         diag.Pos
}

// Element is an XML element. Pos is where its `<` stands.
type Element struct {
	Tag      string
	Attrs    []Attr
	Children []*Element
	Text     string // what precedes the first child, without the space around it
	Pos      diag.Pos

	end place
}

// EndPos returns where the element's end tag stands, unless it has none.
func (e *Element) EndPos() (pos diag.Pos, closed bool) { return e.end.in(e.Pos.File), e.end != place{} }

// Attr returns the attribute of that name.
func (e *Element) Attr(name string) (Attr, bool) {
	for i := range e.Attrs {
		if e.Attrs[i].Name == name {
			return e.Attrs[i], true
		}
	}
	return Attr{}, false
}

// Value returns the value of an attribute, or "" if it is absent.
func (e *Element) Value(name string) string {
	attr, _ := e.Attr(name)
	return attr.Value
}

// Document is a file with everything it includes. Callers must not change it.
type Document struct {
	Root   *Element // <root> of the first file
	Format int      // its BTCPP_format, 0 if absent
	Main   string   // its main_tree_to_execute, "" if absent

	Included []*Element // the <root> of every included file

	// Trees holds every <BehaviorTree>, those of a file's includes before its own.
	// Of two with one ID, the later is the one that counts.
	Trees  []*Element
	Models []Model // in the same order
	Files  []File  // every file read; text given to Parse is not one
	Stray  []Stray

	fsys fs.FS
}

// Stray is the first line of some text among the nodes of a tree, which means nothing there.
type Stray struct {
	Text string
	Pos  diag.Pos
}

const maxStray = 100 // that are noted in one file

// File is a file that went into a Document.
type File struct {
	Path   string
	Digest [sha256.Size]byte // of its text
}

// Changed reads the document's files again, and reports whether any differs or is gone.
func (d *Document) Changed() bool {
	return slices.ContainsFunc(d.Files, func(f File) bool {
		text, err := textfile.ReadFS(d.fsys, f.Path, MaxBytes)
		return err != nil || sha256.Sum256(text) != f.Digest
	})
}

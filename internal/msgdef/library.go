package msgdef

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

// maxFixedSize limits the bytes that a message takes with all its sequences
// empty. Every value is at least that large, so a typo could exhaust memory.
const maxFixedSize = 64 << 20

// ErrUnknown means that no source has a type.
var ErrUnknown = errors.New("unknown type")

// Library loads interfaces, with the messages that they use, from the first
// source that has each.
type Library struct {
	sources []Source
	loaded  map[Name]*Interface
	loading map[Name]bool
	sizes   map[Name]int
}

// NewLibrary returns a library over sources, in order of precedence.
func NewLibrary(sources ...Source) *Library {
	return &Library{sources: sources, loaded: map[Name]*Interface{}, loading: map[Name]bool{}, sizes: map[Name]int{}}
}

// Load returns an interface, once all that it uses has loaded too.
func (l *Library) Load(name Name) (*Interface, error) {
	if in, ok := l.loaded[name]; ok {
		return in, nil
	}
	in, err := l.find(name)
	if err != nil {
		return nil, err
	}
	if in == nil {
		return nil, l.unknown(name)
	}
	return in, l.resolve(in)
}

func (l *Library) find(name Name) (*Interface, error) {
	for _, source := range l.sources {
		if in, err := source.Find(name); in != nil || err != nil {
			return in, err
		}
	}
	return nil, nil
}

func (l *Library) resolve(in *Interface) error {
	l.loading[in.Name] = true
	defer delete(l.loading, in.Name)
	for _, part := range in.Parts {
		size := 0
		for _, f := range part.Fields {
			if err := l.resolveField(f); err != nil {
				return err
			}
			fieldSize := l.minSize(f.Type)
			if fieldSize > int64(maxFixedSize-size) {
				return f.Pos.Errorf("field %s makes every %s larger than %d MiB", f.Name, part.Name, maxFixedSize>>20)
			}
			size += int(fieldSize)
		}
		l.sizes[part.Name] = max(size, 1)
	}
	l.loaded[in.Name] = in
	return nil
}

func (l *Library) resolveField(f Field) error {
	name := f.Type.Message
	if f.Type.Base != Nested || l.loaded[name] != nil {
		return nil
	}
	if l.loading[name] {
		return f.Pos.Errorf("%s contains itself", name)
	}
	in, err := l.find(name)
	if err != nil {
		return err
	}
	if in == nil {
		return f.Pos.Errorf("%w", l.unknown(name))
	}
	return l.resolve(in)
}

func (l *Library) unknown(name Name) error {
	known := l.List(name.Package)
	if len(known) == 0 {
		return fmt.Errorf("%w %s: found no package %s; source the workspace that installs it, or name its folder",
			ErrUnknown, name, name.Package)
	}
	types := make([]string, len(known))
	for i, other := range known {
		types[i] = other.Type
	}
	if closest, ok := diag.Suggest(name.Type, types); ok {
		return fmt.Errorf("%w %s; did you mean %s?", ErrUnknown, name, known[slices.Index(types, closest)])
	}
	return fmt.Errorf("%w %s: if it exists, source the workspace that installs it, or name its package's folder", ErrUnknown, name)
}

// List returns the interfaces that the sources have of a package.
func (l *Library) List(pkg string) []Name {
	var names []Name
	for _, source := range l.sources {
		names = append(names, source.List(pkg)...)
	}
	return names
}

// Message returns the message that a field of a loaded interface names.
func (l *Library) Message(name Name) *Message { return l.loaded[name].Parts[0] }

// ElementSize returns the fewest bytes that one element of a loaded field takes.
func (l *Library) ElementSize(t Type) int {
	if t.Base == Nested {
		return l.sizes[t.Message]
	}
	return primitives[t.Base].size
}

func (l *Library) minSize(t Type) int64 {
	switch t.Shape {
	case Sequence:
		return 4
	case Array:
		return int64(t.Len) * int64(l.ElementSize(t))
	default:
		return int64(l.ElementSize(t))
	}
}

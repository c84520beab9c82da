// Package msgdef reads ROS 2 interface definitions: .msg, .srv and .action
// files. The code generator and the run-time types are both built on it.
package msgdef

import (
	"fmt"
	"strings"
)

// Kind is the kind of an interface. It is also the folder and the extension of
// its file.
type Kind string

// The kinds of interface.
const (
	Msg    Kind = "msg"
	Srv    Kind = "srv"
	Action Kind = "action"
)

// Kinds returns every kind of interface.
func Kinds() []Kind { return []Kind{Msg, Srv, Action} }

// partSuffixes returns what is added to an interface's name to name each of its messages.
func (k Kind) partSuffixes() []string {
	switch k {
	case Srv:
		return []string{"_Request", "_Response"}
	case Action:
		return []string{"_Goal", "_Result", "_Feedback"}
	default:
		return []string{""}
	}
}

// Name is the name of an interface, or of a message within one.
type Name struct {
	Package string
	Kind    Kind
	Type    string
}

// ParseName reads "pkg/kind/Type", or "pkg/Type", which is of the given kind.
func ParseName(text string, kind Kind) (Name, error) {
	parts := strings.Split(text, "/")
	name := Name{Package: parts[0], Kind: kind, Type: parts[len(parts)-1]}
	shaped := len(parts) == 2 || len(parts) == 3 && parts[1] == string(kind)
	if !shaped || !lowerName.MatchString(name.Package) || !typeName.MatchString(name.Type) {
		return Name{}, fmt.Errorf("%q is not a type name of the form package/%s/Type", text, kind)
	}
	return name, nil
}

func (n Name) String() string { return n.Package + "/" + string(n.Kind) + "/" + n.Type }

// Compare orders names alphabetically.
func (n Name) Compare(other Name) int { return strings.Compare(n.String(), other.String()) }

// With returns the name with a suffix such as "_Request".
func (n Name) With(suffix string) Name {
	n.Type += suffix
	return n
}

// Pos is a place in a definition. Line is 0 for the file as a whole.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Errorf returns an error that starts with the position.
func (p Pos) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// Interface is the content of one file.
type Interface struct {
	Name Name
	Pos  Pos
	// Parts holds a message; a request and a response; or a goal, a result and feedback.
	Parts []*Message
}

// Message is a list of fields.
type Message struct {
	Name      Name
	Fields    []Field
	Constants []Constant
}

// Field is one field of a message.
type Field struct {
	Name string
	Type Type
	// Default has one value for each element, in the form of Constant.Value. It
	// is nil if the definition gives none.
	Default []string
	Pos     Pos
}

// Constant is a named value of a primitive type.
type Constant struct {
	Name string
	Type Type
	// Value is a string without its quotes, or a bool or number as strconv writes it.
	Value string
	Pos   Pos
}

// String writes the definition without comments, in a form that Parse reads back.
func (i *Interface) String() string {
	var b strings.Builder
	for n, part := range i.Parts {
		if n > 0 {
			b.WriteString(separator + "\n")
		}
		for _, c := range part.Constants {
			fmt.Fprintf(&b, "%s %s=%s\n", c.Type, c.Name, formatValue(c.Type, []string{c.Value}))
		}
		for _, f := range part.Fields {
			fmt.Fprintf(&b, "%s %s", f.Type, f.Name)
			if f.Default != nil {
				b.WriteString(" " + formatValue(f.Type, f.Default))
			}
			b.WriteString("\n")
		}
	}
	return b.String()
}

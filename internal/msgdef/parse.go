package msgdef

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const separator = "---"

var (
	lowerName  = regexp.MustCompile(`^[a-z](_?[a-z0-9])*$`)
	upperName  = regexp.MustCompile(`^[A-Z](_?[A-Z0-9])*$`)
	typeName   = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
	lineSyntax = regexp.MustCompile(`^(\S+)\s+([^\s=]+)\s*(=?)\s*(.*)$`)
)

// Parse reads the definition of an interface. It reports every faulty line,
// under the given file name.
func Parse(name Name, file, text string) (*Interface, error) {
	in := &Interface{Name: name, Pos: Pos{File: file}}
	for _, suffix := range name.Kind.partSuffixes() {
		in.Parts = append(in.Parts, &Message{Name: name.With(suffix)})
	}
	var errs []error
	part, pos := 0, in.Pos
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		pos.Line++
		// As in ROS 2, a # starts a comment even between quotes.
		line, _, _ = strings.Cut(line, "#")
		switch line = strings.TrimSpace(line); line {
		case "":
		case separator:
			if part++; part == len(in.Parts) {
				return nil, pos.Errorf("one %s too many: a .%s file has %d", separator, name.Kind, part-1)
			}
		default:
			if err := in.Parts[part].parseLine(line, pos); err != nil {
				errs = append(errs, pos.Errorf("%w", err))
			}
		}
	}
	if want := len(in.Parts) - 1; part < want {
		errs = append(errs, pos.Errorf("a .%s file needs %d %s between its parts, and this one has %d", name.Kind, want, separator, part))
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return in, nil
}

func (m *Message) parseLine(line string, pos Pos) error {
	match := lineSyntax.FindStringSubmatch(line)
	if match == nil {
		return fmt.Errorf("expected a type and a name, found %q", line)
	}
	t, err := parseType(match[1], m.Name.Package)
	if err != nil {
		return err
	}
	name, isConstant, value := match[2], match[3] != "", match[4]
	if isConstant {
		return m.addConstant(Constant{Name: name, Type: t, Pos: pos}, value)
	}
	return m.addField(Field{Name: name, Type: t, Pos: pos}, value)
}

func (m *Message) addField(f Field, value string) (err error) {
	if !lowerName.MatchString(f.Name) {
		return fmt.Errorf("field name %q must be lower_case, with single underscores between words", f.Name)
	}
	for _, other := range m.Fields {
		if other.Name == f.Name {
			return fmt.Errorf("field %s is already defined on line %d", f.Name, other.Pos.Line)
		}
	}
	if value != "" {
		if f.Default, err = parseDefault(f.Type, value); err != nil {
			return fmt.Errorf("default of %s: %w", f.Name, err)
		}
	}
	m.Fields = append(m.Fields, f)
	return nil
}

func (m *Message) addConstant(c Constant, value string) (err error) {
	if !upperName.MatchString(c.Name) {
		return fmt.Errorf("constant name %q must be UPPER_CASE; a field's default follows its name with no =", c.Name)
	}
	if c.Type.Base == Nested || c.Type.Shape != Single {
		return fmt.Errorf("constant %s must have a primitive type, not %s", c.Name, c.Type)
	}
	for _, other := range m.Constants {
		if other.Name == c.Name {
			return fmt.Errorf("constant %s is already defined on line %d", c.Name, other.Pos.Line)
		}
	}
	if c.Value, err = ParseScalar(c.Type, value); err != nil {
		return fmt.Errorf("value of %s: %w", c.Name, err)
	}
	m.Constants = append(m.Constants, c)
	return nil
}

package dynamic

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/msgdef"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
)

var pathStep = regexp.MustCompile(`^(\w+)(?:\[(\d{1,9})\])?$`)

// Path leads from a message to a part of it. It is looked up once and used often.
type Path struct {
	text  string
	steps []int // of a struct's field or a list's element
	typ   *Type

	entersSequence bool
}

// Type returns the type of what the path leads to.
func (p Path) Type() *Type { return p.typ }

// EntersSequence reports whether the path goes through an element of a
// sequence, which may not exist, and which copies of a message share.
func (p Path) EntersSequence() bool { return p.entersSequence }

func (p Path) String() string { return p.text }

// Path looks up a path such as "pose.position.x" or "poses[0].header". The path
// "." is the whole value. An error names the closest field.
func (t *Type) Path(text string) (Path, error) {
	p := Path{text: text, typ: t}
	if text == "." {
		return p, nil
	}
	for _, f := range t.fields { // the usual path, which needs no parsing
		if f.name == text {
			return Path{text: text, typ: f.typ, steps: []int{f.index}}, nil
		}
	}
	for step := range strings.SplitSeq(text, ".") {
		match := pathStep.FindStringSubmatch(step)
		if match == nil {
			return Path{}, fmt.Errorf("%q is not a field, nor a path such as pose.position.x or poses[0]", text)
		}
		f, err := p.typ.field(match[1])
		if err != nil {
			return Path{}, err
		}
		p.steps, p.typ = append(p.steps, f.index), f.typ
		if match[2] == "" {
			continue
		}
		index, _ := strconv.Atoi(match[2]) // at most nine digits
		if def := f.typ.def; def.Shape == msgdef.Single || def.Len > 0 && index >= def.Len {
			return Path{}, fmt.Errorf("%s is a %s, which has no element %d", f.name, f.typ, index)
		}
		p.steps, p.typ = append(p.steps, index), f.typ.element
		p.entersSequence = p.entersSequence || f.typ.def.Shape == msgdef.Sequence
	}
	return p, nil
}

func (t *Type) field(name string) (field, error) {
	if !t.isMessage() {
		return field{}, fmt.Errorf("a %s has no field %q: only a message has fields", t, name)
	}
	names := make([]string, len(t.fields))
	for i, f := range t.fields {
		if f.name == name {
			return f, nil
		}
		names[i] = f.name
	}
	return field{}, fmt.Errorf("%s has no field %q%s", t, name, yamlnode.Hint(name, names))
}

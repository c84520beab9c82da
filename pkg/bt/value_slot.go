package bt

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// slot is a key as one blackboard sees it: an entry of its own, or one further up that the key is remapped to.
//
// The rules for writing are BehaviorTree.CPP's, which checks and converts a write to a blackboard's own entry,
// but lets a write through a remapping replace the value.
type slot struct {
	*entry
	up  *slot // the key in the parent, if it is remapped
	own bool
}

// newSlot returns a slot with an empty entry of its own, next to it in memory.
func newSlot() *slot {
	both := new(struct {
		slot  slot
		entry entry
	})
	both.slot.entry = &both.entry
	return &both.slot
}

// create makes the key exist, with type t unless it has one already.
func (s *slot) create(t *valueType, by origin, d *dialect) error {
	if !s.exists() {
		s.declared, s.origin = t, by
	} else if s.declared.conflicts(t) {
		return s.refuses(t)
	}
	for ; d.adoptsEntries && s != nil; s = s.up {
		s.own = true
	}
	return nil
}

// write stores what a port or the program gives it.
func (s *slot) write(value *datum, by origin, d *dialect) error {
	if s.abandoned() && s.declared != nil && s.declared.conflicts(value.typ) && !value.typ.same(stringType) {
		s.remove()
	}
	switch {
	case !s.exists() || !s.own:
		t := value.typ
		if t.same(stringType) || t.spelling != nil {
			t = untyped // text may yet be read as anything
		}
		if err := s.create(t, by, d); err != nil {
			return err
		}
	case !s.declared.strong():
		if d.adaptiveTypes {
			s.declared, s.origin = value.typ, by
		}
	default:
		return s.writeTyped(value, d)
	}
	s.replace(value)
	return nil
}

func (s *slot) writeTyped(value *datum, d *dialect) error {
	switch {
	case s.declared.same(value.typ):
	case value.typ.same(stringType) && (d.adaptiveTypes || s.origin == byPort || s.owner.takesText):
		parsed, err := s.parse(value, d)
		if err != nil {
			return err
		}
		value = &parsed
	case !d.adaptiveTypes || !s.declared.holdsExactly(value):
		return s.refuses(value.typ)
	}
	if d.adaptiveTypes {
		return s.update(value)
	}
	s.replace(value)
	return nil
}

// parse reads a text as the entry's type.
func (s *slot) parse(text *datum, d *dialect) (datum, error) {
	value, err := s.declared.convert(text, d)
	if err != nil {
		return datum{}, fmt.Errorf("{%s} is of type %s: %w", s.name, s.declared.name, err)
	}
	return value, nil
}

// holdsExactly reports whether a number of another type may be written to an entry of type t.
func (t *valueType) holdsExactly(value *datum) bool {
	if !value.IsNumber() || t.bits == 0 {
		return false
	}
	fitted, err := t.fit(value.Value)
	if err != nil {
		return false
	}
	f, _ := fitted.Float()
	if value.typ.isBool && t.kind == script.KindInt {
		return f != 0 // BehaviorTree.CPP's range check takes true for a signed integer, and refuses false
	}
	return t.kind != script.KindFloat || t.bits == 64 || float64(float32(f)) == f
}

// assign stores the value of a script's assignment.
func (s *slot) assign(value *datum, enums script.Enums, d *dialect) error {
	if value.Kind() != script.KindString || s.Kind() == script.KindString {
		return s.update(value)
	}
	switch {
	case s.declared.strong():
		parsed, err := s.parse(value, d)
		if err != nil {
			return err
		}
		s.replace(&parsed)
	case s.declared == untyped && s.Kind() == script.KindNone:
		s.replace(value)
	case s.declared == untyped && s.IsNumber():
		text, _ := value.Text()
		number, err := enums.Number(text)
		if err != nil {
			return fmt.Errorf("{%s} holds a number: %w", s.name, err)
		}
		s.replace(&datum{Value: script.Float(number), typ: floatType})
	default:
		return fmt.Errorf("{%s} cannot take text from a script before it holds some", s.name)
	}
	return nil
}

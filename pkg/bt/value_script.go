package bt

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// boundScript is a program whose variables are keys of one blackboard. It is the program's [script.Store].
type boundScript struct {
	program *script.Program
	slots   []*slot
	enums   script.Enums
	dialect *dialect
}

func bindScript(program *script.Program, blackboard *Blackboard, enums script.Enums, d *dialect) *boundScript {
	s := &boundScript{program: program, slots: make([]*slot, len(program.Variables())), enums: enums, dialect: d}
	for i, variable := range program.Variables() {
		s.slots[i] = blackboard.resolve(variable.Name, d)
	}
	return s
}

func (s *boundScript) test() (bool, error) { return s.program.Test(s) }

func (s *boundScript) run() error {
	_, err := s.program.Run(s)
	return err
}

func (s *boundScript) Load(variable int) (script.Value, error) {
	e := s.slots[variable].entry
	e.noteRead()
	if !e.exists() {
		return script.Value{}, fmt.Errorf("there is no variable %s", s.program.Variables()[variable].Name)
	}
	return e.Value, nil
}

func (s *boundScript) Open(variable int, create bool) error {
	switch target := s.slots[variable]; {
	case target.exists():
		return nil
	case create:
		return target.create(untyped, byWrite, s.dialect)
	}
	return fmt.Errorf("there is no variable %s: create it with the operator \":=\"", s.program.Variables()[variable].Name)
}

func (s *boundScript) Assign(variable int, v script.Value) error {
	value := datum{Value: v}
	switch from, isCopy := v.Source(); {
	case isCopy:
		value.typ, value.box = s.slots[from].typ, s.slots[from].box
	case v.Kind() == script.KindString:
		value.typ = stringType
	case v.Kind() == script.KindInt:
		value.typ = int64Type
	default:
		value.typ = floatType
	}
	return s.slots[variable].assign(&value, s.enums, s.dialect)
}

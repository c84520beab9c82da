package script

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// expr is a node of a compiled script. It holds no state, so many trees can share it.
type expr interface {
	eval(env Env) (Value, error)
}

// truth is what comparisons and logic yield: a real number, as in BehaviorTree.CPP.
func truth(b bool) Value {
	if b {
		return Float(1)
	}
	return Float(0)
}

type literal struct{ value Value }

func (l *literal) eval(Env) (Value, error) { return l.value, nil }

type variable struct{ index int }

func (v *variable) eval(env Env) (Value, error) {
	value, err := env.Load(v.index)
	value.source = int32(v.index) + 1
	return value, err
}

type prefix struct {
	symbol  byte
	operand expr
}

func (p *prefix) eval(env Env) (Value, error) {
	value, err := p.operand.eval(env)
	if err != nil {
		return Value{}, err
	}
	f, err := value.Float()
	switch {
	case err != nil:
		return Value{}, err
	case p.symbol == '-':
		return Float(-f), nil
	case p.symbol == '!':
		return truth(f == 0), nil
	}
	i, err := Float(math.Trunc(f)).Int()
	return Float(float64(^i)), err
}

type choice struct{ condition, then, otherwise expr }

func (c *choice) eval(env Env) (Value, error) {
	condition, err := c.condition.eval(env)
	if err != nil {
		return Value{}, err
	}
	if condition.kind == KindString {
		if f, ok := ParseFloat(strings.TrimSpace(condition.text)); ok {
			condition = Float(f)
		}
	}
	switch f, err := condition.Float(); {
	case err != nil:
		return Value{}, err
	case f != 0:
		return c.then.eval(env)
	}
	return c.otherwise.eval(env)
}

type assignment struct {
	target   variable
	name     string
	create   bool // :=
	operator byte // the + of +=, or 0
	value    expr
}

func (a *assignment) eval(env Env) (Value, error) {
	store, ok := env.(Store)
	if !ok {
		return Value{}, fmt.Errorf("%s cannot be assigned to here", a.name)
	}
	if err := store.Open(a.target.index, a.create); err != nil {
		return Value{}, err
	}
	value, err := a.value.eval(env)
	if err != nil {
		return Value{}, err
	}
	if value.kind == KindNone {
		return Value{}, fmt.Errorf("cannot assign an unset value to %s", a.name)
	}
	if a.operator != 0 {
		if value, err = a.combine(env, value); err != nil {
			return Value{}, fmt.Errorf("%s %c=: %w", a.name, a.operator, err)
		}
	}
	if err := store.Assign(a.target.index, value); err != nil {
		return Value{}, err
	}
	return a.target.eval(env)
}

func (a *assignment) combine(env Env, operand Value) (Value, error) {
	current, err := env.Load(a.target.index)
	if err != nil {
		return Value{}, err
	}
	return calculate(a.operator, current, operand)
}

type badAssignment struct{}

func (badAssignment) eval(Env) (Value, error) {
	return Value{}, errors.New("only a variable can be assigned to")
}

package script

import (
	"cmp"
	"fmt"
	"slices"
)

// The operators of two characters, as the one byte that [binary] switches on.
const (
	concatenate = '.'
	logicalAnd  = 'a'
	logicalOr   = 'o'
)

// binary always evaluates both sides: && and || do not short-circuit in BehaviorTree.CPP.
type binary struct {
	operator    byte
	left, right expr
}

func newBinary(symbol string, left, right expr) expr {
	node := &binary{operator: symbol[0], left: left, right: right}
	switch symbol {
	case "&&":
		node.operator = logicalAnd
	case "||":
		node.operator = logicalOr
	}
	return node
}

func (b *binary) eval(env Env) (Value, error) {
	left, err := b.left.eval(env)
	if err != nil {
		return Value{}, err
	}
	right, err := b.right.eval(env)
	if err != nil {
		return Value{}, err
	}
	return calculate(b.operator, left, right)
}

func calculate(operator byte, left, right Value) (Value, error) {
	l, leftOK := left.exact()
	r, rightOK := right.exact()
	if !leftOK || !rightOK {
		if left.kind == KindString || right.kind == KindString {
			return join(operator, left, right)
		}
		_, leftErr := left.Float()
		_, rightErr := right.Float()
		return Value{}, cmp.Or(leftErr, rightErr)
	}
	switch operator {
	case '+':
		return Float(l + r), nil
	case '-':
		return Float(l - r), nil
	case '*':
		return Float(l * r), nil
	case '/':
		return Float(l / r), nil
	case logicalAnd, logicalOr:
		return logic(operator, left, right)
	case concatenate:
		return Value{}, nil // two numbers yield no value in BehaviorTree.CPP
	}
	return bitwise(operator, left, right)
}

func logic(operator byte, left, right Value) (Value, error) {
	l, err := left.Bool()
	if err != nil {
		return Value{}, err
	}
	r, err := right.Bool()
	if operator == logicalAnd {
		return truth(l && r), err
	}
	return truth(l || r), err
}

func bitwise(operator byte, left, right Value) (Value, error) {
	l, err := left.Int()
	if err != nil {
		return Value{}, err
	}
	r, err := right.Int()
	switch operator {
	case '&':
		return Float(float64(l & r)), err
	case '|':
		return Float(float64(l | r)), err
	}
	return Float(float64(l ^ r)), err
}

// join is + on two texts, and .. on a text and a text or number.
func join(operator byte, left, right Value) (Value, error) {
	bothText := left.kind == right.kind
	oneNumber := left.IsNumber() || right.IsNumber()
	switch {
	case bothText && (operator == '+' || operator == concatenate), oneNumber && operator == concatenate:
	case oneNumber && operator == '+':
		return Value{}, fmt.Errorf("cannot add %v and %v: join them with the operator \"..\"", left, right)
	default:
		return Value{}, fmt.Errorf("cannot calculate with %v and %v", left, right)
	}
	if len(left.text)+len(right.text) > MaxText {
		return Value{}, fmt.Errorf("the text would be longer than %d bytes", MaxText)
	}
	var buffer [64]byte
	return String(string(right.appendText(left.appendText(buffer[:0])))), nil
}

type relation uint8

const (
	equal relation = iota
	notEqual
	less
	lessOrEqual
	greater
	greaterOrEqual
)

func relationOf(symbol string) relation {
	symbols := []string{equal: "==", notEqual: "!=", less: "<", lessOrEqual: "<=", greater: ">", greaterOrEqual: ">="}
	return relation(slices.Index(symbols, symbol))
}

// holds is false of NaN but for !=. In BehaviorTree.CPP NaN passes every order, and so any guard.
func (r relation) holds(a, b float64) bool {
	switch r {
	case equal:
		return Equal(a, b)
	case notEqual:
		return !Equal(a, b)
	case less:
		return a < b
	case lessOrEqual:
		return a <= b
	case greater:
		return a > b
	default:
		return a >= b
	}
}

// comparison is a chain such as 0 <= n < 10. It stops at the first link that does not hold.
type comparison struct {
	first expr
	links []link
	enums Enums
}

type link struct {
	relation relation
	operand  expr
}

func (c *comparison) eval(env Env) (Value, error) {
	left, err := c.first.eval(env)
	if err != nil {
		return Value{}, err
	}
	for i := range c.links {
		link := &c.links[i]
		right, err := link.operand.eval(env)
		if err != nil {
			return Value{}, err
		}
		a, leftOK := left.exact()
		b, rightOK := right.exact()
		if !leftOK || !rightOK {
			a, b, err = c.onOneScale(left, right)
		}
		if err != nil || !link.relation.holds(a, b) {
			return truth(false), err
		}
		left = right
	}
	return truth(true), nil
}

// onOneScale returns two numbers that are in the same order as two values.
func (c *comparison) onOneScale(left, right Value) (a, b float64, err error) {
	if left.kind == KindString && right.kind == KindString {
		return float64(cmp.Compare(left.text, right.text)), 0, nil
	}
	if a, err = c.number(left); err != nil {
		return 0, 0, err
	}
	b, err = c.number(right)
	return a, b, err
}

func (c *comparison) number(v Value) (float64, error) {
	if v.kind == KindString {
		return c.enums.Number(v.text)
	}
	return v.Float()
}

// Package script compiles and runs the scripting language of BehaviorTree.CPP 4.
//
// A [Program] is compiled once and holds no state. It reaches its variables by index through an [Env], so a run looks
// nothing up, and allocates only for the texts that it builds. Trees use a blackboard as the environment; any other
// source of named values fits through [Program.Bind].
package script

import "fmt"

// Limits, far above any script that a person writes.
const (
	MaxSize    = 64 << 10 // bytes in a script
	MaxNesting = 256      // parentheses and operators inside one another
	MaxText    = 1 << 20  // bytes in a text that a script builds
)

const usualVariables = 4 // in one script

// Options adjust the language. The zero value is BehaviorTree.CPP's, with no enums.
type Options struct {
	// Enums must not change while the program is in use.
	Enums Enums
	// DottedNames makes pose.position.x the name of one variable.
	DottedNames bool
}

// SyntaxError says why a script does not compile.
type SyntaxError struct {
	Column  int // in characters from the start of the script, from 1
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s (character %d)", e.Message, e.Column) }

// Variable is a name that a program uses.
type Variable struct {
	Name          string
	Read, Written bool
	Created       bool // by :=, the one assignment that needs no earlier one
}

// Env gives a program the values of its variables, by their index in [Program.Variables].
type Env interface {
	// Load fails if the variable does not exist.
	Load(variable int) (Value, error)
}

// Store is an [Env] that can be assigned to. In any other, an assignment is an error.
type Store interface {
	Env
	// Open runs before the right side of an assignment. It makes the variable if create is set, and fails if there is none.
	Open(variable int, create bool) error
	// Assign stores a value in an open variable, converting or refusing it as the variable's type demands.
	Assign(variable int, value Value) error
}

// Program is a compiled script. It is safe for concurrent use.
type Program struct {
	source         string
	statements     []expr
	variables      []Variable
	assignsToValue bool
}

// Compile parses a script. The error is a [*SyntaxError].
func Compile(source string, o Options) (*Program, error) {
	if len(source) > MaxSize {
		return nil, &SyntaxError{Column: 1, Message: fmt.Sprintf("the script has %d bytes, and the limit is %d", len(source), MaxSize)}
	}
	p := parser{
		lexer:   lexer{source: source, dotted: o.DottedNames},
		enums:   o.Enums,
		program: &Program{source: source, variables: make([]Variable, 0, usualVariables)},
		indexes: map[string]int{},
	}
	if p.statements(); p.err != nil {
		return nil, p.err
	}
	return p.program, nil
}

// Source returns the text that p was compiled from.
func (p *Program) Source() string { return p.source }

// Variables lists the names that p uses, in order of first appearance. The caller must not change it.
func (p *Program) Variables() []Variable { return p.variables }

// Statements counts the statements of p. They need no semicolon between them.
func (p *Program) Statements() int { return len(p.statements) }

// AssignsToValue reports whether p has an assignment such as `a && b = 1`, which compiles and then fails.
func (p *Program) AssignsToValue() bool { return p.assignsToValue }

// EndsInAssignment reports whether the value of p is that of a plain =, which in a condition is nearly always a slip.
func (p *Program) EndsInAssignment() bool {
	last, ok := p.statements[len(p.statements)-1].(*assignment)
	return ok && !last.create && last.operator == 0
}

// Run executes the statements in order and returns the value of the last.
func (p *Program) Run(env Env) (result Value, err error) {
	for _, statement := range p.statements {
		if result, err = statement.eval(env); err != nil {
			return Value{}, p.failed(err)
		}
	}
	return result, nil
}

// Test runs p as a condition. See [Value.Bool].
func (p *Program) Test(env Env) (bool, error) {
	result, err := p.Run(env)
	if err != nil {
		return false, err
	}
	holds, err := result.Bool()
	if err != nil {
		return false, p.failed(err)
	}
	return holds, nil
}

func (p *Program) failed(cause error) error { return fmt.Errorf("script %.200q: %w", p.source, cause) }

// Getter returns the current value of one variable.
type Getter func() (Value, error)

// Bind makes a read-only environment for p. It calls resolve once for each variable, now, so that a wrong name
// is found before the first run.
func (p *Program) Bind(resolve func(name string) (Getter, error)) (Env, error) {
	env := make(getters, len(p.variables))
	for i, v := range p.variables {
		if v.Written {
			return nil, fmt.Errorf("%s cannot be assigned to here: to compare, write ==", v.Name)
		}
		var err error
		if env[i], err = resolve(v.Name); err != nil {
			return nil, err
		}
	}
	return env, nil
}

type getters []Getter

func (g getters) Load(variable int) (Value, error) { return g[variable]() }

package bt

import (
	"errors"
	"fmt"
	"slices"
)

// Unlimited is the maximum of a [ChildRange] that has none.
const Unlimited = -1

// ChildRange is how many children a node takes.
type ChildRange struct{ Min, Max int }

func (r ChildRange) contains(count int) bool {
	return count >= r.Min && (r.Max == Unlimited || count <= r.Max)
}

func (r ChildRange) String() string {
	switch {
	case r.Max == 0:
		return "no children"
	case r.Min == 1 && r.Max == 1:
		return "exactly 1 child"
	case r.Min == r.Max:
		return fmt.Sprintf("exactly %d children", r.Min)
	case r.Max == Unlimited:
		return fmt.Sprintf("%d or more children", r.Min)
	}
	return fmt.Sprintf("%d to %d children", r.Min, r.Max)
}

// Manifest describes a type of node.
type Manifest struct {
	ID    string
	Kind  Kind
	Help  string
	Ports []PortInfo
	// Unavailable, if not empty, is why a tree that uses the node does not load.
	Unavailable string
	// Builtin is set on the nodes that a new registry has.
	Builtin bool

	children     *ChildRange // to load, if not what the kind implies
	tickChildren *ChildRange // to be ticked
	emptyIsText  bool
	reservesID   bool
	movesRobot   bool
	onlyReports  bool
	// inspect makes the load-time checks that are particular to a built-in node.
	inspect func(c *checker, s *nodeSpec)
	err     error // of an option
}

// Port returns the port of that name, or nil.
func (m *Manifest) Port(name string) *PortInfo {
	if i := slices.IndexFunc(m.Ports, func(p PortInfo) bool { return p.Name == name }); i >= 0 {
		return &m.Ports[i]
	}
	return nil
}

// Children returns how many children the node needs in order to load.
func (m *Manifest) Children() ChildRange {
	if m.children != nil {
		return *m.children
	}
	return m.Kind.children()
}

func (k Kind) children() ChildRange {
	switch k {
	case KindControl:
		return ChildRange{1, Unlimited}
	case KindDecorator:
		return ChildRange{1, 1}
	}
	return ChildRange{}
}

func (m *Manifest) validate() error {
	if m.err != nil {
		return m.err
	}
	if _, reserved := kindOfTag(m.ID); reserved || !isModelName(m.ID) {
		return errors.New("that cannot be the ID of a node")
	}
	if m.Kind < KindAction || m.Kind > KindDecorator {
		return errors.New("a node is an action, a condition, a control or a decorator")
	}
	for i := range m.Ports {
		switch p := &m.Ports[i]; {
		case !isPortName(p.Name):
			return fmt.Errorf("%q cannot be the name of a port", p.Name)
		case m.Port(p.Name) != p:
			return fmt.Errorf("two ports are named %q", p.Name)
		}
	}
	return nil
}

// Option edits a manifest as it is registered.
type Option func(*Manifest)

// WithDefault gives a port a default: a literal or a {key}.
func WithDefault(port, text string) Option { return setDefault(port, text, true) }

// WithoutDefault removes the default that a port's tag gives it.
func WithoutDefault(port string) Option { return setDefault(port, "", false) }

func setDefault(port, text string, has bool) Option {
	return func(m *Manifest) {
		if p := m.Port(port); p != nil {
			p.Default, p.HasDefault = text, has
		} else {
			m.err = fmt.Errorf("there is no port %q to change the default of", port)
		}
	}
}

// WithChildren makes any other number of children a load error. The maximum may be [Unlimited].
func WithChildren(minimum, maximum int) Option {
	return func(m *Manifest) { m.children = &ChildRange{minimum, maximum} }
}

// WithChildrenAtTick makes any other number of children a warning at load and a fault when the node is ticked.
// It is for nodes that BehaviorTree.CPP or Nav2 load with any number.
func WithChildrenAtTick(minimum, maximum int) Option {
	return func(m *Manifest) { m.tickChildren = &ChildRange{minimum, maximum} }
}

// Unavailable lists a node, but refuses a tree that uses it, with that reason.
func Unavailable(reason string) Option { return func(m *Manifest) { m.Unavailable = reason } }

// EmptyIsText makes port="" a literal like any other, as BehaviorTree.CPP has it: it hides the default,
// and is an error for a number. Without it, "" is how Groot saves a port that is not set.
func EmptyIsText() Option { return func(m *Manifest) { m.emptyIsText = true } }

// ReserveID refuses a tree that has the node's ID, as BehaviorTree.CPP does and as built-in nodes do.
// Without it the two may share a name, so that adding a node to a program never breaks a tree that loaded before.
func ReserveID() Option { return func(m *Manifest) { m.reservesID = true } }

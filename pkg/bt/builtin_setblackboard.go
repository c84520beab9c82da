package bt

import (
	"errors"
	"fmt"
)

// setBlackboard is SetBlackboard.
//
//   - It stores value, a text or a copy of another key, under output_key. output_key="{k}" is the key that k names.
//   - A text is converted if the key has a type. Any other value must be of that very type.
//   - In format 4, copying a key that has no value is FAILURE.
type setBlackboard struct {
	Value     In[any]    `port:"value" help:"text to store, or a {key} to copy"`
	OutputKey InOut[any] `port:"output_key" help:"name of the key to write, without braces"`

	node   *Node
	name   In[string]
	key    string
	target *slot
}

func newSetBlackboard(n *Node) *setBlackboard {
	s := &setBlackboard{node: n}
	s.name.connect(n, &n.plan.ports[1])
	return s
}

func checkSetBlackboard(c *checker, s *nodeSpec) {
	p := s.port("output_key")
	p.role = namesWritten
	if p.key != "" {
		c.report.warnf(*p.pos, "this writes the key whose name is stored in %[1]s: to write %[1]s itself, leave out the braces", p.key)
	}
}

func (s *setBlackboard) Tick() (Status, error) {
	key, err := s.name.Get()
	if err != nil {
		return Idle, err
	}
	d := s.node.tree.dialect
	if s.target == nil || key != s.key {
		s.key, s.target = key, s.node.Blackboard().resolve(key, d)
	}
	port := &s.node.plan.ports[0]
	from := port.read
	from.noteRead()
	switch isCopy := port.key != ""; {
	case !port.connected:
		return Idle, errors.New("port value is not set")
	case isCopy && (!from.exists() || d.adoptsEntries && !from.own):
		return Idle, fmt.Errorf("port value: there is no key {%s}", port.key)
	case isCopy && (!s.target.exists() || d.adoptsEntries && !s.target.own):
		if err := s.target.create(from.declared, from.origin, d); err != nil {
			return Idle, err
		}
	}
	switch {
	case d.adaptiveTypes && from.typ == nil:
		return Failure, nil
	case d.adaptiveTypes:
		return Success, s.store(&from.datum, d)
	case port.key == "":
		return Success, s.target.write(&from.datum, byWrite, d)
	}
	s.target.replace(&from.datum) // format 3 copies without a check
	return Success, nil
}

func (s *setBlackboard) store(value *datum, d *dialect) error {
	to := s.target
	if _, isText := value.asText(); isText && to.exists() && to.declared.strong() {
		parsed, err := to.parse(value, d)
		if err != nil {
			return err
		}
		value = &parsed
	}
	if err := to.create(value.typ, byWrite, d); err != nil {
		return err
	}
	if to.own && !to.declared.strong() {
		to.declared = watched
	}
	to.replace(value)
	return nil
}

// unsetBlackboard is UnsetBlackboard. See [Blackboard.Unset].
type unsetBlackboard struct {
	Key  In[string] `port:"key" help:"name of the key to remove, without braces"`
	node *Node
}

func (u *unsetBlackboard) Tick() (Status, error) {
	key, err := u.Key.Get()
	if err == nil {
		u.node.Blackboard().Unset(key)
	}
	return Success, err
}

// blackboardCheck is BlackboardCheckInt and its siblings in format 3.
//
//   - Every tick runs its child if value_A equals value_B.
//   - If they differ or cannot be read, it halts the child and returns return_on_mismatch.
type blackboardCheck[T comparable] struct {
	ValueA     In[any]    `port:"value_A" help:"first value"`
	ValueB     In[any]    `port:"value_B" help:"second value"`
	OnMismatch In[Status] `port:"return_on_mismatch" help:"result if they differ; FAILURE if not given"`

	node  *Node
	a, b  In[T]
	equal func(a, b T) bool
}

func checkingBlackboard[T comparable](equal func(a, b T) bool) func(*Node) *blackboardCheck[T] {
	return func(n *Node) *blackboardCheck[T] {
		c := &blackboardCheck[T]{node: n, equal: equal}
		c.a.connect(n, &n.plan.ports[0])
		c.b.connect(n, &n.plan.ports[1])
		return c
	}
}

func identical[T comparable](a, b T) bool { return a == b }

func (c *blackboardCheck[T]) Tick() (Status, error) {
	c.node.SetStatus(Running)
	a, errA := c.a.Get()
	b, errB := c.b.Get()
	if errA == nil && errB == nil && c.equal(a, b) {
		return c.node.tickOnly()
	}
	c.node.only.Reset()
	if status, err := c.OnMismatch.Get(); err == nil {
		return status, nil
	}
	return Failure, nil
}

func (*blackboardCheck[T]) Halt() {}

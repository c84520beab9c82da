package bt

import (
	"errors"
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// code is the script in a node's first port. A literal was compiled at load;
// one in a key is compiled again whenever its text changes.
type code struct {
	node   *Node
	source In[string] // connected only for a key
	text   string
	script *boundScript // nil while the text is empty
}

func newCode(n *Node) code {
	port := &n.plan.ports[0]
	c := code{node: n, script: n.plan.script(port.info.Name)}
	if port.key != "" {
		c.source.connect(n, port)
	}
	return c
}

func checkCode(c *checker, s *nodeSpec) {
	if p := c.require(s, s.Ports[0].Name); p.key == "" && p.text != "" {
		c.readScript(s, btxml.Attr{Name: p.info.Name, Value: p.text, Pos: *p.pos})
	}
}

// Init refuses a key that holds no script yet, as BehaviorTree.CPP does.
func (c *code) Init() error { return c.refresh() }

func (c *code) refresh() error {
	if !c.source.Connected() {
		return nil
	}
	text, err := c.source.Get()
	if err != nil || text == c.text {
		return err
	}
	t := c.node.tree
	program, err := script.Compile(text, script.Options{Enums: t.registry.enums})
	if err != nil {
		return fmt.Errorf("bad script in {%s}: %w", c.source.in.key, err)
	}
	c.text, c.script = text, bindScript(program, c.node.Blackboard(), t.registry.enums, t.dialect)
	return nil
}

// test runs the script as a condition. The caller has refreshed it.
func (c *code) test() (bool, error) {
	if c.script == nil {
		return false, errors.New("its script is empty")
	}
	return c.script.test()
}

// scriptAction is Script: it runs its code and succeeds.
type scriptAction struct{ code }

func (s *scriptAction) Tick() (Status, error) {
	if err := s.refresh(); err != nil || s.script == nil {
		return Success, err
	}
	return Success, s.script.run()
}

// scriptCondition is ScriptCondition: it succeeds if its code is true.
type scriptCondition struct{ code }

func (s *scriptCondition) Tick() (Status, error) {
	if err := s.refresh(); err != nil {
		return Idle, err
	}
	holds, err := s.test()
	if holds {
		return Success, nil
	}
	return Failure, err
}

// precondition is Precondition.
//
//   - If its script is true it runs its child, and does not test again until the child completes or is halted.
//   - Otherwise it returns else.
type precondition struct {
	If   In[string] `port:"if" help:"script that must be true for the child to start"`
	Else In[Status] `port:"else" default:"FAILURE" help:"result if it is false"`
	code
	passed bool
}

func (p *precondition) Tick() (Status, error) {
	if err := p.refresh(); err != nil {
		return Idle, err
	}
	otherwise, err := p.Else.Get()
	if err != nil {
		return Idle, err
	}
	if !p.passed {
		if p.passed, err = p.test(); !p.passed {
			return otherwise, err
		}
	}
	status, err := p.node.tickOnly()
	p.passed = !status.Completed()
	return status, err
}

func (p *precondition) Halt() { p.passed = false }

package bt

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// switchNode is Switch2 to Switch6.
//
//   - Every tick runs the child of the first case that equals variable, or the last child if none does or it is unset.
//   - A running child is halted when another is chosen.
//   - In format 4, numbers and enums are compared by value.
type switchNode struct {
	node     *Node
	variable In[string]
	cases    []In[string]
	running  *Node
}

func switchPorts(cases int) []PortInfo {
	ports := []PortInfo{InputPort[string]("variable", "value to compare with the cases")}
	for i := 1; i <= cases; i++ {
		ports = append(ports, InputPort[string](fmt.Sprintf("case_%d", i), fmt.Sprintf("value that selects child %d", i)))
	}
	return ports
}

func newSwitch(n *Node) *switchNode {
	inputs := make([]In[string], len(n.plan.ports))
	for i := range inputs {
		inputs[i].connect(n, &n.plan.ports[i])
	}
	return &switchNode{node: n, variable: inputs[0], cases: inputs[1:]}
}

func (s *switchNode) Tick() (Status, error) {
	child := s.node.children[s.choose()]
	if s.running != nil && s.running != child {
		s.running.Reset()
	}
	status, err := child.Tick()
	s.running = nil
	if status == Running {
		s.running = child
	} else if status.Completed() {
		s.node.ResetChildren()
	}
	return status, err
}

func (s *switchNode) choose() int {
	if variable, err := s.variable.Get(); err == nil {
		for i, port := range s.cases {
			if value, err := port.Get(); err == nil && s.matches(variable, value) {
				return i
			}
		}
	}
	return len(s.cases)
}

func (s *switchNode) matches(a, b string) bool {
	if a == b || !s.node.tree.dialect.numericSwitch {
		return a == b
	}
	x, ok := s.number(a)
	if !ok {
		return false
	}
	y, ok := s.number(b)
	return ok && script.Equal(x, y)
}

func (s *switchNode) number(text string) (float64, bool) {
	if value, ok := s.node.tree.registry.enums[text]; ok {
		return float64(value), true
	}
	return script.ParseFloat(text)
}

func (s *switchNode) Halt() { s.running = nil }

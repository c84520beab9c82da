package bt

import (
	"reflect"
	"slices"
)

// PortOfType declares a port whose type is known only at run time. [ConvertedInputOf] connects an input,
// and OutputOf[any] an output, which must be given values of that type.
func PortOfType(name, help string, direction Direction, t reflect.Type) PortInfo {
	return newPortInfo(name, help, direction, newValueType(t))
}

// ConvertedInputOf is InputOf[any], except that the port yields values of the type that it was declared with.
func ConvertedInputOf(n *Node, name string) (In[any], error) {
	port, err := InputOf[any](n, name)
	if i := slices.IndexFunc(n.plan.ports, func(b binding) bool { return b.info.codeName() == name }); i >= 0 {
		port.in.typ = n.plan.ports[i].typ
	}
	return port, err
}

// AsTemplate lets the literal of a port start and end with braces, as "{a} of {b}" does, for a node that fills them in itself.
func AsTemplate(port string) Option { return func(m *Manifest) { m.Port(port).template = true } }

// Requiring makes it a load error to leave out any of these ports.
func Requiring(ports ...string) Option {
	return inspecting(func(c *checker, s *nodeSpec) {
		for _, port := range ports {
			c.require(s, port)
		}
	})
}

package bt

import "reflect"

// PortOfType declares a port whose type is known only at run time. [ConvertedInputOf] connects an input,
// and OutputOf[any] an output, which must be given values of that type.
func PortOfType(name, help string, direction Direction, t reflect.Type) PortInfo {
	return newPortInfo(name, help, direction, newValueType(t))
}

// ConvertedInputOf is InputOf[any], except that the port yields values of the type that it was declared with.
func ConvertedInputOf(n *Node, name string) (In[any], error) {
	port, err := InputOf[any](n, name)
	for _, b := range n.ports {
		if b.info.Name == name {
			port.in.typ = b.typ
		}
	}
	return port, err
}

// Requiring makes it a load error to leave out any of these ports.
func Requiring(ports ...string) Option {
	return inspecting(func(c *checker, s *nodeSpec) {
		for _, port := range ports {
			c.require(s, port)
		}
	})
}

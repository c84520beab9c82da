package bt

import (
	"fmt"
	"reflect"
)

// Direction says which way values pass through a port.
type Direction uint8

// The directions.
const (
	Input Direction = iota
	Output
	InputOutput
)

// String returns "input", "output" or "inout".
func (d Direction) String() string { return [...]string{"input", "output", "inout"}[d] }

// PortInfo declares a port. Make one with [PortsOf], [InputPort] or its siblings; a bare literal is a port of any type.
type PortInfo struct {
	Name      string
	Direction Direction
	// Type is the name of the port's type, as Groot shows it. It is empty for a port of any type.
	Type       string
	Default    string
	HasDefault bool
	Help       string
	// CheckLiteral, if set, may refuse a literal at load. It is for a port of any type that parses its own text.
	CheckLiteral func(text string) error

	typ *valueType
}

// GoType returns the T of the port.
func (p PortInfo) GoType() reflect.Type { return p.valueType().goType }

func (p PortInfo) valueType() *valueType {
	if p.typ == nil {
		return untyped
	}
	return p.typ
}

func newPortInfo(name, help string, direction Direction, t *valueType) PortInfo {
	info := PortInfo{Name: name, Direction: direction, Help: help, typ: t}
	if t.strong() {
		info.Type = t.name
	}
	return info
}

// InputPort declares a port that [InputOf] connects.
func InputPort[T any](name, help string) PortInfo { return newPortInfo(name, help, Input, typeOf[T]()) }

// OutputPort declares a port that [OutputOf] connects.
func OutputPort[T any](name, help string) PortInfo {
	return newPortInfo(name, help, Output, typeOf[T]())
}

// InOutPort declares a port that both [InputOf] and [OutputOf] connect.
func InOutPort[T any](name, help string) PortInfo {
	return newPortInfo(name, help, InputOutput, typeOf[T]())
}

// PortsOf returns the ports of T, a pointer to a struct: its [In], [Out] and [InOut] fields and those of the structs
// that it embeds by value. Each must be exported and have a port tag.
func PortsOf[T any]() ([]PortInfo, error) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a pointer to a struct", t)
	}
	var ports []PortInfo
	err := eachPortField(reflect.New(t.Elem()).Elem(), func(name string, tag reflect.StructTag, field portField) error {
		direction, typ := field.describe()
		info := newPortInfo(name, tag.Get("help"), direction, typ)
		info.Default, info.HasDefault = tag.Lookup("default")
		ports = append(ports, info)
		return nil
	})
	return ports, err
}

func eachPortField(value reflect.Value, visit func(name string, tag reflect.StructTag, field portField) error) error {
	for i := range value.NumField() {
		field := value.Type().Field(i)
		name, tagged := field.Tag.Lookup("port")
		isPort := isPortType(field.Type)
		var err error
		switch {
		case tagged && (!isPort || !field.IsExported()):
			err = fmt.Errorf("%v.%s has a port tag, so it must be an exported In, Out or InOut", value.Type(), field.Name)
		case tagged:
			err = visit(name, field.Tag, value.Field(i).Addr().Interface().(portField))
		case isPort && field.IsExported():
			err = fmt.Errorf("%v.%s needs a tag such as `port:\"name\"`", value.Type(), field.Name)
		case field.Anonymous && !isPort && field.Type.Kind() == reflect.Struct:
			err = eachPortField(value.Field(i), visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isPortType(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == statusType.PkgPath() && reflect.PointerTo(t).Implements(reflect.TypeFor[portField]())
}

// binding is a port of one node, and where it leads.
type binding struct {
	*portSpec
	read  *slot // never nil: a literal, or nothing, is an entry outside any blackboard
	write *slot // nil unless the port can write to a key
}

// Bind connects the port fields of a struct, as [PortsOf] lists them, to the ports of n.
// The Register functions do it for the node that a constructor returns.
func (n *Node) Bind(structPointer any) error {
	value := reflect.ValueOf(structPointer)
	if value.Kind() != reflect.Pointer || value.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("%T does not point to a struct", structPointer)
	}
	return eachPortField(value.Elem(), func(name string, _ reflect.StructTag, field portField) error {
		return n.connect(name, field)
	})
}

// InputOf returns an input of n by name. Call it at load, in the constructor or in Init.
func InputOf[T any](n *Node, name string) (port In[T], err error) {
	err = n.connect(name, &port)
	return port, err
}

// OutputOf returns an output of n by name. Call it at load, in the constructor or in Init.
func OutputOf[T any](n *Node, name string) (port Out[T], err error) {
	err = n.connect(name, &port)
	return port, err
}

func (n *Node) connect(name string, field portField) error {
	for i := range n.ports {
		if b := &n.ports[i]; b.info.Name == name {
			field.connect(n, b)
			return nil
		}
	}
	return fmt.Errorf("%s declares no port %q", n.ID(), name)
}

func sourceOf[T any](n *Node, b *binding, s *slot) source {
	t := b.typ
	if goType := reflect.TypeFor[T](); goType != t.goType {
		t = n.tree.registry.resolve(newValueType(goType))
	}
	return source{slot: s, typ: t, dialect: n.tree.dialect, port: b.info.Name, key: b.key}
}

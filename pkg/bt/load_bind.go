package bt

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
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

	typ         *valueType
	renamedFrom string
	ignored     bool
	template    bool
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
	l, err := layoutOf(reflect.TypeFor[T]())
	return l.ports, err
}

// layout is the ports of a struct and where their fields are. Finding it is slow.
type layout struct {
	ports  []PortInfo
	fields [][]int
}

// layouts maps a reflect.Type to its layout. Every registry shares it, since a type never changes.
var layouts sync.Map

func layoutOf(pointer reflect.Type) (l layout, err error) {
	if known, ok := layouts.Load(pointer); ok {
		l = known.(layout)
	} else if l, err = findLayout(pointer); err == nil {
		layouts.Store(pointer, l)
	}
	l.ports = slices.Clone(l.ports) // manifests edit theirs
	return l, err
}

func findLayout(pointer reflect.Type) (layout, error) {
	var l layout
	if pointer == nil || pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return l, fmt.Errorf("%v is not a pointer to a struct", pointer)
	}
	err := l.add(pointer.Elem(), nil)
	return l, err
}

func (l *layout) add(t reflect.Type, path []int) error {
	l.ports, l.fields = slices.Grow(l.ports, t.NumField()), slices.Grow(l.fields, t.NumField())
	for field := range t.Fields() {
		name, tagged := field.Tag.Lookup("port")
		switch isPort := isPortType(field.Type); {
		case tagged && (!isPort || !field.IsExported()):
			return fmt.Errorf("%v.%s has a port tag, so it must be an exported In, Out or InOut", t, field.Name)
		case tagged:
			direction, typ := reflect.New(field.Type).Interface().(portField).describe()
			info := newPortInfo(name, field.Tag.Get("help"), direction, typ)
			info.Default, info.HasDefault = field.Tag.Lookup("default")
			l.ports, l.fields = append(l.ports, info), append(l.fields, slices.Concat(path, field.Index))
		case isPort && field.IsExported():
			return fmt.Errorf("%v.%s needs a tag such as `port:\"name\"`", t, field.Name)
		case field.Anonymous && !isPort && field.Type.Kind() == reflect.Struct:
			if err := l.add(field.Type, slices.Concat(path, field.Index)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *layout) bind(n *Node, structPointer any) error {
	value := reflect.ValueOf(structPointer).Elem()
	if !value.IsValid() {
		return fmt.Errorf("the %T is nil", structPointer)
	}
	for i, path := range l.fields {
		if err := n.connect(l.ports[i].Name, value.FieldByIndex(path).Addr().Interface().(portField)); err != nil {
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

// keySlot returns the slot of a port that has a key.
func (b *binding) keySlot() *slot {
	if b.write != nil {
		return b.write
	}
	return b.read
}

// Bind connects the port fields of a struct, as [PortsOf] lists them, to the ports of n.
// The Register functions do it for the node that a constructor returns.
func (n *Node) Bind(structPointer any) error {
	l, err := layoutOf(reflect.TypeOf(structPointer))
	if err != nil {
		return err
	}
	return l.bind(n, structPointer)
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
	ports := n.ports()
	for i := range ports {
		if b := &ports[i]; b.info.codeName() == name {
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
	return source{slot: s, typ: t, dialect: n.tree.dialect, label: &b.label}
}

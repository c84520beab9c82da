package bt

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/script"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// Registry knows the types of node, the enums and the port types that trees may use.
type Registry struct {
	nodes  map[Format]map[string]*nodeType
	types  map[reflect.Type]*valueType
	enums  script.Enums
	advice string // ends the message about an unknown node
	// addingDefaults is set during RegisterDefaults.
	addingDefaults bool
	// substitutes are constructors by the name or ID of the nodes that they stand in for.
	substitutes map[string]func(n *Node) (Behavior, error)
	// models are those of Model, and standIns their constructors by ID.
	models   []btxml.Model
	standIns map[string]func(n *Node) (Behavior, error)
}

// nodeType is a manifest and its constructor, which a node that is only declared in a document lacks.
type nodeType struct {
	Manifest
	construct func(n *Node) (Behavior, error)
	isDefault bool
}

// NewRegistry returns a registry with the built-in nodes of both formats.
func NewRegistry() *Registry {
	r := &Registry{
		nodes: map[Format]map[string]*nodeType{Format3: {}, Format4: {}},
		types: map[reflect.Type]*valueType{},
		enums: script.Enums{},

		substitutes: map[string]func(n *Node) (Behavior, error){},
		standIns:    map[string]func(n *Node) (Behavior, error){},
	}
	r.addBuiltins()
	return r
}

// RegisterManifest adds a type of node whose ports are not simply the fields of one struct.
// The constructor runs for each node when a tree is built, never when it is only checked,
// and connects ports itself with [Node.Bind], [InputOf] or [OutputOf].
//
// The ID must be free, or that of a node which it then replaces: a built-in node of only one format, such as Sleep,
// or one from [Registry.RegisterDefaults].
func (r *Registry) RegisterManifest(m Manifest, construct func(n *Node) (Behavior, error), options ...Option) error {
	m.Ports, m.Builtin = slices.Clone(m.Ports), false
	for _, option := range options {
		option(&m)
	}
	err := m.validate()
	switch old := r.nodes[Format4][m.ID]; {
	case err != nil:
	case old != nil && !old.Builtin && r.addingDefaults:
		return nil
	case construct == nil && m.Unavailable == "":
		err = errors.New("it has no constructor")
	default:
		err = r.checkFree(m.ID)
	}
	if err != nil {
		return fmt.Errorf("register node %q: %w", m.ID, err)
	}
	t := &nodeType{Manifest: m, construct: construct, isDefault: r.addingDefaults}
	for _, nodes := range r.nodes {
		nodes[m.ID] = t
	}
	return nil
}

func (r *Registry) checkFree(id string) error {
	if old := r.nodes[Format4][id]; old != nil && !old.isDefault && r.nodes[Format3][id] != nil {
		return errors.New("that ID is taken by a built-in node, or one registered earlier")
	}
	return nil
}

// RegisterDefaults calls register, whose nodes give way to any other of the same ID, registered earlier or later.
// It is for a library of nodes that grows, and so may come to have a name that one of its users chose first.
func (r *Registry) RegisterDefaults(register func() error) error {
	defer func(was bool) { r.addingDefaults = was }(r.addingDefaults)
	r.addingDefaults = true
	return register()
}

// AdviseOnUnknownNodes has the message about a node that resembles none say how this program is given more.
func (r *Registry) AdviseOnUnknownNodes(advice string) { r.advice = ": " + advice }

// Substitute has construct make every node that has this name or ID, for a test. A name comes before an ID.
// The node keeps its ports and children, and may be one that only the document's TreeNodesModel declares.
func (r *Registry) Substitute(name string, construct func(n *Node) (Behavior, error)) {
	r.substitutes[name] = construct
}

// Model makes the nodes of a TreeNodesModel known in every document, for a check or a test.
// Those that are not registered, now or later, are made by standIn.
func (r *Registry) Model(models []btxml.Model, standIn func(n *Node) (Behavior, error)) {
	for _, m := range models {
		if m.Kind != "SubTree" { // its model changes what a tree means, and the navigator would not see this one
			r.models, r.standIns[m.ID] = append(r.models, m), standIn
		}
	}
}

func (r *Registry) substitute(name, id string) func(n *Node) (Behavior, error) {
	if construct := r.substitutes[name]; construct != nil {
		return construct
	}
	return r.substitutes[id]
}

// Manifests is [Registry.ManifestsFor] format 4.
func (r *Registry) Manifests() []Manifest { return r.ManifestsFor(Format4) }

// ManifestsFor describes the nodes that a tree of that format may use, sorted by ID.
func (r *Registry) ManifestsFor(f Format) []Manifest {
	manifests := make([]Manifest, 0, len(r.nodes[f]))
	for _, id := range slices.Sorted(maps.Keys(r.nodes[f])) {
		m := r.nodes[f][id].Manifest
		m.Ports = slices.Clone(m.Ports)
		for i, p := range m.Ports {
			if t := p.valueType(); t.strong() && p.Type == t.name {
				m.Ports[i].Type = r.resolve(t).name
			}
		}
		manifests = append(manifests, m)
	}
	return manifests
}

// RegisterEnum names an integer for scripts, for Switch, and for the literals of ports of a named integer type.
// Register enums before building trees. A name cannot be given a second value.
func (r *Registry) RegisterEnum(name string, value int) error {
	if old, exists := r.enums[name]; exists && old != value {
		return fmt.Errorf("register enum %s as %d: it is already %d", name, value, old)
	}
	r.enums[name] = value
	return nil
}

// RegisterType gives the port type T a name for messages and Groot and, unless parse is nil, a text form.
// It may come before or after the nodes that use T, and replaces an earlier call for T.
//
// No type needs it in order to travel through the blackboard or to be written as json:{…}.
// Slices of numbers, texts and registered types are written a;b;c.
func RegisterType[T any](r *Registry, name string, parse func(text string) (T, error)) {
	t := *typeOf[T]()
	t.name = name
	if parse != nil {
		t.fromText = func(text string) (datum, error) {
			value, err := parse(text)
			return t.hold(reflect.ValueOf(&value)), err
		}
	}
	r.types[t.goType] = &t
}

// resolve adds to a type what has been registered about it.
func (r *Registry) resolve(t *valueType) *valueType {
	if registered := r.types[t.goType]; registered != nil {
		t = registered
	}
	switch isInteger := t.kind == script.KindInt || t.kind == script.KindUint; {
	case t.element != nil && r.types[t.element.goType] != nil:
		list := *t
		list.element = r.resolve(t.element)
		if r.types[t.goType] == nil {
			list.name = "std::vector<" + list.element.name + ">"
		}
		return &list
	case isInteger && t.goType.PkgPath() != "":
		named := *t
		named.enums = r.enums
		return &named
	}
	return t
}

// RegisterAction adds a synchronous action. T is a pointer to a struct whose tagged fields are its ports (see [PortsOf]).
//
// The constructor runs for each node when a tree is built, never when it is only checked.
// Ports are bound after it returns, so code that reads them at load belongs in an [Initializer].
func RegisterAction[T Ticker](r *Registry, id, help string, construct func(n *Node) (T, error), options ...Option) error {
	return register(r, Manifest{ID: id, Kind: KindAction, Help: help}, construct, syncOf[T], options)
}

// RegisterCondition adds a condition. See [RegisterAction].
func RegisterCondition[T Ticker](r *Registry, id, help string, construct func(n *Node) (T, error), options ...Option) error {
	return register(r, Manifest{ID: id, Kind: KindCondition, Help: help}, construct, syncOf[T], options)
}

// RegisterStateful adds an asynchronous action. See [RegisterAction].
func RegisterStateful[T Stateful](r *Registry, id, help string, construct func(n *Node) (T, error), options ...Option) error {
	return register(r, Manifest{ID: id, Kind: KindAction, Help: help}, construct, asyncOf[T], options)
}

// RegisterControl adds a node with one child or more. See [RegisterAction].
func RegisterControl[T Control](r *Registry, id, help string, construct func(n *Node) (T, error), options ...Option) error {
	return register(r, Manifest{ID: id, Kind: KindControl, Help: help}, construct, compositeOf[T], options)
}

// RegisterDecorator adds a node with one child. See [RegisterAction].
// After each tick of a decorator, the engine resets its child if that has completed.
func RegisterDecorator[T Control](r *Registry, id, help string, construct func(n *Node) (T, error), options ...Option) error {
	return register(r, Manifest{ID: id, Kind: KindDecorator, Help: help}, construct, compositeOf[T], options)
}

// Zero is the constructor of a node that needs nothing but its ports.
func Zero[T any](*Node) (*T, error) { return new(T), nil }

func syncOf[T Ticker](_ *Node, t T) Behavior       { return Sync(t) }
func asyncOf[T Stateful](_ *Node, t T) Behavior    { return Async(t) }
func compositeOf[T Control](_ *Node, t T) Behavior { return Composite(t) }

func register[T any](r *Registry, m Manifest, construct func(*Node) (T, error), wrap func(*Node, T) Behavior, options []Option) error {
	l, err := layoutOf(reflect.TypeFor[T]())
	if err = cmp.Or(err, checkHooks(reflect.TypeFor[T]())); err != nil {
		return fmt.Errorf("register node %q: %w", m.ID, err)
	}
	m.Ports = l.ports
	if construct == nil {
		return r.RegisterManifest(m, nil, options...)
	}
	return r.RegisterManifest(m, func(n *Node) (Behavior, error) {
		value, err := construct(n)
		if err != nil {
			return Behavior{}, err
		}
		return wrap(n, value), l.bind(n, value)
	}, options...)
}

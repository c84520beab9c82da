package ros

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/bt-navigator/bt_navigator/msgs/rcl_interfaces"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

// Parameters holds a node's parameters: those it declared, and every override
// addressed to it, declared or not.
type Parameters struct {
	node    *Node
	entries map[string]*parameter
	given   []param.Override                          // at start-up, for any node
	events  *Publisher[rcl_interfaces.ParameterEvent] // nil on a bare node
}

type parameter struct {
	value    param.Value
	source   string // where the user gave the value; empty for a default
	declared bool   // its type is fixed from then on
	help     string
	onSet    func(param.Value) error // nil, or applies a value at once
}

func newParameters(node *Node, overrides []param.Override) *Parameters {
	p := &Parameters{node: node, entries: map[string]*parameter{}, given: overrides}
	var nearMiss *param.Override
	addressed := false
	for i, o := range overrides {
		applies := o.AppliesTo(node.FullName())
		if applies {
			p.entries[o.Name] = &parameter{value: o.Value, source: o.Source}
		}
		if path.Base(o.Nodes) == node.Name() {
			addressed = addressed || applies
			nearMiss = &overrides[i]
		}
	}
	if nearMiss != nil && !addressed {
		node.logger.Warn(fmt.Sprintf("%s: the parameters of %s are not used, because this node is %s: write /**/%s to match any namespace",
			nearMiss.Source, nearMiss.Nodes, node.FullName(), node.Name()))
	}
	return p
}

// MeantFor returns the overrides that another node of this namespace would get, and this one does not.
func (p *Parameters) MeantFor(sibling string) (overrides []param.Override) {
	name := path.Join(p.node.Namespace(), sibling)
	for _, o := range p.given {
		if o.AppliesTo(name) && !o.AppliesTo(p.node.FullName()) {
			overrides = append(overrides, o)
		}
	}
	return overrides
}

// Adopt takes an override as if it were for this node. It returns false, and changes nothing, if the parameter has another value.
func (p *Parameters) Adopt(o param.Override) bool {
	if entry, known := p.entries[o.Name]; known {
		return entry.value.Equal(&o.Value)
	}
	p.entries[o.Name] = &parameter{value: o.Value, source: o.Source}
	return true
}

// Declare fixes a parameter's type and returns its value: the user's if there is
// one, or else fallback. Declaring it again returns the value it has then.
// An error says where the user gave a value of another type, and comes with fallback.
func Declare[T param.Type](p *Parameters, name string, fallback T, help string) (T, error) {
	initial := param.Of(fallback)
	entry, known := p.entries[name]
	if !known {
		entry = &parameter{value: initial}
		p.entries[name] = entry
		p.announce(&rcl_interfaces.ParameterEvent{NewParameters: []rcl_interfaces.Parameter{{Name: name, Value: initial}}})
	}
	value, err := param.Convert(entry.value, initial.Type)
	switch {
	case err == nil:
	case entry.declared:
		return fallback, fmt.Errorf("parameter %s is declared twice, with different types", name)
	default:
		return fallback, fmt.Errorf("%s: parameter %s %w", entry.source, name, err)
	}
	if !entry.declared {
		entry.value, entry.declared, entry.help = value, true, help
	}
	return param.As[T](value), nil
}

// Overridden reports whether the user gave the parameter a value, at start-up or since.
func (p *Parameters) Overridden(name string) bool { return p.Source(name) != "" }

// Source says where the user gave the parameter its value, such as
// "params.yaml:12". It is empty for a default.
func (p *Parameters) Source(name string) string {
	if entry, ok := p.entries[name]; ok {
		return entry.source
	}
	return ""
}

// Value returns a parameter's present value, which is not set if there is no such parameter.
func (p *Parameters) Value(name string) (value param.Value) {
	if entry, ok := p.entries[name]; ok {
		value = entry.value
	}
	return value
}

// Overrides returns the sorted names of the parameters that the user gave a value.
func (p *Parameters) Overrides() []string {
	return p.names(func(name string) bool { return p.Overridden(name) })
}

// Declared returns the sorted names of the parameters that the node has declared.
func (p *Parameters) Declared() []string {
	return p.names(func(name string) bool { return p.entries[name].declared })
}

// Undeclared returns the sorted names of the overrides that nothing has declared.
func (p *Parameters) Undeclared() []string {
	return p.names(func(name string) bool { return !p.entries[name].declared })
}

func (p *Parameters) names(keep func(name string) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.entries)), func(name string) bool { return !keep(name) })
}

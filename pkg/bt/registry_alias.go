package bt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// RegisterAlias adds a node that is a registered one under another ID, as the options edit it.
// The two IDs may be the same, if that node is one that [Registry.RegisterManifest] would replace.
func (r *Registry) RegisterAlias(id, of string, options ...Option) error {
	aliases := map[Format]*nodeType{}
	err := r.checkFree(id)
	for format, nodes := range r.nodes {
		if nodes[of] == nil {
			continue
		}
		alias := &nodeType{Manifest: nodes[of].Manifest, construct: nodes[of].construct}
		alias.ID, alias.Ports = id, slices.Clone(alias.Ports)
		for _, option := range options {
			option(&alias.Manifest)
		}
		aliases[format], err = alias, cmp.Or(err, alias.validate())
	}
	if len(aliases) == 0 {
		err = errors.New("there is no node " + of)
	}
	if err != nil {
		return fmt.Errorf("register node %q: %w", id, err)
	}
	for format, alias := range aliases {
		r.nodes[format][id] = alias
	}
	return nil
}

// RenamePort has trees write a port under another name. The node's code keeps the old one.
func RenamePort(old, name string) Option {
	return func(m *Manifest) {
		if i := slices.IndexFunc(m.Ports, func(p PortInfo) bool { return p.codeName() == old }); i >= 0 {
			m.Ports[i].Name, m.Ports[i].renamedFrom = name, old
		} else {
			m.err = fmt.Errorf("there is no port %q to rename", old)
		}
	}
}

// IgnorePort lets trees write a port to no effect, whether or not the node has one of that name.
func IgnorePort(name string) Option {
	return func(m *Manifest) {
		if m.Port(name) == nil {
			m.Ports = append(m.Ports, PortInfo{Name: name})
		}
		p := m.Port(name)
		p.Help, p.ignored = "has no effect", true
	}
}

// codeName returns the name by which the node's code knows the port.
func (p *PortInfo) codeName() string { return cmp.Or(p.renamedFrom, p.Name) }

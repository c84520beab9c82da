package bt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// Plan is the main tree of a document with its subtrees expanded and its keys resolved, but with no node constructed.
// It is what linters and drawings work from. Treat all of it as read-only.
type Plan struct {
	Document *btxml.Document
	Format   Format
	// Main is the ID of the main tree.
	Main string
	// Root is nil if there is no main tree, or if it is past a limit.
	Root *PlanNode
	// Nodes are in the order of their UIDs.
	Nodes []*PlanNode
}

// PlanNode is one node of a [Plan]. An element in a subtree has one for each call of that subtree.
type PlanNode struct {
	// Manifest is never nil. For a node that is not Known it has only the ID, and a kind guessed from the children.
	Manifest *Manifest
	Known    bool
	Element  *btxml.Element
	// Name is the name attribute, or else the node's ID or that of the tree that it calls.
	Name string
	// SubTree is the ID of the tree that the node calls, or "".
	SubTree  string
	UID      int
	Parent   *PlanNode
	Children []*PlanNode

	spec       *nodeSpec
	caller     *PlanNode // the call of the subtree that it is in
	blackboard *Blackboard
	inner      *Blackboard // of the subtree that it calls
	size       int         // nodes, with all those below
	ports      []binding
	scripts    []*boundScript // as spec.scripts
}

// Path names the node within the whole tree as BehaviorTree.CPP does: the calls that lead to its subtree and then
// itself, each by its name or else as ID::UID, with slashes between.
func (p *PlanNode) Path() string {
	var parts []string
	for ; p != nil; p = p.caller {
		if p.spec.named {
			parts = append(parts, p.Name)
		} else {
			parts = append(parts, p.Name+"::"+strconv.Itoa(p.UID))
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "/")
}

// KeyID identifies a blackboard entry after all remapping: equal IDs are the same entry.
type KeyID struct {
	// Scope is the call of the subtree whose blackboard holds the entry, or nil for the root blackboard.
	Scope *PlanNode
	Name  string
}

func (s *slot) id() KeyID { return KeyID{Scope: s.owner.call, Name: s.name} }

// PlanPort is a port that the XML or a default connects.
type PlanPort struct {
	PortInfo
	Text string
	// IsDefault says that Text is not in the XML.
	IsDefault bool
	Pos       Pos
	// Key is where the port leads, if IsKey. Otherwise Text is a literal.
	Key   KeyID
	IsKey bool
}

// Ports returns the node's connected ports, in the manifest's order.
func (p *PlanNode) Ports() []PlanPort {
	var ports []PlanPort
	for _, b := range p.ports {
		if !b.connected {
			continue
		}
		port := PlanPort{PortInfo: *b.info, Text: b.text, IsDefault: !b.inXML, Pos: *b.pos, IsKey: b.key != ""}
		if port.IsKey {
			port.Key = b.keySlot().id()
		}
		ports = append(ports, port)
	}
	return ports
}

// Arguments returns, by name, the entry behind each key that the call of a subtree remaps or gives a literal.
func (p *PlanNode) Arguments() map[string]KeyID {
	if p.inner == nil {
		return nil
	}
	arguments := map[string]KeyID{}
	for name := range p.spec.call.remapped {
		arguments[name] = p.inner.resolve(name, p.spec.dialect).id()
	}
	for _, l := range p.spec.call.literals {
		arguments[l.name] = p.inner.resolve(l.name, p.spec.dialect).id()
	}
	return arguments
}

// Access is a use of a blackboard entry by a node.
type Access struct {
	Key KeyID
	// Name is the key as the node spells it, and Attribute the port or condition that does.
	Name, Attribute string
	Pos             Pos
	Read, Write     bool
	// NeedsKey says that the write is a script's = or +=, and that loading the tree has not made the key.
	NeedsKey bool
	// IsDefault says that the key comes from a port's default, not from the XML.
	IsDefault bool
}

// Accesses returns the entries that the node reads and writes: through ports, in scripts, by naming a key as
// SetBlackboard does, and by giving a literal to a subtree. Keys that are known only at run time are not in it.
func (p *PlanNode) Accesses() []Access {
	var accesses []Access
	p.eachAccess(func(s *slot, access Access) {
		access.Key = s.id()
		accesses = append(accesses, access)
	})
	return accesses
}

func (p *PlanNode) eachAccess(visit func(s *slot, access Access)) {
	for _, b := range p.ports {
		access := Access{Attribute: b.info.Name, Pos: *b.pos, IsDefault: !b.inXML}
		switch {
		case b.key != "":
			access.Name, access.Read, access.Write = b.key, b.info.Direction != Output, b.write != nil && b.role == plainPort
			visit(b.keySlot(), access)
		case b.role != plainPort && b.connected:
			access.Name, access.Read, access.Write = b.text, b.role == namesRead, b.role == namesWritten
			visit(p.blackboard.resolve(b.text, p.spec.dialect), access)
		}
	}
	for i, bound := range p.scripts {
		attr := p.spec.scripts[i].attr
		for j, v := range bound.program.Variables() {
			visit(bound.slots[j], Access{
				Name: v.Name, Attribute: attr.Name, Pos: attr.Pos, Read: v.Read, Write: v.Written,
				NeedsKey: v.Written && !v.Created && !bound.slots[j].exists(),
			})
		}
	}
	if p.inner != nil {
		for _, l := range p.spec.call.literals {
			visit(p.inner.slots[l.name], Access{Name: l.name, Attribute: l.name, Pos: l.pos, Write: true})
		}
	}
}

// script returns the compiled script of an attribute, or nil.
func (p *PlanNode) script(attribute string) *boundScript {
	for i, bound := range p.scripts {
		if p.spec.scripts[i].attr.Name == attribute {
			return bound
		}
	}
	return nil
}

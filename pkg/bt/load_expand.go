package bt

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/slab"
)

// expansion is the state of turning specs into a plan.
type expansion struct {
	nodeStore []PlanNode
	absent    *slot                // what a port with nothing in it reads
	typedAt   map[*entry]*diag.Pos // where each entry got its type
	callNames map[callName]bool

	childStore   slab.Slab[*PlanNode]
	bindingStore slab.Slab[binding]
}

type callName struct {
	caller *PlanNode
	name   string
}

func (c *checker) expandMain(plan *Plan, root *nodeSpec, blackboard *Blackboard) {
	c.expansion = expansion{
		nodeStore: make([]PlanNode, 0, root.size.nodes),
		absent:    newSlot(),
		typedAt:   map[*entry]*diag.Pos{},
		callNames: map[callName]bool{},
	}
	for _, s := range blackboard.slots {
		if s.exists() && s.origin == byHost {
			s.declared = c.registry.resolve(s.declared) // the same type, with its name and its text form
		}
	}
	plan.Root = c.expand(root, nil, nil, blackboard)
	plan.Nodes = make([]*PlanNode, len(c.nodeStore))
	for i := range c.nodeStore {
		plan.Nodes[i] = &c.nodeStore[i]
	}
}

func (c *checker) expand(s *nodeSpec, parent, caller *PlanNode, blackboard *Blackboard) *PlanNode {
	c.nodeStore = c.nodeStore[:len(c.nodeStore)+1]
	p := &c.nodeStore[len(c.nodeStore)-1]
	p.Manifest, p.Known, p.Element, p.Name, p.UID, p.Parent = &s.Manifest, s.known, s.element, s.name, len(c.nodeStore), parent
	p.spec, p.caller, p.blackboard, p.size = s, caller, blackboard, int(s.size.nodes)
	p.ports = c.bindingStore.Make(len(s.ports))
	for i := range s.ports {
		p.ports[i] = c.bindPort(&s.ports[i], blackboard)
	}
	p.scripts = make([]*boundScript, len(s.scripts))
	for i, script := range s.scripts {
		p.scripts[i] = bindScript(script.program, blackboard, c.registry.enums, c.dialect)
	}
	if s.call != nil {
		c.expandCall(p, s.call)
		return p
	}
	p.Children = c.childStore.Make(len(s.children))
	for i := range s.children {
		p.Children[i] = c.expand(&s.children[i], p, caller, blackboard)
	}
	return p
}

func (c *checker) expandCall(p *PlanNode, call *callSpec) {
	p.SubTree = call.id
	if name := (callName{p.caller, p.Name}); p.spec.named && c.dialect.strictShape {
		if c.callNames[name] {
			c.report.errorf(p.Element.Pos, "another subtree in this tree is already named %q", p.Name)
		}
		c.callNames[name] = true
	}
	blackboard := p.blackboard
	if !call.shared {
		blackboard = blackboard.newChild(p, call.remapped, call.autoremap, c.dialect)
		p.inner = blackboard
		for i := range call.literals {
			c.passLiteral(&call.literals[i], blackboard)
		}
	}
	if call.root != nil {
		p.Children = []*PlanNode{c.expand(call.root, p, p, blackboard)}
	}
}

func (c *checker) passLiteral(l *callLiteral, blackboard *Blackboard) {
	if !l.leaks {
		blackboard.newEntry(l.name)
	}
	s := blackboard.resolve(l.name, c.dialect)
	if !s.exists() {
		c.typedAt[s.entry] = &l.pos
	}
	if err := s.write(&l.value, byWrite, c.dialect); err != nil {
		c.report.errorf(l.pos, "%v", err)
	}
}

func (c *checker) bindPort(p *portSpec, blackboard *Blackboard) binding {
	b := binding{portSpec: p, read: c.absent}
	if p.literal != nil {
		b.read = p.literal
	}
	if p.key == "" {
		return b
	}
	s := blackboard.resolve(p.key, c.dialect)
	if p.info.Direction != Input {
		b.write = s
	}
	if !p.bare {
		b.read = s
		if p.inXML {
			c.declare(s, p)
		}
	}
	return b
}

// declare gives a key the type of the first port that names it, and holds later ports to that.
func (c *checker) declare(s *slot, p *portSpec) {
	if s.exists() && s.abandoned() && s.declared.conflicts(p.typ) {
		s.remove()
	}
	s.released = false
	if !s.exists() {
		c.typedAt[s.entry] = p.pos
	} else if s.declared.same(stringType) && (s.own || !c.dialect.adoptsEntries) {
		return // any port can parse text
	}
	if s.create(p.typ, byPort, c.dialect) != nil {
		where := "on the blackboard"
		if pos, ok := c.typedAt[s.entry]; ok {
			where = fmt.Sprintf("at %v", pos)
		}
		c.report.errorf(*p.pos, "the port %s needs {%s} to be %s, but it is %s %s", p.info.Name, p.key, p.typ.name, s.declared.name, where)
	}
	c.checkArgument(s, p)
}

// checkArgument warns of a port that cannot read the literal that its subtree was given.
func (c *checker) checkArgument(s *slot, p *portSpec) {
	text, isText := s.asText()
	if c.building || !isText || s.owner.call == nil || p.info.Direction == Output {
		return
	}
	given := *p
	given.text = text
	if err := c.literal(&given).err; err != nil {
		c.report.warnf(*p.pos, "the port %s cannot read {%s} as it is given at %v: %v", p.info.Name, p.key, c.typedAt[s.entry], err)
	}
}

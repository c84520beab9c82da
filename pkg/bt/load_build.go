package bt

import (
	"errors"
	"fmt"
	"slices"
)

// build constructs the nodes of a plan that has no errors. It returns nil if any of them fails.
func (c *checker) build(plan *Plan) *Tree {
	o := c.options
	t := &Tree{dialect: c.dialect, registry: c.registry, clock: o.Clock, wake: o.Wake, document: c.doc, blackboard: o.Blackboard}
	if t.clock == nil {
		t.clock = systemClock{}
	}
	t.link(plan)
	for _, n := range t.nodes {
		c.step(n, n.construct)
	}
	if !c.report.failed {
		for _, n := range slices.Backward(t.nodes) { // children before their parents
			c.step(n, n.initialize)
		}
	}
	if c.report.failed {
		t.closeNodes()
		return nil
	}
	for _, n := range t.nodes {
		n.wrapTicker(o.TimeNodes)
	}
	t.holdBlackboards(plan)
	return t
}

// step runs one of a node's load-time callbacks, and reports its failure.
func (c *checker) step(n *Node, callback func() error) {
	err := n.guard(callback)
	if refused := n.tree.fault; refused != nil {
		n.tree.fault, err = nil, refused
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		err = fault.Err
	}
	if err != nil {
		c.report.errorf(n.Pos(), "%s: %v", n.ID(), err)
	}
}

// link lays the nodes out in one block, in the order in which a tick visits them.
func (t *Tree) link(plan *Plan) {
	store := make([]Node, len(plan.Nodes))
	children := make([]*Node, 0, len(plan.Nodes))
	t.nodes = make([]*Node, len(plan.Nodes))
	for i, p := range plan.Nodes {
		n := &store[i]
		t.nodes[i] = n
		n.tree, n.plan, n.uid, n.results = t, p, int32(p.UID), t.dialect.results
		first := len(children)
		for _, child := range p.Children {
			children = append(children, &store[child.UID-1])
			store[child.UID-1].parent = n
		}
		n.children = slices.Clip(children[first:])
		if kind := p.Manifest.Kind; kind == KindDecorator || kind == KindSubTree {
			n.only = n.children[0]
		}
	}
}

func (n *Node) construct() error {
	construct := n.tree.registry.substitute(n.Name(), n.ID())
	if construct == nil {
		construct = n.plan.spec.construct
	}
	if construct == nil {
		construct = n.tree.registry.standIns[n.ID()]
	}
	b, err := construct(n)
	if err != nil {
		return err
	}
	switch n.behavior, n.style = b.node, b.style; {
	case b.node == nil:
		return errors.New("its constructor returned no behaviour")
	case b.style == asControl:
		n.ticker = b.node.(Ticker)
	case b.style == asStateful:
		_, repeats := b.node.(Repeater)
		n.ticker, n.keepsResult = &statefulTicker{node: n, action: b.node.(Stateful)}, !repeats
	default:
		n.ticker = b.node.(Ticker)
		if n.Kind() == KindAction {
			n.results &^= 1 << Running
		}
	}
	return nil
}

func (n *Node) initialize() error {
	if i, ok := n.behavior.(Initializer); ok {
		return i.Init()
	}
	return nil
}

// wrapTicker adds what only some nodes need, so that the others pay nothing for it.
func (n *Node) wrapTicker(stopwatch Clock) {
	spec := n.plan.spec
	if needed := spec.tickChildren; needed != nil && !needed.contains(len(n.children)) {
		n.ticker = brokenTicker{fmt.Errorf("it needs %v, and has %d", needed, len(n.children))}
	}
	for i, script := range spec.scripts {
		which, ok := conditionNamed(script.attr.Name)
		if !ok {
			continue
		}
		if n.conditions() == nil {
			n.extend().conditions = &conditions{node: n, inner: n.ticker}
			n.ticker = n.conditions()
		}
		n.conditions().scripts[which] = n.plan.scripts[i]
	}
	if stopwatch != nil {
		n.timeWith(stopwatch)
	}
}

// holdBlackboards notes what Close must release and what Reset must restore.
func (t *Tree) holdBlackboards(plan *Plan) {
	t.blackboard.dialect = t.dialect
	t.blackboards = []*Blackboard{t.blackboard}
	held := map[*entry]bool{}
	for _, p := range plan.Nodes {
		if p.inner != nil {
			t.subtrees, t.blackboards = append(t.subtrees, p.inner.snapshot()), append(t.blackboards, p.inner)
		}
		p.eachAccess(func(s *slot, _ Access) {
			if s.owner == t.blackboard && !held[s.entry] {
				held[s.entry] = true
				t.shared = append(t.shared, s.entry)
				s.trees, s.released = s.trees+1, false
			}
		})
	}
}

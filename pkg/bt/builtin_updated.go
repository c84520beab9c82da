package bt

// entryWatch notices writes to the key that a node's entry port names, with or without braces.
type entryWatch struct {
	slot *slot
	seen uint64
}

func watchPorts() []PortInfo {
	return []PortInfo{newPortInfo("entry", "key to watch", Input, watched)}
}

func checkWatch(c *checker, s *nodeSpec) {
	p := s.port("entry")
	if p.role = namesRead; p.text == "" {
		c.problemf(s.element.Pos, "%s needs the port entry", s.ID)
	}
}

func newEntryWatch(n *Node) entryWatch {
	port := n.plan.ports[0]
	if port.key != "" {
		return entryWatch{slot: port.read}
	}
	return entryWatch{slot: n.Blackboard().resolve(port.text, n.tree.dialect)}
}

// updated reports whether the key has been written since the last call.
func (w *entryWatch) updated() bool {
	w.slot.noteRead()
	if !w.slot.exists() || w.slot.writes == w.seen {
		return false
	}
	w.seen = w.slot.writes
	return true
}

func (w *entryWatch) Reset() { w.seen = 0 }

// wasEntryUpdated is WasEntryUpdated: it succeeds if the key has been written since its last tick.
type wasEntryUpdated struct{ entryWatch }

func (w *wasEntryUpdated) Tick() (Status, error) {
	if w.updated() {
		return Success, nil
	}
	return Failure, nil
}

// whenUpdated is SkipUnlessUpdated and WaitValueUpdate.
//
//   - It starts its child if the key has been written since it last looked, and lets a running child go on.
//   - Otherwise it returns SKIPPED or RUNNING.
type whenUpdated struct {
	entryWatch
	node      *Node
	otherwise Status
	busy      bool
}

func updating(otherwise Status) func(*Node) *whenUpdated {
	return func(n *Node) *whenUpdated {
		return &whenUpdated{entryWatch: newEntryWatch(n), node: n, otherwise: otherwise}
	}
}

func (w *whenUpdated) Tick() (Status, error) {
	if !w.busy && !w.updated() {
		return w.otherwise, nil
	}
	status, err := w.node.only.Tick()
	w.busy = status == Running
	return status, err
}

func (w *whenUpdated) Halt() { w.busy = false }

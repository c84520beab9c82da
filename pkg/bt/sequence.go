package bt

// sequence is Sequence and Fallback, with their Async forms.
//
//   - It ticks children in order for as long as they return proceed: SUCCESS for a Sequence, FAILURE for a Fallback.
//   - The other result ends it with that result. A running child is resumed on the next tick.
//   - It is SKIPPED if every child was.
//   - An Async form gives the tick back after each child that finishes within its first tick.
type sequence struct {
	node    *Node
	proceed Status
	yields  bool
	cursor
}

// cursor is a position among children that are run in order.
type cursor struct{ current, skipped int }

// run ticks children from the cursor on, and returns the first result that is not proceed, or else that of them all.
// done says that the cursor has passed the last child.
func (c *cursor) run(n *Node, children []*Node, proceed Status, yields bool) (status Status, done bool, err error) {
	if n.status == Idle {
		c.skipped = 0
	}
	n.SetStatus(Running)
	for c.current < len(children) {
		child := children[c.current]
		fresh := child.status == Idle
		status, err := child.Tick()
		if status == Skipped {
			c.skipped++
		} else if status != proceed {
			return status, false, err
		}
		c.current++
		if yields && fresh && status == proceed && c.current < len(children) {
			n.Wake()
			return Running, false, nil
		}
	}
	if c.skipped == len(children) && c.skipped > 0 {
		return Skipped, true, nil
	}
	return proceed, true, nil
}

func (s *sequence) Tick() (Status, error) {
	status, done, err := s.run(s.node, s.node.children, s.proceed, s.yields)
	if err != nil || status == Running {
		return status, err
	}
	s.node.ResetChildren()
	if s.current = 0; done {
		s.skipped = 0
	}
	return status, nil
}

func (s *sequence) Halt() { s.cursor = cursor{} }

// memorySequence is SequenceWithMemory, and the SequenceStar of format 3.
//
//   - It is a Sequence that, after a child's FAILURE, starts again at that child.
//   - SequenceWithMemory also keeps its place when halted, and gives the tick back as AsyncSequence does.
type memorySequence struct {
	node         *Node
	survivesHalt bool
	cursor
}

func (s *memorySequence) Tick() (Status, error) {
	n := s.node
	status, done, err := s.run(n, n.children, Success, n.tree.dialect.yields)
	if done {
		n.ResetChildren()
		s.Reset()
	} else if status == Failure {
		for _, child := range n.children[s.current:] {
			child.Reset()
		}
	}
	return status, err
}

func (s *memorySequence) Halt() {
	if !s.survivesHalt {
		s.Reset()
	}
}

func (s *memorySequence) Reset() { s.cursor = cursor{} }

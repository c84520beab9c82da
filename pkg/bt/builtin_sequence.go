package bt

// sequence is Sequence and Fallback, with their variants.
//
//   - It ticks children in order for as long as they return proceed: SUCCESS for a Sequence, FAILURE for a Fallback.
//   - The other result ends it with that result. A running child is resumed on the next tick.
//   - It is SKIPPED if every child was.
type sequence struct {
	node             *Node
	steps            []*Node
	current, skipped int
	sequenceRules
}

type sequenceRules struct {
	proceed Status
	// yields gives the tick back after each child that finishes within its first tick, as the Async forms do.
	yields bool
	// survivesFailure and survivesHalt keep its place, as SequenceWithMemory does. SequenceStar has only the first.
	survivesFailure, survivesHalt bool
}

func sequencing(rules sequenceRules) func(*Node) *sequence {
	return func(n *Node) *sequence { return &sequence{node: n, steps: n.children, sequenceRules: rules} }
}

func (s *sequence) Tick() (Status, error) {
	n := s.node
	if n.status == Idle {
		s.skipped = 0
	}
	n.SetStatus(Running)
	for s.current < len(s.steps) {
		child := s.steps[s.current]
		fresh := child.status == Idle
		switch status, err := child.Tick(); {
		case status == s.proceed:
			if s.current++; s.yields && fresh && s.current < len(s.steps) {
				n.Wake()
				return Running, nil
			}
		case status == Skipped:
			s.current++
			s.skipped++
		case status.Completed():
			s.endEarly()
			return status, nil
		default:
			return status, err
		}
	}
	result := s.proceed
	if s.skipped == len(s.steps) && s.skipped > 0 {
		result = Skipped
	}
	n.ResetChildren()
	s.Reset()
	return result, nil
}

func (s *sequence) endEarly() {
	if !s.survivesFailure {
		s.current = 0
	}
	for _, child := range s.node.children[s.current:] {
		child.Reset()
	}
}

func (s *sequence) Halt() {
	if !s.survivesHalt {
		s.Reset()
	}
}

func (s *sequence) Reset() { s.current, s.skipped = 0, 0 }

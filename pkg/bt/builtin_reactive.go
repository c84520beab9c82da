package bt

// reactive is ReactiveSequence and ReactiveFallback.
//
//   - Every tick starts again at the first child, and goes on while children return proceed.
//   - A running child resets all the others: a later one is halted, and an earlier one will start anew.
//   - It is SKIPPED if every child was.
type reactive struct {
	node    *Node
	proceed Status
}

func (r *reactive) Tick() (Status, error) {
	n := r.node
	n.SetStatus(Running)
	result, skipped := r.proceed, 0
	for _, child := range n.children {
		status, err := child.Tick()
		if status == r.proceed {
			continue
		}
		if status == Skipped {
			child.Reset()
			if skipped++; skipped == len(n.children) {
				result = Skipped
			}
			continue
		}
		if status.Completed() {
			result = status
			break
		}
		if status == Running {
			for _, other := range n.children {
				if other != child {
					other.Reset()
				}
			}
		}
		return status, err
	}
	n.ResetChildren()
	return result, nil
}

func (*reactive) Halt() {}

// checkReactiveSequence refuses what BehaviorTree.CPP 4 refuses: two AsyncSequence children would never both finish.
func checkReactiveSequence(c *checker, s *nodeSpec) {
	async := 0
	for _, child := range s.element.Children {
		if child.Tag != "AsyncSequence" {
			continue
		}
		if async++; async == 2 {
			c.report.errorf(child.Pos, "a ReactiveSequence cannot have more than one AsyncSequence as its child")
		}
	}
}

package bt

// tryCatch is TryCatch.
//
//   - All children but the last run as a Sequence.
//   - If one fails, the last child runs to clean up, and the result is FAILURE whatever it returns.
//   - With catch_on_halt, a halt before that point gives the last child one tick.
type tryCatch struct {
	CatchOnHalt In[bool] `port:"catch_on_halt" default:"false" help:"also tick the last child, once, when halted"`
	node        *Node
	catching    bool
	cursor
}

func (c *tryCatch) split() (tries []*Node, catch *Node) {
	last := len(c.node.children) - 1
	return c.node.children[:last], c.node.children[last]
}

func (c *tryCatch) Tick() (Status, error) {
	n := c.node
	tries, catch := c.split()
	if n.status == Idle || !c.catching {
		status, done, err := c.run(n, tries, Success, false)
		if c.catching = status == Failure; err != nil || status == Running {
			return status, err
		}
		n.ResetChildren()
		if c.current = 0; done {
			c.skipped = 0
			return status, nil
		}
	}
	n.SetStatus(Running)
	failed := n.failedChild
	if status, err := catch.Tick(); err != nil || status == Running {
		return status, err
	}
	n.ResetChildren()
	c.catching, n.failedChild = false, failed // the clean-up did not decide the failure
	return Failure, nil
}

func (c *tryCatch) Halt() {
	if wanted, _ := c.CatchOnHalt.Get(); wanted && !c.catching && c.node.status != Idle {
		tries, catch := c.split()
		for _, child := range tries {
			child.Reset()
		}
		_, _ = catch.Tick() // the tree has recorded any fault
	}
	c.cursor, c.catching = cursor{}, false
}

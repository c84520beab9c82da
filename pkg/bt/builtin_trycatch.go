package bt

// tryCatch is TryCatch.
//
//   - All children but the last run as a Sequence.
//   - If one fails, the last child runs to clean up, and the result is FAILURE whatever it returns.
//   - With catch_on_halt, a halt before that point gives the last child one tick.
type tryCatch struct {
	CatchOnHalt In[bool] `port:"catch_on_halt" default:"false" help:"also tick the last child, once, when halted"`
	node        *Node
	try         sequence
	catch       *Node
	catching    bool
	owed        bool // the clean-up of a halt; the end of the run halts every node, which makes up for it
}

func newTryCatch(n *Node) *tryCatch {
	last := len(n.children) - 1
	try := sequence{node: n, steps: n.children[:last], sequenceRules: sequenceRules{proceed: Success}}
	return &tryCatch{node: n, try: try, catch: n.children[last]}
}

func (c *tryCatch) Tick() (Status, error) {
	n := c.node
	if c.owed = false; n.status == Idle || !c.catching {
		status, err := c.try.Tick()
		if c.catching = status == Failure; !c.catching {
			return status, err
		}
	}
	failed := n.failedChild
	if status, err := c.catch.Tick(); err != nil || status == Running {
		return status, err
	}
	n.ResetChildren()
	c.catching, n.failedChild = false, failed // the clean-up did not decide the failure
	return Failure, nil
}

func (c *tryCatch) Halt() {
	if wanted, _ := c.CatchOnHalt.Get(); wanted && !c.catching && c.node.status != Idle {
		for _, child := range c.try.steps {
			child.Reset()
		}
		c.owed = true
	}
	if c.owed && !c.node.trace.comesBack() {
		c.owed = false
		_, _ = c.catch.Tick() // the tree has recorded any fault
	}
	c.try.Reset()
	c.catching = false
}

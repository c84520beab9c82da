package bt

import "errors"

var errSkippedCondition = errors.New("its condition was skipped, so it has no branch to take")

// ifThenElse is IfThenElse.
//
//   - The first child picks the second on SUCCESS, and the third on FAILURE. With no third, FAILURE is the result.
//   - It stays with that branch until the branch ends.
type ifThenElse struct {
	node   *Node
	branch int
}

func (c *ifThenElse) Tick() (Status, error) {
	n := c.node
	n.SetStatus(Running)
	if c.branch == 0 {
		switch status, err := n.children[0].Tick(); {
		case status == Success:
			c.branch = 1
		case status == Failure && len(n.children) == 3:
			c.branch = 2
		case status == Skipped:
			return Idle, errSkippedCondition
		default:
			return status, err
		}
	}
	status, err := n.children[c.branch].Tick()
	if err == nil && status != Running {
		n.ResetChildren()
		c.branch = 0
	}
	return status, err
}

func (c *ifThenElse) Halt() { c.branch = 0 }

// whileDoElse is WhileDoElse: an IfThenElse that ticks its condition every time, and halts the branch that it leaves.
type whileDoElse struct{ node *Node }

func (c *whileDoElse) Tick() (Status, error) {
	n := c.node
	n.SetStatus(Running)
	status, err := n.children[0].Tick()
	switch hasElse := len(n.children) == 3; {
	case err != nil || status == Running:
		return status, err
	case status == Skipped:
		n.ResetChildren()
		return Idle, errSkippedCondition
	case status == Success:
		if hasElse {
			n.children[2].Reset()
		}
		status, err = n.children[1].Tick()
	case hasElse:
		n.children[1].Reset()
		status, err = n.children[2].Tick()
	}
	if err == nil && status != Running {
		n.ResetChildren()
	}
	return status, err
}

func (*whileDoElse) Halt() {}

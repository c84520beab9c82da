package nav2

import "github.com/bt-navigator/bt_navigator/pkg/bt"

// pipelineSequence starts from its first child at every tick. It stops at a
// RUNNING child unless a later one has run already, which is how a planner
// keeps replanning beside the controller. Any FAILURE halts all children.
type pipelineSequence struct {
	node     *bt.Node
	furthest int // the last child that has been RUNNING
}

func (p *pipelineSequence) Tick() (bt.Status, error) {
	outcome := bt.Skipped
	for i, child := range p.node.Children() {
		status, err := child.Tick()
		switch {
		case err != nil:
			return status, err
		case status == bt.Failure:
			p.Halt()
			return bt.Failure, nil
		case status == bt.Running && i >= p.furthest:
			p.furthest = i
			return bt.Running, nil
		case status != bt.Skipped:
			outcome = bt.Success
		}
	}
	p.Halt()
	return outcome, nil
}

func (p *pipelineSequence) Halt() {
	p.node.ResetChildren()
	p.Reset()
}

func (p *pipelineSequence) Reset() { p.furthest = 0 }

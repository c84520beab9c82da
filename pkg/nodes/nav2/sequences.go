package nav2

import (
	"fmt"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// nonblockingSequence ticks every child at every tick, whether or not the one before has finished.
type nonblockingSequence struct{ node *bt.Node }

func (s *nonblockingSequence) Tick() (bt.Status, error) {
	outcome := bt.Success
	for _, child := range s.node.Children() {
		status, err := child.Tick()
		switch {
		case err != nil:
			return status, err
		case status == bt.Skipped:
			return bt.Failure, fmt.Errorf("cannot have a child that is skipped, as %q was", child.Name())
		case status == bt.Failure:
			s.Halt()
			return bt.Failure, nil
		case status == bt.Running:
			outcome = bt.Running
		}
	}
	if outcome == bt.Success {
		s.Halt()
	}
	return outcome, nil
}

func (s *nonblockingSequence) Halt() { s.node.ResetChildren() }

// persistentSequence is a sequence that keeps its position on the blackboard.
// Only finishing, with either outcome, rewinds it.
type persistentSequence struct {
	Position bt.InOut[int] `port:"current_child_idx" help:"the child to tick next; the entry must exist"`

	node     *bt.Node
	advanced bool // the position on the blackboard is this node's doing
}

func (s *persistentSequence) Tick() (bt.Status, error) {
	position, err := s.Position.Get()
	if err != nil {
		return bt.Failure, err
	}
	if position < 0 {
		return bt.Failure, fmt.Errorf("current_child_idx is %d, but children count from 0", position)
	}
	s.node.SetStatus(bt.Running)
	outcome := bt.Success
	for children := s.node.Children(); position < len(children); {
		status, err := children[position].Tick()
		if err != nil || status == bt.Running {
			return status, err
		}
		if status == bt.Failure {
			outcome = bt.Failure
			break
		}
		position++
		s.Position.Set(position)
		s.advanced = true
	}
	s.Halt()
	s.Position.Set(0)
	s.advanced = false
	return outcome, nil
}

func (s *persistentSequence) Halt() { s.node.ResetChildren() }

// Reset keeps a goal from starting in the middle of the last one's sequence.
func (s *persistentSequence) Reset() {
	if s.advanced {
		s.Position.Set(0)
		s.advanced = false
	}
}

// Close does the same for the next tree, which has the same blackboard.
func (s *persistentSequence) Close() { s.Reset() }

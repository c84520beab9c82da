package nav2

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var errAlreadyTriggered = errors.New("its child has already run once")

// singleTrigger lets its child finish once, and fails from then until its parent resets it.
type singleTrigger struct {
	node  *bt.Node
	spent bool
}

func (s *singleTrigger) Tick() (bt.Status, error) {
	if s.node.Status() == bt.Idle {
		s.spent = false
	}
	s.node.SetStatus(bt.Running)
	if s.spent {
		return s.node.Fail(errAlreadyTriggered), nil
	}
	status, err := onlyChild(s.node).Tick()
	s.spent = status == bt.Success || status == bt.Failure
	return status, err
}

func (s *singleTrigger) Halt() { s.node.ResetChildren() }

func onlyChild(decorator *bt.Node) *bt.Node { return decorator.Children()[0] }

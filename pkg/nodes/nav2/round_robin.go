package nav2

import (
	"errors"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

var errRoundOver = errors.New("every child has had its turn, and wrap_around is false")

// roundRobin gives its children turns. A SUCCESS ends the tick, a FAILURE
// passes the turn on at once, and it fails when all have failed in a row.
// Without wrap_around the end of the last child is a FAILURE whatever that
// child returned, as on Lyrical.
type roundRobin struct {
	WrapAround bt.In[bool] `port:"wrap_around" help:"go on with the first child after the last"`

	node     *bt.Node
	turn     int
	failures int
}

func (r *roundRobin) Tick() (bt.Status, error) {
	wrap, err := r.WrapAround.GetOr(false)
	if err != nil {
		return bt.Failure, err
	}
	r.node.SetStatus(bt.Running)
	children := r.node.Children()
	skipped := 0
	for over := false; !over && r.failures+skipped < len(children); {
		status, err := children[r.turn].Tick()
		if err != nil || status == bt.Running {
			return status, err
		}
		r.turn = (r.turn + 1) % len(children)
		over = r.turn == 0 && !wrap
		switch {
		case status == bt.Failure:
			r.failures++
		case status == bt.Skipped:
			skipped++
		case over:
			r.Halt()
			return r.node.Fail(errRoundOver), nil
		default:
			r.failures = 0
			r.node.ResetChildren()
			return bt.Success, nil
		}
	}
	r.Halt()
	if skipped == len(children) {
		return bt.Skipped, nil
	}
	return bt.Failure, nil
}

func (r *roundRobin) Halt() {
	r.node.ResetChildren()
	r.Reset()
}

func (r *roundRobin) Reset() { r.turn, r.failures = 0, 0 }

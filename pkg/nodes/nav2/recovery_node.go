package nav2

import (
	"math"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// recoveryNode has two children: the work, and what to do when that fails.
// After a recovery succeeds the work is tried again within the same tick,
// unless that has gone on for so long that a cancel would be held up.
type recoveryNode struct {
	Retries bt.In[int] `port:"number_of_retries" default:"1" help:"how many recoveries to try"`

	node       *bt.Node
	recovering bool
	recoveries int
	fixed      bool // number_of_retries is read once, at load, as on Humble
	retries    int
}

func (r *recoveryNode) Init() error {
	r.fixed = r.fixed && required(&r.Retries, &r.retries) == nil
	return nil
}

func (r *recoveryNode) Tick() (bt.Status, error) {
	children := r.node.Children()
	if !r.fixed {
		var err error
		if r.retries, err = r.Retries.GetOr(1); err != nil {
			return bt.Failure, err
		}
	}
	if r.retries < 0 {
		// Nav2 reads the count as unsigned: on Humble it wraps around, and later the read fails and leaves the default.
		if r.retries = 1; r.fixed {
			r.retries = math.MaxInt
		}
	}
	if r.node.Preempted() {
		r.recoveries = 0
		if r.recovering {
			r.recoveries-- // the one under way is for the old goal
		}
	}
	r.node.SetStatus(bt.Running)
	for r.recoveries <= r.retries {
		child := children[0]
		if r.recovering {
			child = children[1]
		}
		status, err := child.Tick()
		switch {
		case err != nil || status == bt.Running:
			return status, err
		case !r.recovering && status == bt.Failure && r.recoveries < r.retries:
			r.recovering = true
		case r.recovering && status == bt.Success:
			r.recovering = false
			r.recoveries++
		case r.recovering && status == bt.Skipped:
			// Nav2 keeps its count of recoveries here.
			r.recovering = false
			child.Reset()
			return bt.Failure, nil
		case status == bt.Failure:
			// What went wrong is the work, even if it is the recovery that gives up.
			r.Halt()
			return r.node.FailFor(children[0]), nil
		default:
			r.Halt()
			return status, nil
		}
		child.Reset()
		if !r.recovering && r.node.MustYield() {
			r.node.Wake()
			return bt.Running, nil
		}
	}
	r.Halt()
	return bt.Failure, nil
}

func (r *recoveryNode) Halt() {
	r.node.ResetChildren()
	r.Reset()
}

func (r *recoveryNode) Reset() { r.recovering, r.recoveries = false, 0 }

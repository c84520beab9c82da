package missionnodes

import (
	"fmt"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// waitUntil is WaitUntil. Its child gets a tick even when the time is up, so what holds by then counts.
type waitUntil struct {
	Msec bt.In[uint32] `port:"msec" default:"0" help:"time after which it fails, in milliseconds; 0 is no limit"`

	node  *bt.Node
	watch bt.Stopwatch
}

func (w *waitUntil) Tick() (bt.Status, error) {
	n, child := w.node, w.node.Children()[0]
	msec, err := w.Msec.Get()
	if err != nil {
		return bt.Idle, err
	}
	if n.Status() != bt.Running || n.Preempted() {
		w.watch.Start(n)
	}
	n.SetStatus(bt.Running)
	if status, err := child.Tick(); err != nil || status == bt.Success {
		return status, err
	}
	limit := time.Duration(msec) * time.Millisecond
	if limit == 0 || w.watch.Elapsed(n) < limit {
		return bt.Running, nil
	}
	reason := fmt.Errorf("%s did not succeed within %v", child.Name(), limit)
	if cause := child.Reason(); cause != nil {
		reason = fmt.Errorf("%w: %w", reason, cause)
	}
	child.Reset()
	return n.Fail(reason), nil
}

func (*waitUntil) Halt() {}

func (w *waitUntil) SteadyFor() time.Duration {
	if msec, _ := w.Msec.Get(); msec > 0 { // without a value, the tick has faulted
		return time.Duration(msec)*time.Millisecond - w.watch.Elapsed(w.node)
	}
	return bt.Indefinitely
}

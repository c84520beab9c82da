package bt

import (
	"fmt"
	"time"
)

// countdown measures a wait.
type countdown struct {
	started      bool
	watch        Stopwatch
	length, left time.Duration
}

func (c *countdown) start(n *Node, msec uint32) {
	c.started, c.length = true, time.Duration(msec)*time.Millisecond
	c.left = c.length
	c.watch.Start(n)
}

func (c *countdown) expired(n *Node) bool {
	c.left = c.length - c.watch.Elapsed(n)
	return c.left <= 0
}

// running is the result of a node that goes on waiting. It brings the tree's alarm forward to the end of the wait.
func (c *countdown) running(n *Node) (Status, error) {
	if t := n.tree; c.left > 0 && (t.alarm == 0 || c.left < t.alarm) {
		t.alarm = c.left
	}
	return Running, nil
}

func (c *countdown) Halt() { c.started = false }

// Alarm returns the time from the last tick until the first Sleep, Delay or Timeout that it ticked runs out.
// Ticking again then makes them end on time and in order, whatever the rate.
func (t *Tree) Alarm() (wait time.Duration, set bool) { return t.alarm, t.alarm > 0 }

// sleep is Sleep: it runs for msec, and then succeeds.
type sleep struct {
	Msec In[uint32] `port:"msec" help:"time to wait, in milliseconds"`
	node *Node
	wait countdown
}

func (s *sleep) OnStart() (Status, error) {
	msec, err := s.Msec.Get()
	if err != nil {
		return Idle, err
	}
	s.wait.start(s.node, msec)
	return s.OnRunning()
}

func (s *sleep) OnRunning() (Status, error) {
	if s.wait.expired(s.node) {
		return Success, nil
	}
	return s.wait.running(s.node)
}

func (*sleep) OnHalted() {}

// OnPause keeps what is left of the wait.
func (*sleep) OnPause() {}

// delay is Delay: it runs for delay_msec, and at least until the next tick, and then runs its child.
type delay struct {
	Msec In[uint32] `port:"delay_msec" help:"time to wait before the child starts, in milliseconds"`
	node *Node
	countdown
}

func (d *delay) Tick() (Status, error) {
	n := d.node
	msec, err := d.Msec.Get()
	switch {
	case err != nil:
		return Idle, err
	case !d.started:
		if d.start(n, msec); msec == 0 {
			n.Wake()
		}
		return d.running(n)
	case !d.expired(n):
		return d.running(n)
	}
	status, err := n.tickOnly()
	d.started = !status.Completed()
	return status, err
}

// timeout is Timeout: the first tick after msec halts a child that is still running, and fails. 0 is no limit.
type timeout struct {
	Msec  In[uint32] `port:"msec" help:"time after which the child is halted, in milliseconds"`
	node  *Node
	limit uint32
	countdown
}

func (t *timeout) Tick() (Status, error) {
	n := t.node
	msec, err := t.Msec.Get()
	switch {
	case err != nil:
		return Idle, err
	case !t.started, n.Preempted():
		t.start(n, msec)
		t.limit = msec
		n.SetStatus(Running)
	case t.limit > 0 && t.expired(n):
		t.started = false
		n.only.Reset()
		return n.Fail(timedOut{t}), nil
	}
	status, err := n.tickOnly()
	if t.started = n.only.status == Running; status == Running {
		return t.running(n)
	}
	return status, err
}

// timedOut is the reason of a timeout. It holds only a pointer, so that making it allocates nothing.
type timedOut struct{ t *timeout }

func (e timedOut) Error() string {
	return fmt.Sprintf("%s was still running after %d ms", e.t.node.only.Name(), e.t.limit)
}

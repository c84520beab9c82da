package missionnodes

import (
	"cmp"
	"fmt"

	"github.com/bt-navigator/bt_navigator/internal/endpoint"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// parameterChange is what SetParameter and WithParameter share.
type parameterChange struct {
	Node      bt.In[string] `port:"node" help:"name of the ROS node"`
	Parameter bt.In[string] `port:"parameter" help:"name of the parameter"`
	Value     bt.In[any]    `port:"value" help:"its new value, as for ros2 param set"`

	node    *bt.Node
	env     *rosaction.Env
	remote  endpoint.Port[*remote]
	target  *parameter
	claim   *claim
	pending *step
}

// A step is a change that a node waits for.
type step struct {
	ended bool
	err   error
}

func (c *parameterChange) Init() error {
	c.remote = endpoint.Port[*remote]{Name: c.Node, Open: func(name string) (*remote, error) {
		r, err := remoteOf(c.env, name)
		if err == nil {
			c.env.Need(c.node, r)
		}
		return r, err
	}}
	return c.remote.Init()
}

func (c *parameterChange) Close() { c.env.Need(c.node, nil) }

func (c *parameterChange) readPorts() error {
	r, remoteErr := c.remote.Get()
	name, nameErr := c.Parameter.Get()
	value, valueErr := c.Value.Get()
	if err := cmp.Or(remoteErr, nameErr, valueErr); err != nil {
		return err
	}
	c.target, c.claim = r.parameter(name), &claim{text: fmt.Sprint(value)}
	return nil
}

// await returns what ends the node's next step.
func (c *parameterChange) await(verb string) func(error) {
	s, name := &step{}, c.target.name
	c.pending = s
	return func(err error) {
		if s.ended = true; err != nil {
			s.err = fmt.Errorf("%s cannot be %s: %w", name, verb, err)
		}
		c.node.Wake()
	}
}

// handOver leaves the pending step to the Env, for a node that gets no further tick.
func (c *parameterChange) handOver() {
	s := c.pending
	c.env.Deliver(c.target.Name(), c.env.Settings().StopTimeout(), func() bool { return s.ended }, func() {
		if s.err != nil {
			c.env.Logger().Error(s.err.Error())
		}
	})
}

// setParameter is SetParameter.
type setParameter struct{ parameterChange }

func (s *setParameter) OnStart() (bt.Status, error) {
	if err := s.readPorts(); err != nil {
		return s.node.Fail(err), nil
	}
	target, claim, done := s.target, s.claim, s.await("set")
	target.apply(claim, func(err error) {
		target.keep(claim, err == nil)
		done(err)
	})
	if s.node.Halting() {
		s.handOver()
		return bt.Success, nil
	}
	return s.OnRunning()
}

func (s *setParameter) OnRunning() (bt.Status, error) {
	switch {
	case !s.pending.ended:
		return bt.Running, nil
	case s.pending.err != nil:
		return s.node.Fail(s.pending.err), nil
	}
	return bt.Success, nil
}

func (*setParameter) OnHalted() {}

func (*setParameter) OnPause() {}

// withParameter is WithParameter.
//
//   - The child starts once the parameter is set. If it cannot be, the result is FAILURE.
//   - The child's result is passed on once the parameter is restored. If it cannot be, the result is FAILURE.
//   - A halt restores it too, and the goal's result waits for that.
type withParameter struct {
	parameterChange
	result bt.Status // Idle until the parameter is being restored
	reason error     // why it could not be set
}

func (w *withParameter) Tick() (bt.Status, error) {
	n := w.node
	if w.pending == nil {
		if err := w.readPorts(); err != nil {
			return n.Fail(err), nil
		}
		w.result, w.reason = bt.Idle, nil
		w.target.apply(w.claim, w.await("set"))
	}
	n.SetStatus(bt.Running)
	if w.pending.ended && w.result == bt.Idle {
		if err := w.runChild(); err != nil {
			return bt.Idle, err
		}
	}
	if !w.pending.ended || w.result == bt.Idle {
		return bt.Running, nil
	}
	err := cmp.Or(w.reason, w.pending.err)
	if w.pending = nil; err != nil {
		return n.Fail(err), nil
	}
	return w.result, nil
}

// runChild begins to restore the parameter when there is a result.
func (w *withParameter) runChild() (err error) {
	status := bt.Failure
	if w.reason = w.pending.err; w.reason == nil {
		if status, err = w.node.Children()[0].Tick(); err != nil || status == bt.Running {
			return err
		}
	}
	if w.result = status; status == bt.Skipped {
		w.result = bt.Success // a node that has run cannot be skipped
	}
	w.target.release(w.claim, w.await("restored"))
	return nil
}

func (w *withParameter) Halt() {
	if w.pending == nil {
		return
	}
	w.node.ResetChildren()
	if w.result == bt.Idle {
		w.target.release(w.claim, w.await("restored"))
	}
	w.handOver()
	w.pending = nil
}

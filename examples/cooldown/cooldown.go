// Package cooldown is a decorator.
package cooldown

import (
	"errors"
	"time"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

var errTooSoon = errors.New("its child ran too recently")

type cooldown struct {
	Period bt.In[time.Duration] `port:"period" default:"30s" help:"how long the child rests after it ends"`

	node    *bt.Node
	readyAt time.Time
}

func (c *cooldown) Tick() (bt.Status, error) {
	period, err := c.Period.Get()
	if err != nil {
		return bt.Failure, err
	}
	if c.node.Now().Before(c.readyAt) {
		return c.node.Fail(errTooSoon), nil
	}
	c.node.SetStatus(bt.Running) // so that viewers see the parent start before its child
	status, err := c.node.Children()[0].Tick()
	if status.Completed() {
		c.readyAt = c.node.Now().Add(period)
	}
	return status, err
}

// Halt runs when a parent interrupts the node.
func (c *cooldown) Halt() { c.node.ResetChildren() }

// Reset runs between goals.
func (c *cooldown) Reset() { c.readyAt = time.Time{} }

// Register adds the node Cooldown.
func Register(r *bt.Registry, _ *rosaction.Env) error {
	return bt.RegisterDecorator(r, "Cooldown", "Runs its child, then fails for a while without running it.",
		func(n *bt.Node) (*cooldown, error) { return &cooldown{node: n}, nil })
}

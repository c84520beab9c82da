package ros

import (
	"slices"
	"time"

	"github.com/bt-navigator/bt_navigator/msgs/rosgraph_msgs"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
)

const (
	useSimTime = "use_sim_time"
	// clockDepth lets a fast /clock gather, instead of waking the loop for each message.
	clockDepth = 1000
	// maxClockStep is the longest step between two /clock messages that is not a jump.
	maxClockStep = time.Second
)

// A Clock tells ROS time: the system's, or that of /clock while use_sim_time is
// set. Simulated time can pause and jump, so timeouts belong on the loop's timers.
type Clock struct {
	node      *Node
	ticks     *Subscription // nil unless simulated
	simulated time.Time

	jumps    []time.Duration // not yet reported
	report   *loop.Timer
	watchers []*jumpWatcher
}

type jumpWatcher struct{ onJump func(time.Duration) }

func newClock(node *Node) *Clock {
	c := &Clock{node: node}
	c.report = node.loop.NewTimer(func() { c.Now() })
	return c
}

// Now returns ROS time. Simulated time is the Unix epoch until /clock is first heard.
func (c *Clock) Now() time.Time {
	if c.ticks != nil {
		c.ticks.Drain()
	}
	c.reportJumps()
	return c.current()
}

// Simulated reports whether time comes from /clock.
func (c *Clock) Simulated() bool { return c.ticks != nil }

// Started reports whether there is a time to tell: simulated time has none until /clock gives one.
func (c *Clock) Started() bool { return !c.Simulated() || c.Now().UnixNano() != 0 }

// OnJump calls f when simulated time steps back, or ahead by more than a second,
// and when use_sim_time changes. It does so before Now returns a time from after
// the jump, so f may run inside Now.
func (c *Clock) OnJump(f func(delta time.Duration)) (stop func()) {
	watcher := &jumpWatcher{f}
	c.watchers = append(c.watchers, watcher)
	return func() {
		watcher.onJump = nil
		// A copy, since reportJumps may be ranging over the original.
		c.watchers = slices.DeleteFunc(slices.Clone(c.watchers), func(w *jumpWatcher) bool { return w == watcher })
	}
}

func (c *Clock) current() time.Time {
	if c.ticks != nil {
		return c.simulated
	}
	return c.node.loop.Now()
}

// followParameter declares use_sim_time and obeys it from now on.
func (c *Clock) followParameter() error {
	p := c.node.parameters
	simulated, err := Declare(p, useSimTime, false, "take the time from /clock")
	if err != nil {
		return err
	}
	p.entries[useSimTime].onSet = func(v param.Value) error {
		before, was := c.current(), c.Simulated()
		err := c.setSimulated(v.BoolValue)
		if c.Simulated() != was {
			c.noteJump(c.current().Sub(before))
		}
		return err
	}
	return c.setSimulated(simulated)
}

func (c *Clock) setSimulated(simulated bool) (err error) {
	switch {
	case simulated == c.Simulated():
	case simulated:
		c.simulated = time.Unix(0, 0)
		c.ticks, err = SubscribeBatched(c.node, rosgraph_msgs.ClockType(), "/clock", QoS{Depth: clockDepth, BestEffort: true}, c.onTick)
	default:
		err = c.ticks.Close()
		c.ticks = nil
	}
	return err
}

func (c *Clock) onTick(tick *rosgraph_msgs.Clock) {
	now := time.Unix(int64(tick.Clock.Sec), int64(tick.Clock.Nanosec))
	if step := now.Sub(c.simulated); step < 0 || step > maxClockStep {
		c.noteJump(step)
	}
	c.simulated = now
}

// noteJump leaves the report until the rest of the batch is read, so that
// watchers see the present time. Steps back are reported as one: a watcher that
// started afresh at the first would drop what is current at the second.
func (c *Clock) noteJump(delta time.Duration) {
	if i := slices.IndexFunc(c.jumps, func(d time.Duration) bool { return d < 0 }); i >= 0 && delta < 0 {
		c.jumps[i] += delta
	} else {
		c.jumps = append(c.jumps, delta)
	}
	c.report.Reset(0)
}

func (c *Clock) reportJumps() {
	if len(c.jumps) == 0 {
		return
	}
	jumps := c.jumps
	c.jumps = nil
	c.report.Stop()
	for _, delta := range jumps {
		for _, watcher := range c.watchers {
			if watcher.onJump != nil {
				watcher.onJump(delta)
			}
		}
	}
}

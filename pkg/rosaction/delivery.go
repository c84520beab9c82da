package rosaction

import (
	"fmt"
	"time"
)

// deliveryPeriod paces the attempts of Deliver.
const deliveryPeriod = 5 * time.Millisecond

// Deliver takes over a call or a message that a node makes while it is halted, and so cannot see through.
// It calls delivered at once and then regularly, until that holds or the timeout has passed, and then
// calls end, unless that is nil. The goal's result and the program's exit wait for it, but no longer than for a stop.
func (e *Env) Deliver(endpoint string, timeout time.Duration, delivered func() bool, end func()) {
	l := e.node.Loop()
	timeout = min(timeout, e.Settings().StopTimeout())
	deadline := l.Now().Add(timeout)
	var attempt func()
	attempt = func() {
		if !delivered() {
			if l.Now().Before(deadline) {
				l.After(deliveryPeriod, attempt)
				return
			}
			e.node.Logger().Warn(fmt.Sprintf("What the tree sent to %s as it was halted was not confirmed within %v", endpoint, timeout))
		}
		e.undelivered--
		callIfSet(end)
	}
	e.undelivered++
	attempt()
}

// WhenDelivered calls done once nothing is left to Deliver.
func (e *Env) WhenDelivered(done func()) {
	if e.undelivered == 0 {
		done()
		return
	}
	e.node.Loop().NewTask(func() { e.WhenDelivered(done) }).Reset(deliveryPeriod)
}

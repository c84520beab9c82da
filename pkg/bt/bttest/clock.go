// Package bttest helps to test trees and nodes: a clock that moves only when told to,
// and leaves that follow a plan and record what happens to them.
package bttest

import "time"

// Clock is a [bt.Clock] that stands still. The zero value is ready, at the start of 1970.
type Clock struct{ elapsed time.Duration }

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return time.Unix(0, 0).Add(c.elapsed) }

// Advance moves the clock, backwards if the step is negative.
func (c *Clock) Advance(step time.Duration) { c.elapsed += step }

package bt_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func (f *fixture) after(msec time.Duration) *fixture {
	f.clock.Advance(msec * time.Millisecond)
	return f
}

func TestSleep(t *testing.T) {
	f := newFixture(t).load(`<Sleep msec="100"/>`)
	f.tick(bt.Running)
	f.after(99).tick(bt.Running)
	f.halt()
	f.after(1).tick(bt.Running)
	f.after(99).tick(bt.Running)
	f.after(1).tick(bt.Success)
	f.load(`<Sleep msec="0"/>`).tick(bt.Success)
}

func TestAClockThatJumpsBackNeitherEndsNorProlongsAWait(t *testing.T) {
	f := newFixture(t).load(`<Sleep msec="100"/>`)
	f.tick(bt.Running)
	f.after(60).tick(bt.Running)
	f.after(-3_600_000).tick(bt.Running)
	f.after(39).tick(bt.Running)
	f.after(1).tick(bt.Success)
}

func TestDelay(t *testing.T) {
	f := newFixture(t).load(`<Delay delay_msec="100"><Act name="a" plan="RSR"/></Delay>`)
	f.tick(bt.Running)
	f.after(99).tick(bt.Running)
	f.after(1).tick(bt.Running, "a.start=R")
	f.tick(bt.Success, "a.running=S")
	f.tick(bt.Running)
	f.after(100).tick(bt.Running, "a.start=R")
	f.halt("a.halted")
	f.tick(bt.Running)
}

func TestTimeout(t *testing.T) {
	for _, format := range []bt.Format{bt.Format3, bt.Format4} {
		f := newFixture(t)
		f.options.Format = format
		f.load(`<Timeout msec="100"><Act name="a" plan="RRRSR"/></Timeout>`)
		f.tick(bt.Running, "a.start=R")
		f.after(99).tick(bt.Running, "a.running=R")
		f.after(1).tick(bt.Failure, "a.halted")
		assert.EqualError(t, f.tree.Decider().Reason(), "a was still running after 100 ms")

		f.tick(bt.Running, "a.start=R")
		f.after(99).tick(bt.Success, "a.running=S")
		f.after(99).tick(bt.Running, "a.start=R")
		f.after(99).halt("a.halted")
		f.after(99).tick(bt.Running, "a.start=R")
	}
}

func TestATimeoutOfZeroIsNone(t *testing.T) {
	f := newFixture(t).load(`<Timeout msec="0"><Act name="a" plan="R"/></Timeout>`)
	f.tick(bt.Running, "a.start=R")
	f.after(1_000_000).tick(bt.Running, "a.running=R")
}

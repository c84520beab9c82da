package loop

import (
	"sync/atomic"
	"time"
)

// A clock tells a Loop the time, and passes it when the Loop has nothing to do.
type clock interface {
	now() time.Time
	// sleep returns at until (never, if it is zero), or earlier on a signal from wake.
	sleep(until time.Time, wake <-chan struct{})
}

type systemClock struct{ alarm *time.Timer }

func newSystemClock() systemClock {
	alarm := time.NewTimer(time.Hour)
	alarm.Stop()
	return systemClock{alarm}
}

func (systemClock) now() time.Time { return time.Now() }

func (c systemClock) sleep(until time.Time, wake <-chan struct{}) {
	if until.IsZero() {
		<-wake
		return
	}
	c.alarm.Reset(time.Until(until))
	defer c.alarm.Stop()
	select {
	case <-wake:
	case <-c.alarm.C:
	}
}

type virtualClock struct {
	start   time.Time
	elapsed atomic.Int64
}

func (c *virtualClock) now() time.Time { return c.start.Add(time.Duration(c.elapsed.Load())) }

func (c *virtualClock) sleep(until time.Time, wake <-chan struct{}) {
	if until.IsZero() {
		<-wake
		return
	}
	c.elapsed.Store(int64(until.Sub(c.start)))
}

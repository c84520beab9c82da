package loop

import (
	"container/heap"
	"time"
)

// A Timer runs its callback on the loop, once each time it is armed.
// Timers with the same deadline run in the order they were armed.
type Timer struct {
	loop     *Loop
	queue    *queue
	callback func()
	at       time.Time
	order    uint64
	index    int // in queue, or disarmed

	background bool
}

const disarmed = -1

// NewTimer returns a Timer that is not yet armed.
func (l *Loop) NewTimer(callback func()) *Timer {
	return &Timer{loop: l, queue: &l.timers, callback: callback, index: disarmed}
}

// NewTask returns a Timer whose callback never runs inside another callback's
// Await. Whatever ticks, halts or replaces a tree belongs in a task, because a
// tick may be awaiting a reply when a message or an ordinary timer comes in.
func (l *Loop) NewTask(callback func()) *Timer {
	return &Timer{loop: l, queue: &l.tasks, callback: callback, index: disarmed}
}

// Background keeps the timer out of the loop's Activity, and returns it.
// It is for one whose callback affects others only through what it posts or arms.
func (t *Timer) Background() *Timer {
	t.background = true
	return t
}

// After returns a Timer armed to run callback in d.
func (l *Loop) After(d time.Duration, callback func()) *Timer {
	t := l.NewTimer(callback)
	t.Reset(d)
	return t
}

// Reset arms the timer to run in d, replacing any earlier deadline.
func (t *Timer) Reset(d time.Duration) { t.ResetAt(t.loop.Now().Add(d)) }

// ResetAt arms the timer to run at the given loop time, replacing any earlier deadline.
func (t *Timer) ResetAt(at time.Time) {
	t.loop.armings++
	t.at, t.order = at, t.loop.armings
	if t.Armed() {
		heap.Fix(t.queue, t.index)
	} else {
		heap.Push(t.queue, t)
	}
}

// Stop disarms the timer.
func (t *Timer) Stop() {
	if t.Armed() {
		heap.Remove(t.queue, t.index)
	}
}

// Armed reports whether the callback is yet to run.
func (t *Timer) Armed() bool { return t.index != disarmed }

// A queue is a heap of armed timers, soonest first.
type queue []*Timer

func (q *queue) deadline() time.Time {
	if len(*q) == 0 {
		return time.Time{}
	}
	return (*q)[0].at
}

func (q *queue) popDue(now time.Time) *Timer {
	if len(*q) == 0 || (*q)[0].at.After(now) {
		return nil
	}
	return heap.Pop(q).(*Timer)
}

func (q *queue) Len() int { return len(*q) }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	if order := a.at.Compare(b.at); order != 0 {
		return order < 0
	}
	return a.order < b.order
}

func (q *queue) Swap(i, j int) {
	timers := *q
	timers[i], timers[j] = timers[j], timers[i]
	timers[i].index, timers[j].index = i, j
}

func (q *queue) Push(x any) {
	t := x.(*Timer)
	t.index = len(*q)
	*q = append(*q, t)
}

func (q *queue) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	t.index = disarmed
	return t
}

package loop_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"go.uber.org/goleak"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type trace struct {
	*loop.Loop
	start  time.Time
	events []string
}

func newTrace() *trace {
	start := time.Unix(1000, 0)
	return &trace{Loop: loop.NewVirtual(start), start: start}
}

func (l *trace) note(name string) func() {
	return func() { l.events = append(l.events, name+"@"+l.Now().Sub(l.start).String()) }
}

func TestTimersRunByDeadlineThenByArming(t *testing.T) {
	l := newTrace()
	l.After(2*time.Second, l.note("b"))
	l.After(2*time.Second, l.note("c"))
	l.After(time.Hour, l.note("a")).Reset(time.Second)
	l.After(time.Second, l.note("stopped")).Stop()
	late := l.After(3*time.Second, l.note("late"))

	l.RunFor(2 * time.Second)

	assert.Equal(t, []string{"a@1s", "b@2s", "c@2s"}, l.events)
	assert.True(t, late.Armed())
}

func TestMessagesRunBeforeATaskThatIsDue(t *testing.T) {
	l := newTrace()
	l.NewTask(l.note("tick")).Reset(0)
	l.Post(l.note("cancel"))

	l.RunFor(0)

	assert.Equal(t, []string{"cancel@0s", "tick@0s"}, l.events)
}

func TestAwaitInACallbackHoldsBackTasksOnly(t *testing.T) {
	l := newTrace()
	l.Post(func() {
		l.RunFor(3 * time.Second)
		l.note("returned")()
	})
	l.Post(l.note("message"))
	l.NewTask(l.note("task")).Reset(time.Second)
	l.After(2*time.Second, l.note("timer"))

	l.RunFor(time.Minute)

	assert.Equal(t, []string{"message@0s", "timer@2s", "returned@3s", "task@3s"}, l.events)
}

func TestAwaitEndsAsSoonAsItsConditionHolds(t *testing.T) {
	l := newTrace()
	l.After(time.Second, l.note("first"))
	l.After(time.Second, l.note("second"))

	assert.True(t, l.Await(time.Minute, func() bool { return len(l.events) > 0 }))
	assert.Equal(t, []string{"first@1s"}, l.events)
	assert.False(t, l.Await(time.Minute, func() bool { return len(l.events) > 2 }))
	assert.Equal(t, 61*time.Second, l.Now().Sub(l.start))
}

func TestAFloodOfMessagesDoesNotStarveATask(t *testing.T) {
	l := newTrace()
	var flood func()
	flood = func() { l.Post(flood) }
	flood()
	l.NewTask(l.note("tick")).Reset(0)

	assert.True(t, l.Await(0, func() bool { return len(l.events) > 0 }))
}

func TestRunWakesForAnotherGoroutineAndForATimer(t *testing.T) {
	l := loop.New()
	ctx, cancel := context.WithCancel(t.Context())
	fired := false
	go l.Post(func() {
		l.After(time.Millisecond, func() { fired = true; cancel() })
	})

	l.Run(ctx)

	assert.True(t, fired)
}

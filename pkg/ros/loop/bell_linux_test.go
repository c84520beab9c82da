package loop_test

import (
	"encoding/binary"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

func newBell(t *testing.T, l *loop.Loop, answer func()) (bell *loop.Bell, ring func()) {
	bell, err := l.NewBell(answer)
	require.NoError(t, err)
	return bell, func() {
		_, err := unix.Write(bell.FD(), binary.NativeEndian.AppendUint64(nil, 1))
		assert.NoError(t, err)
	}
}

func TestNoRingPostOrTimerIsSleptThrough(t *testing.T) {
	l := loop.New()
	var woken atomic.Bool
	note := func() { woken.Store(true) }
	bell, ring := newBell(t, l, note)
	defer bell.Close()

	for range 100 {
		for _, wake := range []func(){ring, func() { go ring() }, func() { go l.Post(note) }, func() { l.After(time.Microsecond, note) }} {
			woken.Store(false)
			wake()
			require.True(t, l.Await(time.Minute, woken.Load))
		}
	}
}

func TestABellIsAnsweredBeforeATaskOfALoopThatNeverSleeps(t *testing.T) {
	l := loop.New()
	var events []string
	bell, ring := newBell(t, l, func() { events = append(events, "cancel") })
	defer bell.Close()
	var tick *loop.Timer
	tick = l.NewTask(func() {
		events = append(events, "tick")
		ring()
		tick.Reset(0)
	})
	tick.Reset(0)

	l.Await(time.Minute, func() bool { return len(events) == 4 })

	assert.Equal(t, []string{"tick", "cancel", "tick", "cancel"}, events)
}

func TestALoopOutlivesItsBells(t *testing.T) {
	l := loop.New()
	woken := false
	first, _ := newBell(t, l, func() {})
	second, ring := newBell(t, l, func() { woken = true })

	require.NoError(t, first.Close())
	ring()
	require.True(t, l.Await(time.Minute, func() bool { return woken }))

	require.NoError(t, second.Close())
	go l.Post(func() { woken = false })
	assert.True(t, l.Await(time.Minute, func() bool { return !woken }))
}

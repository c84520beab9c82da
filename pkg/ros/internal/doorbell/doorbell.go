// Package doorbell lets C threads wake a loop without calling into Go.
//
// A callback from C borrows a Go thread, and wakes the scheduler's helpers, for
// each message. A write to an eventfd wakes only the thread that will do the work.
package doorbell

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

// A Bell posts a function to a loop after each write to its eventfd.
type Bell struct {
	fd      int
	file    *os.File
	stopped chan struct{}
}

// New returns a Bell that posts answer to l. Several writes may be answered
// once, and answer may run with no write at all, or just after Close.
func New(l *loop.Loop, answer func()) (*Bell, error) {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("creating an eventfd: %w", err)
	}
	b := &Bell{fd: fd, file: os.NewFile(uintptr(fd), "doorbell"), stopped: make(chan struct{})}
	conn, err := b.file.SyscallConn()
	if err != nil {
		b.file.Close()
		return nil, err
	}
	go func() {
		defer close(b.stopped)
		// Go's poller is edge-triggered, so it reports every write and the counter need never be read.
		_ = conn.Read(func(uintptr) (done bool) { // fails only once the file is closed
			l.Post(answer)
			return false
		})
	}()
	return b, nil
}

// FD returns the eventfd. Nothing may write to it after Close.
func (b *Bell) FD() int { return b.fd }

// Close releases the eventfd and its goroutine.
func (b *Bell) Close() error {
	err := b.file.Close()
	<-b.stopped
	return err
}

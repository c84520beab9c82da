package watchdog

import (
	"errors"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// newLink also returns the lifeline's writing end.
func newLink() (l link, held *os.File, err error) {
	file := func(fd int, failure error) *os.File {
		err = errors.Join(err, failure)
		return os.NewFile(uintptr(fd), "watchdog")
	}
	l.lifeline, held, err = os.Pipe()
	l.timer = file(unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC))
	l.ledger = file(unix.MemfdCreate("goals", unix.MFD_CLOEXEC))
	l.nodes = file(unix.MemfdCreate("nodes", unix.MFD_CLOEXEC))
	if err == nil {
		err = l.nodes.Truncate(uidSize)
	}
	return l, held, err
}

// setTimer stops the timer if d is zero. Either way it takes back an expiry.
func (l link) setTimer(d time.Duration) {
	spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}
	// A raw call, like the loop's own, since another would wake the runtime's monitor thread.
	unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, l.timer.Fd(), 0, uintptr(unsafe.Pointer(&spec)), 0, 0, 0) //nolint:errcheck // the arguments are valid
}

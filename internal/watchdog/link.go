package watchdog

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A link is what the two processes share. It is all in memory, so no disk can fail it.
type link struct {
	lifeline *os.File // the reading end of a pipe that only the navigator can write to
	timer    *os.File // a timerfd
	ledger   *os.File
	// nodes starts with the UID of the node that is being ticked, or 0. A line for each of the tree's nodes follows.
	nodes *os.File
}

const uidSize = 4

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

func (l link) files() []*os.File { return []*os.File{l.lifeline, l.timer, l.ledger, l.nodes} }

// inheritedLink is the counterpart of files, in the watchdog.
func inheritedLink() link {
	extra := func(i uintptr) *os.File { return os.NewFile(3+i, "watchdog") }
	return link{extra(0), extra(1), extra(2), extra(3)}
}

// setTimer stops the timer if d is zero. Either way it takes back an expiry.
func (l link) setTimer(d time.Duration) {
	spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}
	// A raw call, like the loop's own, since another would wake the runtime's monitor thread.
	unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, l.timer.Fd(), 0, uintptr(unsafe.Pointer(&spec)), 0, 0, 0) //nolint:errcheck // the arguments are valid
}

// A condition is what the watchdog knows of the navigator.
type condition uint8

const (
	healthy condition = iota
	stalled
	dead
)

// forever makes condition wait until the navigator is not healthy.
const forever = -1

func (l link) condition(timeoutMillis int) condition {
	polled := []unix.PollFd{{Fd: int32(l.lifeline.Fd()), Events: unix.POLLIN}, {Fd: int32(l.timer.Fd()), Events: unix.POLLIN}}
	_, _ = unix.Poll(polled, timeoutMillis) // if a signal cuts it short, the caller asks again
	switch {
	case polled[0].Revents != 0:
		return dead
	case polled[1].Revents != 0:
		return stalled
	default:
		return healthy
	}
}

// mapTicking returns the first word of nodes, which costs no system call to write.
func (l link) mapTicking() (uid *uint32, unmap func() error, err error) {
	page, err := unix.Mmap(int(l.nodes.Fd()), 0, uidSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, nil, err
	}
	return (*uint32)(unsafe.Pointer(&page[0])), func() error { return unix.Munmap(page) }, nil
}

// tickingNode describes the node that is being ticked, or is empty.
func (l link) tickingNode() string {
	const most = 64 << 20
	text, _ := io.ReadAll(io.NewSectionReader(l.nodes, 0, most))
	uid, lines := int(binary.NativeEndian.Uint32(text)), strings.Split(string(text[uidSize:]), "\n")
	if uid == 0 || uid > len(lines) {
		return ""
	}
	return lines[uid-1]
}

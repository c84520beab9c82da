package watchdog

import (
	"encoding/binary"
	"io"
	"os"
	"strings"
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

func (l link) files() []*os.File { return []*os.File{l.lifeline, l.timer, l.ledger, l.nodes} }

// inheritedLink is the counterpart of files, in the watchdog.
func inheritedLink() link {
	extra := func(i uintptr) *os.File { return os.NewFile(3+i, "watchdog") }
	return link{extra(0), extra(1), extra(2), extra(3)}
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

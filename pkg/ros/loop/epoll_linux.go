package loop

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const eventfdFlags = unix.EFD_CLOEXEC | unix.EFD_NONBLOCK

// An epoller waits for bells, Posts and the next deadline at once.
//
// Waking up is most of what a node costs. This way takes one thread once, where a
// channel and a Go timer take several, and are only accurate to a millisecond.
// The calls that cannot block are raw, since others wake the runtime's monitor thread.
type epoller struct {
	fd   int
	file *os.File // of fd, so that a sleeping loop holds no thread
	conn syscall.RawConn

	posts, alarm int // an eventfd and a timerfd
	alarmAt      time.Time
	answers      map[int]func()

	events  [8]unix.EpollEvent
	pending int                // of events
	harvest func(uintptr) bool // p.collect, bound once so that sleep does not allocate
}

func newEpoller() (_ *epoller, err error) {
	p := &epoller{posts: -1, alarm: -1, answers: map[int]func(){}}
	p.harvest = func(uintptr) bool { return p.collect() }
	if p.fd, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return nil, err
	}
	err = unix.SetNonblock(p.fd, true) // or Go's own poller would not take it
	p.file = os.NewFile(uintptr(p.fd), "loop")
	if err == nil {
		p.conn, err = p.file.SyscallConn()
	}
	if err == nil {
		p.posts, err = p.watch(unix.Eventfd(0, eventfdFlags))
	}
	if err == nil {
		p.alarm, err = p.watch(unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC))
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// watch takes what the call that made a descriptor returned. Each write or expiry is an edge, so none is ever read.
func (p *epoller) watch(fd int, err error) (int, error) {
	if err != nil {
		return -1, err
	}
	if err := unix.EpollCtl(p.fd, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLET, Fd: int32(fd)}); err != nil {
		unix.Close(fd)
		return -1, err
	}
	return fd, nil
}

func (p *epoller) close() {
	p.file.Close()
	unix.Close(p.posts)
	unix.Close(p.alarm)
}

func (p *epoller) sleep(until time.Time) {
	if !until.Equal(p.alarmAt) {
		p.setAlarm(until)
	}
	_ = p.conn.Read(p.harvest) // fails only once the file is closed
}

func (p *epoller) setAlarm(at time.Time) {
	var spec unix.ItimerSpec // zero disarms
	if p.alarmAt = at; !at.IsZero() {
		spec.Value = unix.NsecToTimespec(int64(max(time.Until(at), 1)))
	}
	unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, uintptr(p.alarm), 0, uintptr(unsafe.Pointer(&spec)), 0, 0, 0) //nolint:errcheck // the arguments are valid
}

func (p *epoller) wake() {
	one := uint64(1)
	unix.RawSyscall(unix.SYS_WRITE, uintptr(p.posts), uintptr(unsafe.Pointer(&one)), unsafe.Sizeof(one)) //nolint:errcheck // the counter cannot fill up
}

// collect takes the events that have happened, and reports whether there are any.
func (p *epoller) collect() bool {
	if p.pending == 0 {
		count, _, failure := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.fd), uintptr(unsafe.Pointer(&p.events)), uintptr(len(p.events)), 0, 0, 0)
		if failure == 0 {
			p.pending = int(count)
		}
	}
	return p.pending > 0
}

func (p *epoller) rung(to []func()) []func() {
	p.collect()
	for _, event := range p.events[:p.pending] {
		if answer := p.answers[int(event.Fd)]; answer != nil {
			to = append(to, answer)
		} else if int(event.Fd) == p.alarm {
			p.alarmAt = time.Time{}
		}
	}
	p.pending = 0
	return to
}

package loop

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// A Bell lets C threads wake a Loop without calling into Go.
//
// A callback from C borrows a Go thread, and wakes the scheduler's helpers, for
// each message. A write to a Bell's eventfd wakes only the thread that will do the work.
type Bell struct {
	loop   *Loop
	poller *epoller
	fd     int
}

// NewBell returns a Bell that runs answer on the loop, which must not be virtual, after each
// write to its eventfd. Several writes may be answered once, and answer may run just after Close.
func (l *Loop) NewBell(answer func()) (*Bell, error) {
	fd, err := unix.Eventfd(0, eventfdFlags)
	if err != nil {
		return nil, fmt.Errorf("creating an eventfd: %w", err)
	}
	return l.NewBellOn(fd, answer)
}

// NewBellOn is NewBell for a descriptor of the caller's, such as a socket, which it takes over. answer must read all there is.
func (l *Loop) NewBellOn(fd int, answer func()) (*Bell, error) {
	p, shared := l.poller.(*epoller)
	if !shared {
		var err error
		if p, err = newEpoller(); err != nil {
			unix.Close(fd)
			return nil, fmt.Errorf("preparing to wait for messages: %w", err)
		}
		l.poller = p
	}
	if _, err := p.watch(fd, nil); err != nil {
		l.releasePoller(p)
		return nil, fmt.Errorf("preparing to wait for messages: %w", err)
	}
	p.answers[fd] = answer
	return &Bell{loop: l, poller: p, fd: fd}, nil
}

// FD returns the eventfd. Nothing may write to it after Close.
func (b *Bell) FD() int { return b.fd }

// Close releases the eventfd. Call it once.
func (b *Bell) Close() error {
	delete(b.poller.answers, b.fd)
	b.loop.releasePoller(b.poller)
	return unix.Close(b.fd)
}

func (l *Loop) releasePoller(p *epoller) {
	if len(p.answers) == 0 {
		p.close()
		l.poller = nil
	}
}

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
	p, shared := l.poller.(*epoller)
	if !shared {
		var err error
		if p, err = newEpoller(); err != nil {
			return nil, fmt.Errorf("preparing to wait for messages: %w", err)
		}
		l.poller = p
	}
	fd, err := p.watch(unix.Eventfd(0, eventfdFlags))
	if err != nil {
		l.releasePoller(p)
		return nil, fmt.Errorf("creating an eventfd: %w", err)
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

package hosted

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/hosted/wire"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
)

const (
	// pollTime is how long the loop's thread sleeps on the socket alone.
	pollTime = time.Millisecond
	// writeLimit is how long a full socket may hold up the loop. The host always reads, unless it is frozen.
	writeLimit = 500 * time.Millisecond
	// reapTime is how long we wait to learn why a host has closed its socket.
	reapTime = 50 * time.Millisecond
	// exitTime is how long a host may spend in the plugins' destructors.
	exitTime = 3 * time.Second
	readSize = 64 << 10
)

// command leaves the host out of our process group, so that Ctrl-C lets us stop the robot first. It exits when its sockets close.
func command(program string, args []string, files ...*os.File) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.ExtraFiles, cmd.SysProcAttr = files, &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func howItEnded(state *os.ProcessState) error {
	if state.Exited() {
		return fmt.Errorf("exited with status %d", state.ExitCode())
	}
	return fmt.Errorf("died (%v)", state)
}

// describe returns what a host says of the libraries, and how it ended.
func describe(program string, libraries []string) (messages []wire.Message, ending error) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("cannot be started: %w", err)
	}
	defer ours.Close()
	var output bytes.Buffer
	cmd := command(program, append([]string{"describe"}, libraries...), theirs)
	cmd.Stderr, cmd.WaitDelay = &output, reapTime
	err = cmd.Start()
	if theirs.Close(); err != nil {
		return nil, fmt.Errorf("cannot be started: %w", err)
	}
	_ = ours.SetReadDeadline(time.Now().Add(startLimit)) // a pipe takes one
	stream, err := io.ReadAll(io.LimitReader(ours, wire.MaxFrame))
	kill := time.AfterFunc(exitTime, func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait() // its state says more
	kill.Stop()
	for m, rest, _ := wire.Next(stream); m != nil; m, rest, _ = wire.Next(rest) {
		messages = append(messages, m)
	}
	if ending = howItEnded(cmd.ProcessState); err != nil {
		ending = fmt.Errorf("blocked for %v", startLimit)
	}
	if lines := strings.Split(strings.TrimSpace(output.String()), "\n"); output.Len() > 0 {
		ending = fmt.Errorf("%w: %s", ending, diag.Printable(lines[len(lines)-1]))
	}
	return messages, ending
}

// A process is a link to a real host. The loop reads its socket itself: a goroutine in between would double a tick's cost.
type process struct {
	loop     *loop.Loop
	listener listener
	cmd      *exec.Cmd
	exited   chan struct{}
	calls    *loop.Bell
	answers  int
	closed   bool
	in, out  []byte
}

func launch(program string, rosArgs []string) launcher {
	return func(l *loop.Loop, to listener) (link, error) {
		calls, theirCalls, err := socketPair()
		if err != nil {
			return nil, err
		}
		defer theirCalls.Close()
		p := &process{loop: l, listener: to, exited: make(chan struct{})}
		if p.calls, err = l.NewBellOn(calls, p.read); err != nil {
			return nil, err
		}
		answers, theirAnswers, err := socketPair()
		if err != nil {
			return nil, errors.Join(err, p.calls.Close())
		}
		defer theirAnswers.Close()
		p.answers, p.cmd = answers, command(program, append([]string{"serve"}, rosArgs...), theirCalls, theirAnswers)
		p.cmd.Stdout, p.cmd.Stderr = os.Stderr, os.Stderr // our standard output is for results
		if err := p.cmd.Start(); err != nil {
			return nil, errors.Join(err, p.calls.Close(), unix.Close(answers))
		}
		go func() {
			_ = p.cmd.Wait() // its state says more
			close(p.exited)
			l.Post(p.noteExit)
		}()
		return p, nil
	}
}

func socketPair() (ours int, theirs *os.File, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, nil, err
	}
	limit := unix.NsecToTimeval(int64(writeLimit))
	_ = unix.SetsockoptTimeval(pair[0], unix.SOL_SOCKET, unix.SO_SNDTIMEO, &limit) // every socket has it
	return pair[0], os.NewFile(uintptr(pair[1]), "host"), nil
}

func (p *process) say(m wire.Message)    { p.write(p.calls.FD(), m) }
func (p *process) answer(m wire.Message) { p.write(p.answers, m) }

// write leaves a closed socket for read to report.
func (p *process) write(fd int, m wire.Message) {
	if p.closed {
		return
	}
	p.out = wire.Append(p.out[:0], m)
	// Only the first attempt is raw, which spares the runtime's monitor thread: it cannot block.
	sent, _, failure := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(&p.out[0])), uintptr(len(p.out)), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	if failure != 0 {
		sent = 0
	}
	for rest := p.out[sent:]; len(rest) > 0; {
		switch n, err := unix.SendmsgN(fd, rest, nil, nil, unix.MSG_NOSIGNAL); {
		case err == nil:
			rest = rest[n:]
		case errors.Is(err, unix.EAGAIN):
			p.close(true)
			p.loop.Post(func() { p.listener.end(errors.New("stopped reading, and was killed")) })
			return
		case !errors.Is(err, unix.EINTR):
			return
		}
	}
}

func (p *process) poll() {
	if p.closed {
		return
	}
	fd, limit := unix.PollFd{Fd: int32(p.calls.FD()), Events: unix.POLLIN}, unix.NsecToTimespec(int64(pollTime))
	unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&fd)), 1, uintptr(unsafe.Pointer(&limit)), 0, 0, 0) //nolint:errcheck // read finds out
	p.read()
}

func (p *process) read() {
	for !p.closed {
		p.in = slices.Grow(p.in, readSize)
		free := p.in[len(p.in):cap(p.in)]
		n, _, failure := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(p.calls.FD()), uintptr(unsafe.Pointer(&free[0])), uintptr(len(free)), unix.MSG_DONTWAIT, 0, 0)
		switch {
		case failure == unix.EAGAIN:
			return
		case failure == unix.EINTR:
		case failure != 0 || n == 0:
			p.reap()
			return
		default:
			p.in = p.in[:len(p.in)+int(n)]
			p.deliver()
		}
	}
}

func (p *process) deliver() {
	for stream := p.in; !p.closed; {
		m, rest, err := wire.Next(stream)
		switch {
		case err != nil:
			p.listener.end(fmt.Errorf("broke the protocol: %w", err))
			return
		case m == nil:
			if len(stream) < len(p.in) {
				p.in = p.in[:copy(p.in, stream)]
			}
			return
		}
		stream = rest
		p.listener.hear(m)
	}
}

func (p *process) reap() {
	select {
	case <-p.exited:
		p.listener.end(howItEnded(p.cmd.ProcessState))
	case <-time.After(reapTime):
		p.listener.end(errors.New("closed its socket"))
	}
}

// noteExit is for a host whose socket lives on in a process that a plugin has forked.
func (p *process) noteExit() {
	if p.read(); !p.closed {
		p.reap()
	}
}

func (p *process) close(kill bool) {
	if p.closed {
		return
	}
	p.closed = true
	_ = errors.Join(p.calls.Close(), unix.Close(p.answers)) // nothing is left to flush
	if !kill {
		select {
		case <-p.exited:
		case <-time.After(exitTime):
		}
	}
	_ = p.cmd.Process.Kill() // it may have exited
}

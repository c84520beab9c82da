package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	// maxBacklog bounds the text that waits for a stalled reader.
	maxBacklog = 1 << 20
	// flushPatience is how long Close waits for that reader.
	flushPatience = 2 * time.Second
)

// A Screen keeps a frame at the bottom of a terminal, below the text that is
// written to it. It writes from a goroutine of its own, so a paused terminal or a
// full pipe never holds up a tick. Its methods are safe on any goroutine.
type Screen struct {
	out   io.Writer
	size  func() (columns, rows int) // nil if out is not a terminal
	color bool

	wake    chan struct{}
	flushed chan struct{}

	mu      sync.Mutex
	text    []byte
	dropped int // lines
	frame   []string
	closed  bool
	err     error
	onError func(error)
}

// NewScreen takes over out until Close. It honours TERM=dumb and NO_COLOR.
func NewScreen(out io.Writer, getenv func(string) string) *Screen {
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || getenv("TERM") == "dumb" {
		return newScreen(out, nil, false)
	}
	return newScreen(out, func() (int, int) {
		if columns, rows, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 && rows > 0 {
			return columns, rows
		}
		return 80, 24 // a serial line has no size
	}, getenv("NO_COLOR") == "")
}

func newScreen(out io.Writer, size func() (int, int), color bool) *Screen {
	s := &Screen{out: out, size: size, color: color, wake: make(chan struct{}, 1), flushed: make(chan struct{})}
	go s.paint()
	return s
}

// Live reports whether the output is a terminal, which can show frames.
func (s *Screen) Live() bool { return s.size != nil }

// OnError has f called, on the Screen's goroutine, for each write that fails. Write then reports none.
func (s *Screen) OnError(f func(error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onError = f
}

// Write prints whole lines above the frame. Its error is that of an earlier write.
func (s *Screen) Write(lines []byte) (int, error) {
	err := s.update(func() {
		if len(s.text) < maxBacklog {
			s.text = append(s.text, lines...)
		} else {
			s.dropped += bytes.Count(lines, []byte("\n"))
		}
	})
	if err != nil {
		return 0, err
	}
	return len(lines), nil
}

// show replaces the frame by what draw returns for the room there is.
func (s *Screen) show(draw func(columns, rows int) []Line) {
	columns, rows := s.size()
	rows-- // the cursor's
	lines := draw(columns, rows)
	frame := make([]string, min(len(lines), rows))
	for i := range frame {
		frame[i] = lines[i].render(columns, s.color)
	}
	_ = s.update(func() { s.frame = frame }) // Write reports a broken output
}

// Close writes what is left, and leaves the last frame standing.
func (s *Screen) Close() {
	_ = s.update(func() { s.closed = true }) // nobody is left to be told
	select {
	case <-s.flushed:
	case <-time.After(flushPatience):
	}
}

// Drain is Close that waits for a stalled reader however long it takes, and so loses nothing.
func (s *Screen) Drain() {
	s.Close()
	<-s.flushed
}

func (s *Screen) update(change func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return s.err
}

func (s *Screen) paint() {
	defer close(s.flushed)
	var shown []string
	for range s.wake {
		text, frame, closed := s.take()
		if len(text) > 0 || !slices.Equal(frame, shown) {
			if _, err := s.out.Write(repaint(len(shown), text, frame)); err != nil {
				s.fail(err)
			}
			shown = frame
		}
		if closed {
			return
		}
	}
}

func (s *Screen) fail(err error) {
	s.mu.Lock()
	onError := s.onError
	if onError == nil {
		s.err = err
	}
	s.mu.Unlock()
	if onError != nil {
		onError(err)
	}
}

func (s *Screen) take() (text []byte, frame []string, closed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text = s.text; s.dropped > 0 {
		text = fmt.Appendf(text, "(%d lines were dropped while the output was stalled)\n", s.dropped)
	}
	s.text, s.dropped = nil, 0
	return text, s.frame, s.closed
}

// repaint sets no lasting mode and keeps the cursor, so a killed process leaves a usable terminal.
func repaint(shownRows int, text []byte, frame []string) []byte {
	const eraseLine, eraseBelow, wrapOff, wrapOn = "\x1b[K", "\x1b[J", "\x1b[?7l", "\x1b[?7h"
	if shownRows == 0 && len(frame) == 0 {
		return text
	}
	var out bytes.Buffer
	if shownRows > 0 {
		fmt.Fprintf(&out, "\r\x1b[%dA", shownRows)
	}
	if len(text) > 0 { // only then, since erasing the whole frame flickers
		out.WriteString(eraseBelow)
		out.Write(text)
	}
	out.WriteString(wrapOff)
	for _, row := range frame {
		out.WriteString(eraseLine + row + "\n")
	}
	out.WriteString(wrapOn + eraseBelow)
	return out.Bytes()
}

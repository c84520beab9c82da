package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	formatName = "bt_navigator-recording"
	version    = 2

	// maxReadBytes is far above what the recorder writes to one file.
	maxReadBytes = 256 << 20
	// maxHeaderBytes is how much of a file is read to learn that it is not a recording.
	maxHeaderBytes = 4096

	// An item of a list takes up to 130 bytes of memory, however short its text. The recorder's lists of numbers have fewer
	// than maxShortItems in a line, which the limits on a journal and on a tree see to, and its other items are not short.
	maxShortItems = 400_000
	minItemBytes  = 20
)

var errNotARecording = errors.New("not a bt_navigator recording")

// A header is a file's first line. It has this form in every version.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Serial orders the files of a folder. Their times cannot: a robot without a battery for its clock boots in 1970.
	Serial int64 `json:"serial,omitempty"`
}

// A runLine is the second line. Each line after it is a trace.Event.
type runLine struct {
	Run trace.Run `json:"run"`
}

// A Recording is the content of a file. It keeps the text, which is a fraction of the size of the events.
type Recording struct {
	Run  trace.Run
	text []byte
}

// ReadFile reads a recording. If a crash cut its last line short, that line is left out.
func ReadFile(path string) (*Recording, error) {
	file, size, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text := bytes.NewBuffer(make([]byte, 0, size))
	r, err := newReader(path, io.TeeReader(file, text))
	if err != nil {
		return nil, err
	}
	for range r.events { //nolint:revive // reading checks them
	}
	if r.err != nil {
		return nil, r.err
	}
	return &Recording{Run: r.run, text: text.Bytes()}, nil
}

// Events yields the events. Several goroutines may do that at once.
func (r *Recording) Events() iter.Seq[trace.Event] {
	return func(yield func(trace.Event) bool) {
		if again, err := newReader("", bytes.NewReader(r.text)); err == nil { // ReadFile has found none
			again.events(yield)
		}
	}
}

func openFile(path string) (_ *os.File, size int64, err error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, 0, err
	case info.IsDir():
		return nil, 0, fmt.Errorf("%s is a folder: name one of the recordings in it, or add --explain for a summary", path)
	case info.Size() > maxReadBytes:
		return nil, 0, fmt.Errorf("%s is larger than %d MiB, which no recording is", path, maxReadBytes>>20)
	default:
		size = info.Size()
	}
	file, err := os.Open(path)
	return file, size, err
}

func readHeader(in *bufio.Reader) (h header, err error) {
	line, _ := in.ReadSlice('\n') // what was read decides
	if json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &h) != nil || h.Format != formatName || h.Version < 1 {
		return h, errNotARecording
	}
	return h, nil
}

// A reader holds one line at a time.
type reader struct {
	run trace.Run
	err error // that ended events

	path     string
	in       *bufio.Reader
	line     int
	patterns [trace.MaxPatterns + 1]bool // the numbers that have been given
}

// newReader reads up to the first event.
func newReader(path string, in io.Reader) (*reader, error) {
	r := &reader{path: path, in: bufio.NewReaderSize(io.LimitReader(in, maxReadBytes), maxHeaderBytes), line: 1}
	if err := r.readRun(); err != nil {
		return nil, r.locate(err)
	}
	return r, nil
}

func (r *reader) locate(err error) error { return fmt.Errorf("%s:%d: %w", r.path, r.line, err) }

func (r *reader) readRun() error {
	h, err := readHeader(r.in)
	if err != nil {
		return err
	}
	if h.Version > version {
		return fmt.Errorf("the recording has version %d and this bt_navigator reads up to version %d: use a newer one", h.Version, version)
	}
	start, err := nextLine[runLine](r)
	if errors.Is(err, io.EOF) {
		return errors.New("the recording was cut short before the end of its tree")
	}
	if r.run = start.Run; err != nil {
		return err
	}
	if len(r.run.Tree.Nodes) == 0 && r.run.Started.IsZero() { // a goal that was refused has only the time
		return errors.New("the recording has no tree")
	}
	return checkTree(r.run.Tree)
}

func (r *reader) events(yield func(trace.Event) bool) {
	for {
		event, err := nextLine[trace.Event](r)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			err = cmp.Or(checkNodes(event, len(r.run.Tree.Nodes)), r.checkPatterns(event))
		}
		if err != nil {
			r.err = r.locate(err)
			return
		}
		if !yield(event) {
			return
		}
	}
}

func (r *reader) checkPatterns(e trace.Event) error {
	if e.Snapshot != nil {
		if len(e.Snapshot.Patterns) > trace.MaxPatterns {
			return fmt.Errorf("there are more than %d patterns", trace.MaxPatterns)
		}
		for number := range r.patterns {
			r.patterns[number] = number > 0 && number <= len(e.Snapshot.Patterns)
		}
	}
	for _, repeat := range e.Repeats {
		if number := repeat.Pattern(); number < 1 || number > trace.MaxPatterns || !r.patterns[number] {
			return fmt.Errorf("there is no pattern %d to repeat", number)
		}
		if repeat.Count() < 1 || repeat.Count() > math.MaxInt32 {
			return fmt.Errorf("a pattern cannot be repeated %d times", repeat.Count())
		}
	}
	if e.Pattern < 0 || e.Pattern > trace.MaxPatterns {
		return fmt.Errorf("patterns are numbered from 1 to %d", trace.MaxPatterns)
	}
	r.patterns[e.Pattern] = true
	return nil
}

// nextLine decodes the next line that is not blank. A last line that was cut short counts as io.EOF,
// and so do the zeros that a loss of power leaves of a block, even if a later block reached the disk.
func nextLine[T runLine | trace.Event](r *reader) (value T, err error) {
	for {
		r.line++
		line, err := r.in.ReadBytes('\n')
		cutShort := errors.Is(err, io.EOF)
		switch {
		case err != nil && !cutShort:
			return value, err
		case string(line) == "\n", string(line) == "\r\n":
			continue
		case len(line) > maxShortItems && countItems(line) > max(maxShortItems, len(line)/minItemBytes):
			return value, fmt.Errorf("the line's lists have more than %d items, of under %d bytes on average, which no recording has", maxShortItems, minItemBytes)
		}
		if err = json.Unmarshal(line, &value); err != nil && (cutShort || bytes.IndexByte(line, 0) >= 0) {
			return value, io.EOF
		}
		return value, err
	}
}

// countItems returns about how many items the lists in a line of JSON have, less those of a list within a list, which has a fixed size.
func countItems(line []byte) (items int) {
	var open []byte // brackets
	for i := 0; i < len(line); i++ {
		switch c := line[i]; c {
		case '"':
			for i++; i < len(line) && line[i] != '"'; i++ {
				if line[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			open = append(open, c)
		case '}', ']':
			open = open[:max(len(open)-1, 0)]
		case ',':
			if bytes.HasSuffix(open, []byte("{[")) {
				items++
			}
		}
	}
	return items
}

func checkTree(tree trace.Tree) error {
	for i, n := range tree.Nodes {
		if n.UID != i+1 || n.Parent >= n.UID || n.Parent < min(i, 1) {
			return fmt.Errorf("node %d of the tree has uid %d and parent %d, but nodes are numbered depth first from 1", i+1, n.UID, n.Parent)
		}
	}
	return nil
}

// checkNodes makes sure that the event names only nodes that the tree has.
func checkNodes(e trace.Event, count int) (err error) {
	check := func(uid, lowest int) {
		if uid < lowest || uid > count {
			err = fmt.Errorf("the tree has no node %d", uid)
		}
	}
	for _, change := range e.Changes {
		check(change.Node, 1)
	}
	if e.Snapshot != nil {
		for _, state := range e.Snapshot.Nodes {
			check(state.Node, 1)
		}
		for _, pattern := range e.Snapshot.Patterns {
			for _, change := range pattern.Changes {
				check(change.Node, 1)
			}
		}
	}
	if e.End != nil {
		check(e.End.Node, 0)
		for _, uid := range e.End.Running {
			check(uid, 1)
		}
	}
	return err
}

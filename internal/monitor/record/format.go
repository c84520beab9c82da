package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	formatName = "bt_navigator-recording"
	version    = 1

	// maxReadBytes is far above what the recorder writes to one file.
	maxReadBytes = 256 << 20
	// maxHeaderBytes is how much of a file is read to learn that it is not a recording.
	maxHeaderBytes = 4096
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

// A Recording is the content of a file.
type Recording struct {
	Run    trace.Run
	Events []trace.Event
}

// ReadFile reads a recording. If a crash cut its last line short, that line is left out.
func ReadFile(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder: name one of the recordings in it", path)
	case info.Size() > maxReadBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB, which no recording is", path, maxReadBytes>>20)
	}
	r := &lineReader{in: bufio.NewReaderSize(io.LimitReader(file, maxReadBytes), maxHeaderBytes), line: 1}
	recording, err := r.recording()
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, r.line, err)
	}
	return recording, nil
}

func readHeader(in *bufio.Reader) (h header, err error) {
	line, _ := in.ReadSlice('\n') // what was read decides
	if json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &h) != nil || h.Format != formatName || h.Version < 1 {
		return h, errNotARecording
	}
	return h, nil
}

type lineReader struct {
	in   *bufio.Reader
	line int
}

func (r *lineReader) recording() (*Recording, error) {
	h, err := readHeader(r.in)
	if err != nil {
		return nil, err
	}
	if h.Version > version {
		return nil, fmt.Errorf("the recording has version %d and this bt_navigator reads up to version %d: use a newer one", h.Version, version)
	}
	start, err := nextLine[runLine](r)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the recording was cut short before the end of its tree")
	}
	if err != nil {
		return nil, err
	}
	if err := checkTree(start.Run.Tree); err != nil {
		return nil, err
	}
	recording := &Recording{Run: start.Run}
	for {
		event, err := nextLine[trace.Event](r)
		if errors.Is(err, io.EOF) {
			return recording, nil
		}
		if err == nil {
			err = checkNodes(event, len(start.Run.Tree.Nodes))
		}
		if err != nil {
			return nil, err
		}
		recording.Events = append(recording.Events, event)
	}
}

// nextLine decodes the next line that is not blank. A last line that was cut short counts as io.EOF,
// and so do the zeros that a loss of power leaves of a block, even if a later block reached the disk.
func nextLine[T runLine | trace.Event](r *lineReader) (value T, err error) {
	for {
		r.line++
		line, err := r.in.ReadBytes('\n')
		cutShort := errors.Is(err, io.EOF)
		switch {
		case err != nil && !cutShort:
			return value, err
		case string(line) == "\n", string(line) == "\r\n":
			continue
		}
		if err = json.Unmarshal(line, &value); err != nil && (cutShort || bytes.IndexByte(line, 0) >= 0) {
			return value, io.EOF
		}
		return value, err
	}
}

func checkTree(tree trace.Tree) error {
	if len(tree.Nodes) == 0 {
		return errors.New("the recording has no tree")
	}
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
	}
	if e.End != nil {
		check(e.End.Node, 0)
		for _, uid := range e.End.Running {
			check(uid, 1)
		}
	}
	return err
}

package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

// A file is a recording that is being written. When its events outgrow the
// limit, the older half gives way to a snapshot, so the end is always there.
type file struct {
	path  string
	out   *os.File
	head  []byte // the header and the run
	limit int64
	size  int64

	unwritten bytes.Buffer
	state     trace.State
	midpoint  *midpoint // nil until the file is half full
}

// A midpoint is where a full file is cut.
type midpoint struct {
	offset int64
	gap    trace.Event // stands for the events before offset
}

func encodeLine[T header | runLine | trace.Event](to io.Writer, line T) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(line)
}

// startFile takes over out, which must be new and empty.
func startFile(out *os.File, serial int64, run trace.Run, limit int64) (*file, error) {
	f := &file{path: out.Name(), out: out}
	err := errors.Join(encodeLine(&f.unwritten, header{formatName, version, serial}), encodeLine(&f.unwritten, runLine{run}))
	f.head, f.size = bytes.Clone(f.unwritten.Bytes()), int64(f.unwritten.Len())
	f.limit = max(limit, 2*f.size) // a huge tree still gets room for its events
	if err = errors.Join(err, f.flush()); err != nil {
		return nil, errors.Join(err, out.Close(), os.Remove(f.path))
	}
	return f, nil
}

func (f *file) write(events []trace.Event) error {
	for _, event := range events {
		if err := f.add(event); err != nil {
			return err
		}
	}
	return f.flush()
}

func (f *file) add(event trace.Event) error {
	before := f.unwritten.Len()
	if err := encodeLine(&f.unwritten, event); err != nil {
		return err
	}
	f.size += int64(f.unwritten.Len() - before)
	f.state.Apply(event)
	switch {
	case f.midpoint != nil && f.size > f.limit:
		return f.dropOlderHalf()
	case f.midpoint == nil && f.size > f.half():
		f.midpoint = &midpoint{offset: f.size, gap: f.state.Gap()}
	}
	return nil
}

func (f *file) half() int64 { return (f.limit + int64(len(f.head))) / 2 }

func (f *file) flush() error {
	_, err := f.unwritten.WriteTo(f.out)
	return err
}

// dropOlderHalf replaces the file in one step, so a crash leaves the old one or the new one.
func (f *file) dropOlderHalf() error {
	if err := f.flush(); err != nil {
		return err
	}
	next, err := os.OpenFile(f.path+rewriteSuffix, os.O_RDWR|os.O_CREATE|os.O_EXCL, filePermissions)
	if err != nil {
		return err
	}
	if err := f.copyNewerHalf(next); err != nil {
		return errors.Join(err, next.Close(), os.Remove(next.Name()))
	}
	old := f.out
	f.out = next
	f.size, err = next.Seek(0, io.SeekCurrent)
	f.midpoint = &midpoint{offset: f.size, gap: f.state.Gap()}
	return errors.Join(err, old.Close())
}

func (f *file) copyNewerHalf(to *os.File) error {
	start := bytes.NewBuffer(bytes.Clone(f.head))
	if err := encodeLine(start, f.midpoint.gap); err != nil {
		return err
	}
	newer := io.NewSectionReader(f.out, f.midpoint.offset, f.size-f.midpoint.offset)
	if _, err := io.Copy(to, io.MultiReader(start, newer)); err != nil {
		return err
	}
	if err := to.Sync(); err != nil {
		return err
	}
	return os.Rename(to.Name(), f.path)
}

func (f *file) close() error { return errors.Join(f.out.Sync(), f.out.Close()) }

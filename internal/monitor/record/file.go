package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

// While a robot maps, a new map comes every few seconds. A file takes this many bytes of maps at once, and this many more each second.
const (
	mapBurst = 256 << 10
	mapRate  = 100
)

// A file is a recording that is being written. When its events outgrow the
// limit, the older half gives way to a snapshot, so the end is always there.
//
// After an error nothing is lost, and catchUp may be called again.
type file struct {
	path  string
	out   *os.File
	write writeFunc
	head  []byte // the header and the run
	limit int64
	size  int64 // unwritten included

	journal *trace.Journal
	cursor  trace.Cursor
	pending []trace.Event // read from the journal, and not yet encoded
	last    bool          // no others follow

	unwritten bytes.Buffer
	state     trace.State
	midpoint  *midpoint // nil until the file is half full
	heldMap   *trace.Map
	mapBytes  int64

	synced  time.Time
	failing bool // the last attempt has been logged
}

// A writeFunc is (*os.File).Write, unless a test fills the disk.
type writeFunc func(*os.File, []byte) (int, error)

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
func startFile(out *os.File, write writeFunc, serial int64, journal *trace.Journal, limit int64) (*file, error) {
	f := &file{path: out.Name(), out: out, write: write, journal: journal, synced: time.Now()}
	err := errors.Join(encodeLine(&f.unwritten, header{formatName, version, serial}), encodeLine(&f.unwritten, runLine{journal.Run()}))
	if err != nil {
		return nil, errors.Join(err, out.Close(), os.Remove(f.path))
	}
	f.head, f.size = bytes.Clone(f.unwritten.Bytes()), int64(f.unwritten.Len())
	f.limit = max(limit, 2*f.size) // a huge tree still gets room for its events
	return f, nil
}

// catchUp writes what the journal has. It reads no more until the disk has taken the rest, so the journal bounds the memory.
func (f *file) catchUp() error {
	if err := f.drain(); err != nil || f.last {
		return err
	}
	f.pending, f.last = f.journal.Read(&f.cursor)
	if err := f.drain(); err != nil || time.Since(f.synced) < syncPeriod {
		return err
	}
	f.synced = time.Now()
	return f.out.Sync()
}

func (f *file) drain() error {
	for ; ; f.pending = f.pending[1:] {
		// Were the snapshot itself near the limit, every event would otherwise cause a rewrite.
		if f.midpoint != nil && f.size > f.limit && f.size-f.midpoint.offset > f.limit/16 {
			if err := f.dropOlderHalf(); err != nil {
				return err
			}
		}
		if len(f.pending) == 0 {
			return f.flush()
		}
		if err := f.add(f.pending[0]); err != nil {
			return err
		}
	}
}

func (f *file) add(event trace.Event) error {
	f.heldMap, event.Map = cmp.Or(event.Map, f.heldMap), nil
	if f.heldMap != nil && (f.mapBytes <= mapBurst+mapRate*event.Micros/1e6 || event.End != nil) {
		f.mapBytes += int64(len(f.heldMap.PNG))
		event.Map, f.heldMap = f.heldMap, nil
	}
	before := f.unwritten.Len()
	if err := encodeLine(&f.unwritten, event); err != nil {
		return err
	}
	f.size += int64(f.unwritten.Len() - before)
	f.state.Apply(event)
	if f.midpoint == nil && f.size > f.half() {
		f.midpoint = &midpoint{offset: f.size, gap: f.state.Gap()}
	}
	return nil
}

func (f *file) half() int64 { return (f.limit + int64(len(f.head))) / 2 }

func (f *file) flush() error {
	if f.unwritten.Len() == 0 {
		return nil
	}
	written, err := f.write(f.out, f.unwritten.Bytes())
	f.unwritten.Next(written)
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

// close removes a file that the disk has not even taken the head of.
func (f *file) close() error {
	if f.size-int64(f.unwritten.Len()) < int64(len(f.head)) {
		return errors.Join(f.out.Close(), os.Remove(f.path))
	}
	return errors.Join(f.out.Sync(), f.out.Close())
}

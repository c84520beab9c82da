package record

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	rewriteSuffix   = ".part"
	filePermissions = 0o644
	// minFileCost is the least that a file takes on a disk, which also bounds their number.
	minFileCost = 4096
	// A full folder frees this share of its limit at once, since it must first list all its files.
	slackShare = 64
)

// ownName matches the names that create gives, and what a crash during a rewrite leaves.
var ownName = regexp.MustCompile(`^\d{8}T\d{6}\.\d{3}Z-(run|[0-9a-f]{8})\.jsonl(\.part)?$`)

// A folder keeps the recordings in a directory within a size.
type folder struct {
	dir    string
	limit  int64
	files  []stored // oldest first
	size   int64
	serial int64 // the highest
}

type stored struct {
	path     string
	size     int64
	serial   int64
	modified time.Time
}

// probe makes the directory if need be, and fails if nothing can be recorded in it.
// A full disk passes, since old recordings may give way.
func probe(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".probe")
	if diskIsFull(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func diskIsFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// names returns those of the folder's files, in no order. A folder that is gone has none.
func (f *folder) names() ([]string, error) {
	dir, err := os.Open(f.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

// scan finds the recordings of earlier processes.
func (f *folder) scan() error {
	names, err := f.names()
	slices.Sort(names)
	for _, name := range names {
		if ownName.MatchString(name) {
			f.adopt(filepath.Join(f.dir, name))
		}
	}
	slices.SortStableFunc(f.files, func(a, b stored) int { return cmp.Or(cmp.Compare(a.serial, b.serial), a.modified.Compare(b.modified)) })
	return err
}

// adopt counts a file towards the limit.
func (f *folder) adopt(path string) {
	if file, ok := inspect(path); ok {
		f.files = append(f.files, file)
		f.size, f.serial = f.size+file.size, max(f.serial, file.serial)
	}
}

// inspect reports false for anything but a regular file that starts as a recording does.
func inspect(path string) (stored, bool) {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return stored{}, false
	}
	file, err := os.Open(path)
	if err != nil {
		return stored{}, false
	}
	defer file.Close()
	h, err := readHeader(bufio.NewReaderSize(file, maxHeaderBytes))
	return stored{path: path, size: max(info.Size(), minFileCost), serial: h.Serial, modified: info.ModTime()}, err == nil
}

func (f *folder) nextSerial() int64 {
	f.serial++
	return f.serial
}

// forgetRemoved stops counting the files that people have deleted, or renamed to keep them.
func (f *folder) forgetRemoved() error {
	names, err := f.names()
	if err != nil {
		return err
	}
	slices.Sort(names)
	f.files = slices.DeleteFunc(f.files, func(file stored) bool {
		_, present := slices.BinarySearch(names, filepath.Base(file.path))
		if !present {
			f.size -= file.size
		}
		return !present
	})
	return nil
}

// makeRoom deletes the oldest recordings until that many bytes fit. It spares the newest.
func (f *folder) makeRoom(bytes int64) error {
	if f.size+bytes <= f.limit {
		return nil
	}
	errs := []error{f.forgetRemoved()}
	for len(f.files) > 1 && f.size+bytes+f.limit/slackShare > f.limit {
		errs = append(errs, f.removeOldest())
	}
	return errors.Join(errs...)
}

func (f *folder) removeOldest() error {
	oldest := f.files[0]
	f.files, f.size = f.files[1:], f.size-oldest.size
	if _, ours := inspect(oldest.path); !ours { // it may have been replaced
		return nil
	}
	return os.Remove(oldest.path)
}

// create makes a new file for a run, and never opens one that exists.
func (f *folder) create(run trace.Run) (*os.File, error) {
	if err := os.MkdirAll(f.dir, 0o755); err != nil { // people clear it by removing it
		return nil, err
	}
	// A name that is taken gets a later time. With a counter, "-2" would be no way to rename a file and keep it.
	for at := run.Started.UTC(); ; at = at.Add(time.Millisecond) {
		name := fmt.Sprintf("%s-%.8s.jsonl", at.Format("20060102T150405.000Z"), cmp.Or(run.GoalID, "run"))
		file, err := os.OpenFile(filepath.Join(f.dir, name), os.O_RDWR|os.O_CREATE|os.O_EXCL, filePermissions)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

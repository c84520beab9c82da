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
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	rewriteSuffix   = ".part"
	filePermissions = 0o644
	// minFileCost is the least that a file takes on a disk, which also bounds their number.
	minFileCost = 4096
)

// ownName matches the names that create gives, and what a crash during a rewrite leaves.
var ownName = regexp.MustCompile(`^\d{8}T\d{6}\.\d{3}Z-(run|[0-9a-f]{8})(-\d+)?\.jsonl(\.part)?$`)

// A folder keeps the recordings in a directory within a size.
type folder struct {
	dir   string
	limit int64
	files []stored // oldest first
	size  int64
}

type stored struct {
	path     string
	size     int64
	modified time.Time
}

// openFolder makes the directory if need be, and fails if nothing can be recorded in it.
func openFolder(dir string, limit int64) (*folder, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	probe, err := os.CreateTemp(dir, ".probe")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, limit: limit}
	for _, entry := range entries {
		if ownName.MatchString(entry.Name()) {
			f.adopt(filepath.Join(dir, entry.Name()))
		}
	}
	slices.SortStableFunc(f.files, func(a, b stored) int { return a.modified.Compare(b.modified) })
	return f, nil
}

// adopt counts a file towards the limit.
func (f *folder) adopt(path string) {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && isRecording(path) {
		file := stored{path: path, size: max(info.Size(), minFileCost), modified: info.ModTime()}
		f.files = append(f.files, file)
		f.size += file.size
	}
}

func isRecording(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = readHeader(bufio.NewReaderSize(file, maxHeaderBytes))
	return err == nil
}

// makeRoom deletes the oldest recordings until that many bytes fit. It spares the newest.
func (f *folder) makeRoom(bytes int64) error {
	var errs []error
	for len(f.files) > 1 && f.size+bytes > f.limit {
		oldest := f.files[0]
		f.files, f.size = f.files[1:], f.size-oldest.size
		if isRecording(oldest.path) { // still: it may have been moved or replaced
			errs = append(errs, os.Remove(oldest.path))
		}
	}
	return errors.Join(errs...)
}

// create makes a new file for a run, and never opens one that exists.
func (f *folder) create(run trace.Run) (*os.File, error) {
	if err := os.MkdirAll(f.dir, 0o755); err != nil { // people clear it by removing it
		return nil, err
	}
	stem := fmt.Sprintf("%s-%.8s", run.Started.UTC().Format("20060102T150405.000Z"), cmp.Or(run.GoalID, "run"))
	name := stem
	for attempt := 2; ; attempt++ {
		file, err := os.OpenFile(filepath.Join(f.dir, name+".jsonl"), os.O_RDWR|os.O_CREATE|os.O_EXCL, filePermissions)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s-%d", stem, attempt)
	}
}

// Package record is the flight recorder: it keeps one JSON Lines file for each
// run, reads such files back, and explains how their runs ended.
package record

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

// DefaultLimit is the size of a folder, in bytes, unless Config names another.
const DefaultLimit = 256 << 20

const (
	// missionsFolder has a limit of its own, so that a shift of navigation goals does not push a mission out.
	missionsFolder = "missions"

	// One goal may take this share of the folder, and no more than maxFileBytes.
	filesPerFolder = 8
	maxFileBytes   = 32 << 20

	writePeriod   = 50 * time.Millisecond // what a crash of the process can lose
	syncPeriod    = 5 * time.Second       // what a loss of power can lose
	closePatience = 5 * time.Second

	// While the disk stalls, up to maxWaiting runs wait for it. All but the newest few keep only their last events.
	maxWaiting   = 256
	fullyKept    = 4
	waitingLimit = 16 << 10
)

// Config describes a Recorder.
type Config struct {
	Dir   string
	Limit int64 // on all recordings in Dir together, in bytes
	Log   *zap.Logger
}

// A Recorder leaves all work on files to its own goroutine.
type Recorder struct {
	log             *zap.Logger
	goals, missions *folder
	fileLimit       int64
	write           writeFunc
	open            []*file

	mu      sync.Mutex
	waiting []*trace.Journal
	lost    int // runs that found no room in waiting

	shrinking sync.WaitGroup
	arrived   chan struct{}
	closing   chan struct{}
	done      chan struct{}
}

// Open fails if nothing can be recorded in the folder.
func Open(config Config) (*Recorder, error) {
	r, err := newRecorder(config)
	if err != nil {
		return nil, err
	}
	go r.work()
	return r, nil
}

func newRecorder(config Config) (*Recorder, error) {
	if err := probe(config.Dir); err != nil {
		return nil, fmt.Errorf("cannot record in %s: %w", config.Dir, err)
	}
	limit := cmp.Or(config.Limit, DefaultLimit)
	return &Recorder{
		log: config.Log, fileLimit: min(limit/filesPerFolder, maxFileBytes), write: (*os.File).Write,
		goals:    &folder{dir: config.Dir, limit: limit},
		missions: &folder{dir: filepath.Join(config.Dir, missionsFolder), limit: limit},
		arrived:  make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
	}, nil
}

// Add records a run, and does not block.
func (r *Recorder) Add(journal *trace.Journal) {
	r.mu.Lock()
	r.waiting = append(r.waiting, journal)
	if older := len(r.waiting) - 1 - fullyKept; older >= 0 {
		if behind := r.waiting[older]; behind.Ended() && behind.Size() > waitingLimit {
			r.shrinking.Go(func() { behind.Shrink(waitingLimit) }) // takes milliseconds, which the loop must not spend
		}
	}
	if len(r.waiting) > maxWaiting {
		oldest := max(slices.IndexFunc(r.waiting, (*trace.Journal).Ended), 0)
		r.waiting = slices.Delete(r.waiting, oldest, oldest+1)
		r.lost++
	}
	r.mu.Unlock()
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

func (r *Recorder) dequeue() (journal *trace.Journal, lost int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.waiting) > 0 {
		journal = r.waiting[0]
		r.waiting[0], r.waiting = nil, r.waiting[1:]
	}
	lost, r.lost = r.lost, 0
	return journal, lost
}

// work polls the runs that go on, so that a tick does not even have to wake it.
func (r *Recorder) work() {
	defer close(r.done)
	r.scan()
	for {
		var poll <-chan time.Time
		if len(r.open) > 0 {
			poll = time.After(writePeriod)
		}
		select {
		case <-r.arrived:
		case <-poll:
		case <-r.closing: // the journals are closed by now
			r.catchUp()
			return
		}
		r.catchUp()
	}
}

func (r *Recorder) scan() {
	if err := errors.Join(r.goals.scan(), r.missions.scan()); err != nil {
		r.log.Warn(fmt.Sprintf("Earlier recordings do not count towards the limit: %v", err))
	}
}

func (r *Recorder) catchUp() {
	r.open = slices.DeleteFunc(r.open, r.advance)
	for journal, lost := r.dequeue(); journal != nil; journal, lost = r.dequeue() {
		if lost > 0 {
			r.log.Warn(fmt.Sprintf("%d goals were not recorded, because the disk did not keep up", lost))
		}
		if f, err := r.start(journal); err != nil {
			r.logIncomplete(err)
		} else if !r.advance(f) {
			r.open = append(r.open, f)
		}
	}
}

func (r *Recorder) logIncomplete(err error) {
	r.log.Error(fmt.Sprintf("The recording of this goal is incomplete: %v", err))
}

func (r *Recorder) folderOf(journal *trace.Journal) *folder {
	if journal.Run().Mission {
		return r.missions
	}
	return r.goals
}

func (r *Recorder) start(journal *trace.Journal) (*file, error) {
	folder := r.folderOf(journal)
	// A rewrite holds half a file twice.
	if err := folder.makeRoom(r.fileLimit * 3 / 2); err != nil {
		r.log.Warn(fmt.Sprintf("An old recording could not be deleted: %v", err))
	}
	var out *os.File
	if err := r.withRoom(func() (err error) { out, err = folder.create(journal.Run()); return err }); err != nil {
		return nil, err
	}
	r.log.Info("Recording to " + out.Name())
	return startFile(out, r.write, folder.nextSerial(), journal, r.fileLimit)
}

// advance writes what there is, and reports whether it has closed the file. While the run lasts, a disk that fails may yet recover.
func (r *Recorder) advance(f *file) (closed bool) {
	err := r.withRoom(f.catchUp)
	if err != nil && !f.failing {
		r.logIncomplete(err)
	}
	if f.failing = err != nil; err == nil && !f.last || err != nil && !f.journal.Ended() {
		return false
	}
	if err := f.close(); err != nil && !f.failing {
		r.logIncomplete(err)
	}
	r.folderOf(f.journal).adopt(f.path)
	return true
}

// withRoom has the oldest recordings give way for as long as the attempt finds the disk full.
func (r *Recorder) withRoom(attempt func() error) error {
	err, deleted := attempt(), 0
	for ; diskIsFull(err); err = attempt() {
		oldest := r.goals
		if len(oldest.files) == 0 || len(r.missions.files) > 0 && r.missions.files[0].modified.Before(oldest.files[0].modified) {
			oldest = r.missions
		}
		if len(oldest.files) == 0 || oldest.removeOldest() != nil {
			break
		}
		deleted++
	}
	if deleted > 0 {
		r.log.Warn(fmt.Sprintf("The disk is full, so the oldest recordings were deleted (%d)", deleted))
	}
	return err
}

// Close waits for the files to be written, but not for ever. Close the journals first.
func (r *Recorder) Close() {
	close(r.closing)
	r.shrinking.Wait()
	select {
	case <-r.done:
	case <-time.After(closePatience):
		r.log.Error(fmt.Sprintf("The last recordings may be incomplete: %s has not taken them in %v", r.goals.dir, closePatience))
	}
}

// Package record is the flight recorder: it keeps one JSON Lines file for each
// run, reads such files back, and explains how their runs ended.
package record

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

// DefaultLimit is the size of a folder, in bytes, unless Config names another.
const DefaultLimit = 256 << 20

const (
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

// Config describes a recorder.
type Config struct {
	Dir   string
	Limit int64 // on all recordings in Dir together, in bytes
	Loop  *loop.Loop
	Env   *rosaction.Env
	Log   *zap.Logger
}

// A recorder leaves all work on files to its own goroutine.
type recorder struct {
	*trace.Tap
	log       *zap.Logger
	folder    *folder
	fileLimit int64

	mu      sync.Mutex
	waiting []*trace.Journal
	lost    int // runs that found no room in waiting

	shrinking sync.WaitGroup
	arrived   chan struct{}
	closing   chan struct{}
	done      chan struct{}
}

// Open returns a Watcher that records every run. It is an io.Closer, and Close finishes the files.
func Open(config Config) (runner.Watcher, error) {
	r, err := newRecorder(config)
	if err != nil {
		return nil, err
	}
	go r.work()
	return r, nil
}

func newRecorder(config Config) (*recorder, error) {
	limit := cmp.Or(config.Limit, DefaultLimit)
	folder, err := openFolder(config.Dir, limit)
	if err != nil {
		return nil, fmt.Errorf("cannot record in %s: %w", config.Dir, err)
	}
	r := &recorder{
		log: config.Log, folder: folder, fileLimit: min(limit/filesPerFolder, maxFileBytes),
		arrived: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{}),
	}
	r.Tap = trace.NewTap(config.Loop, config.Env, r.enqueue)
	return r, nil
}

func (r *recorder) enqueue(journal *trace.Journal) {
	r.mu.Lock()
	r.waiting = append(r.waiting, journal)
	if older := len(r.waiting) - 1 - fullyKept; older >= 0 {
		behind := r.waiting[older]
		r.shrinking.Go(func() { behind.Shrink(waitingLimit) }) // takes milliseconds, which the loop must not spend
	}
	if len(r.waiting) > maxWaiting {
		r.waiting[0], r.waiting = nil, r.waiting[1:]
		r.lost++
	}
	r.mu.Unlock()
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

func (r *recorder) dequeue() (journal *trace.Journal, lost int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.waiting) > 0 {
		journal = r.waiting[0]
		r.waiting[0], r.waiting = nil, r.waiting[1:]
	}
	lost, r.lost = r.lost, 0
	return journal, lost
}

func (r *recorder) work() {
	defer close(r.done)
	for {
		select {
		case <-r.arrived:
			r.recordWaiting()
		case <-r.closing:
			r.recordWaiting()
			return
		}
	}
}

func (r *recorder) recordWaiting() {
	for journal, lost := r.dequeue(); journal != nil; journal, lost = r.dequeue() {
		if lost > 0 {
			r.log.Warn(fmt.Sprintf("%d goals were not recorded, because the disk did not keep up", lost))
		}
		if err := r.record(journal); err != nil {
			r.log.Error(fmt.Sprintf("The recording of this goal is incomplete: %v", err))
		}
	}
}

func (r *recorder) record(journal *trace.Journal) error {
	// A rewrite holds half a file twice.
	if err := r.folder.makeRoom(r.fileLimit * 3 / 2); err != nil {
		r.log.Warn(fmt.Sprintf("An old recording could not be deleted: %v", err))
	}
	out, err := r.folder.create(journal.Run())
	if err != nil {
		return err
	}
	f, err := startFile(out, r.folder.nextSerial(), journal.Run(), r.fileLimit)
	if err != nil {
		return err
	}
	r.log.Info("Recording to " + f.path)
	defer r.folder.adopt(f.path)
	return errors.Join(r.follow(journal, f), f.close())
}

// follow polls, so that a tick does not even have to wake it.
func (r *recorder) follow(journal *trace.Journal, f *file) error {
	var cursor trace.Cursor
	for synced := time.Now(); ; {
		events, last := journal.Read(&cursor)
		if err := f.write(events); err != nil || last {
			return err
		}
		if time.Since(synced) >= syncPeriod {
			if err := f.out.Sync(); err != nil {
				return err
			}
			synced = time.Now()
		}
		select {
		case <-time.After(writePeriod):
		case <-r.closing: // the journal is closed by now
		}
	}
}

// Close waits for the files to be written, but not for ever.
func (r *recorder) Close() error {
	err := r.Tap.Close()
	close(r.closing)
	r.shrinking.Wait()
	select {
	case <-r.done:
	case <-time.After(closePatience):
		r.log.Error(fmt.Sprintf("The last recordings may be incomplete: %s has not taken them in %v", r.folder.dir, closePatience))
	}
	return err
}

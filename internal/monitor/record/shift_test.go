package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

func TestAnIdleMissionFitsAShift(t *testing.T) {
	const lasts = 5 * time.Minute
	for waiting, share := range map[string]int64{
		`<Sleep msec="100000000"/>`: 16,
		`<KeepRunningUntilFailure><Sequence><Inverter><Fail why="no job"/></Inverter><Sleep msec="100"/></Sequence></KeepRunningUntilFailure>`: 2,
	} {
		f := newFlight(t, t.TempDir(), 0)
		f.Start(f.Load(`<ReactiveFallback><Fail why="the battery is not low"/>` + waiting + `</ReactiveFallback>`))
		f.Loop.RunFor(lasts - time.Second)
		f.Cancel()
		path := f.land()[0]
		assert.Less(t, sizeOf(t, path)*int64(shift/lasts), maxFileBytes/share)
		assert.GreaterOrEqual(t, stateOf(mustRead(t, path)).Node(2).Failures, int(lasts/monitortest.Period), "every tick is there")
		assert.NotContains(t, explain(t, path), "dropped")
	}
}

func TestARefusedGoalDoesNotWaitForTheRunningOne(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	f.Start(f.Load(`<Spin/>`))
	f.Runner.Refuse(f.NextRun(nil), runner.Outcome{Verdict: runner.Aborted, Reason: errors.New("the tree does not load")})
	f.recorder.catchUp()
	assert.Equal(t, "The goal to room 2 was refused at 2023-11-14 22:13:21 UTC, before its tree ran.\nReason: the tree does not load",
		explain(t, filesIn(t, f.dir)[1]))
	assert.Len(t, f.land(), 2)
}

// fillDisk leaves the folder that much more room than it takes now.
func (f *flight) fillDisk(room int64) (capacity *int64) {
	used := func() int64 {
		goals, _ := filepath.Glob(filepath.Join(f.dir, "*.jsonl*"))
		missions, _ := filepath.Glob(filepath.Join(f.dir, missionsFolder, "*"))
		return sizeOf(f.t, append(goals, missions...)...)
	}
	capacity = new(used() + room)
	f.recorder.write = func(out *os.File, data []byte) (int, error) {
		fits := min(int64(len(data)), max(*capacity-used(), 0))
		written, err := out.Write(data[:fits])
		if written < len(data) {
			err = &os.PathError{Op: "write", Path: out.Name(), Err: syscall.ENOSPC}
		}
		return written, err
	}
	return capacity
}

func TestOldRecordingsGiveWayOnAFullDisk(t *testing.T) {
	dir := t.TempDir()
	before := newFlight(t, dir, 0).succeed(10)
	f := newFlight(t, dir, 0)
	f.fillDisk(100)
	f.tap = trace.NewTap(trace.TapConfig{Loop: f.Loop, Env: f.Env, Missions: true, Publish: f.recorder.Add})
	f.Runner = runner.New(runner.Config{Loop: f.Loop, Period: monitortest.Period})
	f.Runner.Watch(f.tap)
	f.failTwice()
	assert.Subset(t, f.land(), before[8:])
	assert.NoFileExists(t, before[0])
	assert.Contains(t, explain(t, filesIn(t, filepath.Join(dir, missionsFolder))[0]), "failed after 2.0 s")
	assert.Equal(t, 1, f.problems.FilterMessageSnippet("The disk is full").Len())
}

func TestARecordingGoesOnOnceTheDiskHasRoomAgain(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	capacity := f.fillDisk(100)
	f.Start(f.Load(monitortest.Restless))
	for range 3 {
		f.recorder.catchUp()
		f.Loop.RunFor(time.Second)
	}
	*capacity = 1 << 30
	f.Cancel()
	assert.Equal(t, 401, stateOf(mustRead(t, f.land()[0])).Node(4).Failures)
	assert.Equal(t, 1, f.problems.Len())
}

func TestAMapThatKeepsChangingDoesNotFillTheFile(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	journal := trace.NewJournal(trace.Run{Started: time.Now()}, 1<<30)
	for i := range 100 {
		journal.Append(trace.Event{Micros: int64(i) * 5e6, Scene: trace.Scene{Map: &trace.Map{Width: float64(i), PNG: make([]byte, 50_000)}}})
	}
	journal.Append(trace.Event{Micros: 500e6, End: &trace.End{Verdict: "succeeded"}})
	journal.Close()
	f.recorder.Add(journal)
	path := f.land()[0]
	assert.Less(t, sizeOf(t, path), int64(600_000))
	assert.InDelta(t, 99, stateOf(mustRead(t, path)).Scene.Map.Width, 0, "the last map is there")
}

// BenchmarkGoal is what a short goal costs the recorder's goroutine, in an empty folder and in a full one.
func BenchmarkGoal(b *testing.B) {
	for _, files := range []int{0, 27_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			dir, limit := b.TempDir(), int64(DefaultLimit)
			for i := range files {
				name := fmt.Sprintf("19700101T000000.000Z-%08x.jsonl", i)
				require.NoError(b, os.WriteFile(filepath.Join(dir, name), fmt.Appendf(nil, `{"format":%q,"version":1,"serial":%d}`, formatName, i), 0o600))
				limit = int64(files) * minFileCost
			}
			r, err := newRecorder(Config{Dir: dir, Limit: limit, Log: zap.NewNop()})
			require.NoError(b, err)
			r.scan()
			require.NoError(b, r.goals.makeRoom(r.fileLimit*3/2))
			for b.Loop() {
				journal := trace.NewJournal(trace.Run{Started: time.Now(), GoalID: fmt.Sprintf("%08x", r.goals.serial)}, 0)
				journal.Close()
				r.Add(journal)
				r.catchUp()
			}
		})
	}
}

// BenchmarkExplain reads 100,000 lines of a kind.
func BenchmarkExplain(b *testing.B) {
	for name, line := range map[string]string{
		"empty":      `{"us":%d}`,
		"open goals": `{"goals":[{"id":"%d","stage":"sent","server":"/spin"}]}`,
		"failures":   `{"us":%d,"changes":[{"node":4,"to":"FAILURE","reason":"no"},{"node":4,"to":"IDLE"}]}`,
	} {
		b.Run(name, func(b *testing.B) {
			var text strings.Builder
			text.WriteString(strings.Join(strings.SplitAfter(fixtureText(b), "\n")[:2], ""))
			for i := range 100_000 {
				fmt.Fprintf(&text, line+"\n", i)
			}
			path := writeText(b, text.String())
			for b.Loop() {
				_, err := Explain(path)
				require.NoError(b, err)
			}
		})
	}
}

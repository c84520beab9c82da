package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/bt-navigator/bt_navigator/internal/monitor/monitortest"
	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A flight has a recorder whose disk stalls until land.
type flight struct {
	*monitortest.Rig
	t        *testing.T
	dir      string
	recorder *Recorder
	tap      *trace.Tap
	problems *observer.ObservedLogs
}

func newFlight(t *testing.T, dir string, limit int64) *flight {
	core, problems := observer.New(zap.WarnLevel)
	f := &flight{Rig: monitortest.New(t), t: t, dir: dir, problems: problems}
	var err error
	f.recorder, err = newRecorder(Config{Dir: dir, Limit: limit, Log: zap.New(core)})
	require.NoError(t, err)
	f.recorder.scan()
	f.tap = trace.NewTap(trace.TapConfig{Loop: f.Loop, Env: f.Env, Publish: f.recorder.Add})
	f.Runner.Watch(f.tap)
	return f
}

// land writes everything, and returns the folder's files in order.
func (f *flight) land() []string {
	require.NoError(f.t, f.tap.Close())
	f.recorder.shrinking.Wait()
	f.recorder.catchUp()
	return filesIn(f.t, f.dir)
}

func filesIn(t testing.TB, dir string) []string {
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	return files
}

func mustRead(t *testing.T, path string) *Recording {
	recording, err := ReadFile(path)
	require.NoError(t, err)
	return recording
}

func eventsOf(r *Recording) []trace.Event { return slices.Collect(r.Events()) }

func explain(t testing.TB, path string) string {
	lines, err := Explain(path)
	require.NoError(t, err)
	return strings.Join(lines, "\n")
}

func stateOf(r *Recording) *trace.State {
	state := &trace.State{}
	for event := range r.Events() {
		state.Apply(event)
	}
	return state
}

func sizeOf(t testing.TB, paths ...string) (size int64) {
	for _, path := range paths {
		info, err := os.Stat(path)
		require.NoError(t, err)
		size += info.Size()
	}
	return size
}

// failTwice is the run in testdata/version1/failed.jsonl.
func (f *flight) failTwice() {
	f.Start(f.Load(`<Sequence>
		<Script code="angle := 1.5"/>
		<RetryUntilSuccessful num_attempts="2">
			<Spin name="Look" spin_dist="{angle}"/>
		</RetryUntilSuccessful>
	</Sequence>`))
	for range 2 {
		f.Spin.Last().Abort(nil)
		f.Loop.RunFor(time.Second)
	}
}

func TestEachGoalLeavesOneFile(t *testing.T) {
	f := newFlight(t, filepath.Join(t.TempDir(), "made", "here"), 0)
	f.failTwice()
	f.Start(f.Load(`<AlwaysSuccess/>`))
	files := f.land()

	require.Len(t, files, 2)
	assert.Regexp(t, `T\d{6}\.\d{3}Z-01000000\.jsonl$`, files[0])
	first := stateOf(mustRead(t, files[0]))
	assert.Equal(t, &trace.End{Verdict: "failed", Node: 4, Reason: "/spin aborted the goal", Values: "angle = 1.5"}, first.End)
	assert.Equal(t, 2, first.Node(4).Failures)
	require.Len(t, first.Goals(), 2)
	assert.Equal(t, "1.5", first.Goals()[0].Request["target_yaw"])
	assert.Equal(t, "succeeded", stateOf(mustRead(t, files[1])).End.Verdict)
	assert.Empty(t, f.problems.All())
}

func TestAGoalIsOnDiskWhileItRuns(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	go f.recorder.work()
	f.Start(f.Load(`<Spin/>`))
	require.Eventually(t, func() bool {
		files, _ := filepath.Glob(filepath.Join(f.dir, "*.jsonl"))
		recording, err := ReadFile(strings.Join(files, ""))
		return err == nil && stateOf(recording).Node(1).Status == trace.Running
	}, time.Minute, time.Millisecond)
	require.NoError(t, f.tap.Close())
	f.recorder.Close()
	<-f.recorder.done
}

func TestALongGoalKeepsItsEnd(t *testing.T) {
	const limit = 1 << 20
	f := newFlight(t, t.TempDir(), limit)
	f.Start(f.Load(monitortest.Restless))
	f.Loop.RunFor(time.Minute)
	f.Cancel()
	files := f.land()

	require.Len(t, files, 1)
	assert.LessOrEqual(t, sizeOf(t, files[0]), int64(limit/filesPerFolder))
	recording := mustRead(t, files[0])
	require.NotNil(t, eventsOf(recording)[0].Snapshot)
	assert.True(t, eventsOf(recording)[0].Snapshot.Gap)
	state := stateOf(recording)
	assert.Equal(t, &trace.End{Verdict: "canceled", Running: []int{5}}, state.End)
	assert.Equal(t, 6101, state.Node(4).Failures, "the snapshot and what follows count each tick once")
	assert.Contains(t, explain(t, files[0]), "dropped to save space")
}

func TestOnlyOurOldestFilesAreDeleted(t *testing.T) {
	const limit = 64 << 10
	dir := t.TempDir()
	ours, err := os.ReadFile(fixture)
	require.NoError(t, err)
	write := func(name string, content []byte) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}
	foreign := []string{
		write("notes.txt", make([]byte, 2*limit)),
		write("the-crash.jsonl", ours),
		write("19600101T000000.000Z-run.jsonl", []byte("{\"format\":\"other\",\"version\":1}\n")),
		filepath.Join(dir, "19600101T000001.000Z-run.jsonl"),
		write("19600101T000001.000Z-run-1.jsonl", ours),
	}
	require.NoError(t, os.Symlink(foreign[1], foreign[3]))
	old := []string{write("19600101T000002.000Z-run.jsonl", ours), write("19600101T000002.000Z-run.jsonl.part", ours)}

	f := newFlight(t, dir, limit)
	files := f.succeed(20)

	assert.Subset(t, files, foreign)
	assert.NoFileExists(t, old[0])
	assert.NoFileExists(t, old[1])
	kept, err := filepath.Glob(filepath.Join(dir, "*Z-??000000.jsonl"))
	require.NoError(t, err)
	assert.Contains(t, []int{13, 14}, len(kept), "16 blocks, less the room for a whole file and its rewrite and some slack, and then the newest")
	assert.Equal(t, "to room 20", mustRead(t, kept[len(kept)-1]).Run.Goal)
}

// succeed records that many short goals, and returns the folder's files.
func (f *flight) succeed(goals int) []string {
	tree := f.Load(`<AlwaysSuccess/>`)
	for range goals {
		f.Start(tree)
	}
	return f.land()
}

func TestAClockThatStepsBackDoesNotCostTheNewestFiles(t *testing.T) {
	const limit = 64 << 10 // holds up to 14
	dir := t.TempDir()
	before := newFlight(t, dir, limit).succeed(14)
	for _, path := range before[12:] {
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Unix(60, 0)))
	}
	rebooted := newFlight(t, dir, limit)
	rebooted.Loop.RunFor(time.Millisecond) // for other names
	assert.Subset(t, rebooted.succeed(2), before[3:])
	assert.NoFileExists(t, before[1])
}

func TestFilesThatWereTakenAwayMakeRoom(t *testing.T) {
	f := newFlight(t, t.TempDir(), 64<<10)
	before := f.succeed(14)
	for _, path := range before[10:] {
		require.NoError(t, os.Remove(path))
	}
	assert.Subset(t, f.succeed(4), before[:10])
}

func TestAStalledDiskLosesDetailBeforeEndings(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	tree := f.Load(monitortest.Restless)
	for range fullyKept + 1 {
		f.Start(tree)
		f.Loop.RunFor(2 * time.Second)
		f.Cancel()
	}
	for i, path := range f.land() {
		recording := mustRead(t, path)
		assert.Equal(t, i == 0, eventsOf(recording)[0].Snapshot != nil)
		assert.Equal(t, "canceled", stateOf(recording).End.Verdict)
	}
}

func TestTheBacklogIsBounded(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	tree := f.Load(`<AlwaysSuccess/>`)
	for range maxWaiting + 3 {
		f.Start(tree)
	}
	assert.Len(t, f.recorder.waiting, maxWaiting)
	oldest, lost := f.recorder.dequeue()
	assert.Equal(t, "to room 4", oldest.Run().Goal)
	assert.Equal(t, 3, lost)
}

func TestRunsOfOneMomentAndIDDoNotShareAFile(t *testing.T) {
	dir := t.TempDir()
	for range 2 {
		f := newFlight(t, dir, 0)
		f.Start(f.Load(`<AlwaysSuccess/>`))
		f.land()
	}
	files := filesIn(t, dir)
	require.Len(t, files, 2)
	assert.Regexp(t, ownName, filepath.Base(files[0]))
	assert.Regexp(t, ownName, filepath.Base(files[1]))
}

func TestAFolderThatCannotBeWritten(t *testing.T) {
	f := newFlight(t, filepath.Join(t.TempDir(), "flights"), 0)
	require.NoError(t, os.Remove(f.dir))
	require.NoError(t, os.WriteFile(f.dir, nil, 0o600))
	_, err := Open(Config{Dir: f.dir})
	require.ErrorContains(t, err, "cannot record in "+f.dir)

	f.Start(f.Load(`<AlwaysSuccess/>`))
	f.recorder.catchUp()
	assert.Equal(t, 1, f.problems.FilterMessageSnippet("incomplete").Len())

	require.NoError(t, os.Remove(f.dir))
	f.Start(f.Load(`<AlwaysSuccess/>`))
	assert.Len(t, f.land(), 1, "the next goal is recorded again")
}

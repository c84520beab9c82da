package record

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestExplainAFailure(t *testing.T) {
	assert.Equal(t, []string{
		"The goal to room 1, started 2023-11-14 22:13:20 UTC, failed after 2.0 s.",
		`Decided by Spin "Look" (tree.xml:4): the server aborted the goal`,
		`Along the way, Spin "Look" (tree.xml:4) failed 2×`,
		"Goals sent: /spin 2×",
	}, mustRead(t, fixture).Explain())
}

func TestAPreemptedRunHandsItsGoalsOn(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	tree := f.Load(`<Spin/>`)
	f.Start(tree)
	f.Runner.Preempt(f.NextRun(tree))
	assert.Contains(t, mustRead(t, f.land()[0]).Explain(), "Goals left to the next recording: /spin (accepted)")
}

func TestExplainOtherEndings(t *testing.T) {
	for name, test := range map[string]struct {
		tree string
		then func(*flight)
		want string
	}{
		"cancel": {`<Spin/>`, func(f *flight) { f.Cancel() }, `was canceled after 1.0 s.\nRunning at the time: Spin .*\nGoals sent: /spin 1×$`},
		"a robot that does not stop": {
			`<Spin/>`, func(f *flight) { f.Spin.StopTime = time.Hour; f.Cancel() },
			`Goals not ended when the recording stops: /spin \(cancelling\)$`,
		},
		"what a failure interrupted": {
			`<Timeout msec="500"><Spin/></Timeout>`, func(*flight) {}, `Decided by Timeout .*\nRunning at the time: Spin `,
		},
		"crash": {`<Spin/>`, func(*flight) {}, `has no end: .*\n.*\nRunning at the time: Spin`},
		"fault": {`<Script code="a := b"/>`, func(*flight) {}, `faulted after 0.0 s.\nDecided by Script .*\bb\b`},
		"recovery": {
			`<Fallback><Fail why="blocked"/><AlwaysSuccess/></Fallback>`, func(*flight) {},
			`succeeded after 0.0 s.\nAlong the way, Fail .* failed 1×: blocked$`,
		},
		"conditions are no news": {
			`<Fallback><GoalUpdated/><Fail why="blocked"/><AlwaysSuccess/></Fallback>`, func(*flight) {},
			`succeeded after 0.0 s.\nAlong the way, Fail .*: blocked$`,
		},
		"text stays text": {`<Fail why="a&#10;b&#155;"/>`, func(*flight) {}, `: a\\nb\\u009b$`},
	} {
		f := newFlight(t, t.TempDir(), 0)
		f.Start(f.Load(test.tree))
		test.then(f)
		assert.Regexp(t, test.want, strings.Join(mustRead(t, f.land()[0]).Explain(), "\n"), name)
	}
}

package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/runner"
)

func TestExplainAFailure(t *testing.T) {
	assert.Equal(t, strings.Join([]string{
		"The goal to room 1, started 2023-11-14 22:13:20 UTC, failed after 2.0 s.",
		`Decided by Spin "Look" (tree.xml:4): the server aborted the goal`,
		`Along the way, Spin "Look" (tree.xml:4) failed 2×, from 1.0 s to 2.0 s`,
		"Goals sent: /spin 2×",
	}, "\n"), explain(t, fixture))
}

func TestAPreemptedRunHandsItsGoalsOn(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	tree := f.Load(`<Spin/>`)
	f.Start(tree)
	f.Runner.Preempt(f.NextRun(tree))
	assert.Contains(t, explain(t, f.land()[0]), "Goals left to the next recording: /spin (accepted)")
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
			`succeeded after 0.0 s.\nAlong the way, Fail .* failed 1×, at 0.0 s: blocked$`,
		},
		"conditions are no news": {
			`<Fallback><GoalUpdated/><Fail why="blocked"/><AlwaysSuccess/></Fallback>`, func(*flight) {},
			`succeeded after 0.0 s.\nAlong the way, Fail .*: blocked$`,
		},
		"a false condition": {
			`<Sequence><Script code="charge := 0.1; need := 0.3"/><Fallback><ScriptCondition code="charge > need"/><Inverter><Script code="charge := 1"/></Inverter></Fallback></Sequence>`,
			func(*flight) {}, `Along the way, ScriptCondition .* was false 1×, at 0.0 s\n  with charge = 0.1, need = 0.3$`,
		},
		"the deciding condition": {
			`<Sequence><Script code="charge := 0.1"/><ScriptCondition code="charge > 0.3"/></Sequence>`,
			func(*flight) {}, `Decided by ScriptCondition .*\n  with charge = 0.1$`,
		},
		"a subtree that is called twice": {
			`<root main_tree_to_execute="Main"><BehaviorTree ID="Lift"><ScriptCondition code="load == 1"/></BehaviorTree>
			<BehaviorTree ID="Main"><Sequence><SubTree ID="Lift" load="1"/><SubTree ID="Lift" name="Second" load="2"/></Sequence></BehaviorTree></root>`,
			func(*flight) {}, `Decided by ScriptCondition \(tree.xml:1\) in Second: `,
		},
		"text stays text": {`<Fail why="a&#10;b&#155;"/>`, func(*flight) {}, `: a\\nb\\u009b$`},
	} {
		f := newFlight(t, t.TempDir(), 0)
		f.Start(f.Load(test.tree))
		test.then(f)
		assert.Regexp(t, test.want, explain(t, f.land()[0]), name)
	}
}

func TestExplainNamesTheGuardThatCausedADetour(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	charge := func(level float64, lasts time.Duration) {
		require.NoError(t, bt.Set(f.Blackboard, "charge", level))
		f.Loop.RunFor(lasts)
	}
	charge(0.9, 0)
	f.Start(f.Load(`<ReactiveSequence>
		<Fallback><ScriptCondition name="Charged" code="charge > 0.2"/><Sleep name="Dock" msec="500"/></Fallback>
		<Spin name="Work"/>
	</ReactiveSequence>`))
	for _, low := range []float64{0.19, 0.15} {
		charge(0.5, 2*time.Second)
		charge(low, 200*time.Millisecond)
	}
	charge(0.9, time.Second)
	f.Cancel()
	assert.Contains(t, explain(t, f.land()[0]), `
At 5.2 s the guard ScriptCondition "Charged" (tree.xml:2) turned false and interrupted Spin "Work" (tree.xml:3)
  with charge = 0.15
  It did so 2×, first at 3.0 s.
Goals sent: /spin 3×`)
}

func TestExplainAFolder(t *testing.T) {
	f := newFlight(t, t.TempDir(), 0)
	for i := range 3 {
		f.Start(f.Load(fmt.Sprintf(`<Fail why="no path to (%d.50, 2.00)"/>`, i)))
	}
	f.failTwice()
	f.Start(f.Load(`<AlwaysSuccess/>`))
	f.Runner.Refuse(f.NextRun(nil), runner.Outcome{Verdict: runner.Aborted, Reason: errors.New("the navigator is not active")})
	files := f.land()
	require.NoError(t, os.WriteFile(filepath.Join(f.dir, "notes.txt"), []byte("hello"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(f.dir, "cut.jsonl"), []byte(fixtureText(t)[:100]), 0o600))
	assert.Equal(t, fmt.Sprintf(`6 goals from 2023-11-14 22:13:20 UTC to 2023-11-14 22:13:27 UTC: 4 failed, 1 refused, 1 succeeded.
Goals that went wrong, by cause:
    3× failed: Fail (tree.xml:1): no path to (2.50, 2.00)
       latest: %s
    1× failed: Spin "Look" (tree.xml:4): /spin aborted the goal
       latest: %s
    1× refused: the navigator is not active
       latest: %s
Actions that failed along the way:
    1× Spin "Look" (tree.xml:4): /spin aborted the goal
       latest: %[2]s
Left out, since they cannot be read: %[4]s/cut.jsonl:2: the recording was cut short before the end of its tree`, files[2], files[3], files[5], f.dir), explain(t, f.dir))

	_, err := Explain(t.TempDir())
	assert.ErrorContains(t, err, "holds no recording")
}

package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

// A long timeline is shown by its ends.
const timelineHead, timelineTail = 20, 10

// A Result is how one scenario went.
type Result struct {
	*Scenario
	// Invalid says what is wrong with the scenario or its tree. The rest then means nothing.
	Invalid   error
	Failures  []Failure
	Timeline  []string // the tree's calls, and in brackets what the scenario did
	RobotTime time.Duration
	Elapsed   time.Duration
	Trace     *Trace

	nodes []Node
}

// A Failure is a difference between what a scenario expects and what happened.
type Failure struct {
	Pos              diag.Pos
	Expected, Actual string
}

func (f Failure) String() string {
	return fmt.Sprintf("%s:\n  expected: %s\n  actual:   %s", f.Pos, diag.Printable(f.Expected), diag.Printable(f.Actual))
}

// Err returns nil if the scenario passed, and otherwise why not, with a timeline of bounded length.
func (r *Result) Err() error {
	if r.Invalid != nil || len(r.Failures) == 0 {
		return r.Invalid
	}
	timeline := r.Timeline
	if hidden := len(timeline) - timelineHead - timelineTail; hidden > 1 {
		gap := fmt.Sprintf("%9s  %d more lines", "…", hidden)
		timeline = slices.Concat(timeline[:timelineHead], []string{gap}, timeline[timelineHead+hidden:])
	}
	return errors.New(r.report(timeline))
}

// Report returns the failures, if any, and the whole timeline.
func (r *Result) Report() string { return r.report(r.Timeline) }

func (r *Result) report(timeline []string) string {
	var lines []string
	for _, f := range r.Failures {
		lines = append(lines, f.String())
	}
	if len(timeline) > 0 {
		lines = append(append(lines, "what happened:"), timeline...)
	}
	return strings.Join(lines, "\n")
}

package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bt-navigator/bt_navigator/internal/monitor/trace"
)

const (
	// maxCauses bounds each list of a summary.
	maxCauses = 15
	// unended stands for the verdict of a recording that has none.
	unended = "with no end"
)

// measurement matches what differs between reasons that have one cause, such as a place or a time. An error code does not.
var measurement = regexp.MustCompile(`-?\d+\.\d+`)

// A summary adds up the recordings of a folder.
type summary struct {
	first, last time.Time
	verdicts    map[string]int
	endings     causes // of the goals that went wrong
	setbacks    causes // the failures of actions that did not decide a goal
	unreadable  []error
}

// causes are counted by their text, less its measurements.
type causes map[string]*cause

type cause struct {
	text    string // as in the latest recording
	count   int
	path    string
	started time.Time
}

func (all causes) add(c cause) {
	key := measurement.ReplaceAllString(c.text, "#")
	if known := all[key]; known != nil {
		count := known.count + c.count
		if c.started.Before(known.started) {
			c = *known
		}
		c.count = count
	}
	all[key] = &c
}

// summarize reads every recording in a folder and in those within it, whatever it was renamed to.
func summarize(dir string) ([]string, error) {
	s := &summary{verdicts: map[string]int{}, endings: causes{}, setbacks: causes{}}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasSuffix(name, rewriteSuffix) {
			err = s.add(filepath.Join(dir, name))
		}
		if err != nil && !errors.Is(err, errNotARecording) {
			s.unreadable = append(s.unreadable, err)
		}
		return nil
	})
	if err == nil && len(s.verdicts) == 0 {
		err = errors.Join(fmt.Errorf("%s holds no recording that can be read", dir), cmp.Or(s.unreadable...))
	}
	if err != nil {
		return nil, err
	}
	return s.describe(), nil
}

func (s *summary) add(path string) error {
	failures := map[trace.Change]int{}
	a, err := readAccount(path, func(a *account) {
		a.onFailure = func(change trace.Change, times int) {
			failures[trace.Change{Node: change.Node, Reason: change.Reason}] += times
		}
	})
	if err != nil {
		return err
	}
	started, end := a.run.Started, cmp.Or(a.state.End, &trace.End{Verdict: unended})
	if len(s.verdicts) == 0 || started.Before(s.first) {
		s.first = started
	}
	if started.After(s.last) {
		s.last = started
	}
	s.verdicts[end.Verdict]++
	blame := func(uid int, reason string) string {
		return a.definition(uid) + ": " + cmp.Or(reason, "it returned FAILURE")
	}
	switch {
	case end.Node != 0:
		s.endings.add(cause{end.Verdict + ": " + blame(end.Node, end.Reason), 1, path, started})
		failures[trace.Change{Node: end.Node, Reason: end.Reason}]--
	case end.Verdict == unended:
		s.endings.add(cause{unended + ": it is still running, or the process or its disk failed", 1, path, started})
	case !slices.Contains([]string{"succeeded", "canceled", "preempted"}, end.Verdict):
		s.endings.add(cause{end.Verdict + ": " + end.Reason, 1, path, started})
	}
	for failure, count := range failures {
		if count > 0 {
			s.setbacks.add(cause{blame(failure.Node, failure.Reason), count, path, started})
		}
	}
	return nil
}

func (s *summary) describe() (out lines) {
	total := 0
	for _, count := range s.verdicts {
		total += count
	}
	verdicts := slices.SortedFunc(maps.Keys(s.verdicts), func(a, b string) int { return cmp.Or(s.verdicts[b]-s.verdicts[a], cmp.Compare(a, b)) })
	goals := fmt.Sprintf("%d goals from %s to %s", total, s.first.UTC().Format(dateLayout), s.last.UTC().Format(dateLayout))
	if total == 1 {
		goals = "1 goal at " + s.first.UTC().Format(dateLayout)
	}
	out.say("%s: %s.", goals, list(verdicts, maxCounted, func(verdict string) string { return fmt.Sprintf("%d %s", s.verdicts[verdict], verdict) }))
	s.endings.describe(&out, "Goals that went wrong, by cause:")
	s.setbacks.describe(&out, "Actions that failed along the way:")
	if len(s.unreadable) > 0 {
		out.say("Left out, since they cannot be read: %s", list(s.unreadable, maxListed, error.Error))
	}
	return out
}

func (all causes) describe(out *lines, heading string) {
	if len(all) == 0 {
		return
	}
	out.say("%s", heading)
	sorted := slices.SortedFunc(maps.Values(all), func(a, b *cause) int { return cmp.Or(b.count-a.count, cmp.Compare(a.text, b.text)) })
	for _, c := range sorted[:min(len(sorted), maxCauses)] {
		out.say("%5d× %s", c.count, c.text)
		out.say("       latest: %s", c.path)
	}
	if more := len(sorted) - maxCauses; more > 0 {
		out.say("  and %d more causes", more)
	}
}

package explore

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
)

// A Finding is a fault, with the simplest run that shows it.
type Finding struct {
	runcheck.Fault
	start     *start
	run       *run
	condition string // that has no effect
}

// note keeps a fault, unless a run with fewer departures, or a shorter one, has shown it.
func (s *search) note(r *run, fault runcheck.Fault) *Finding {
	found := &Finding{Fault: fault, start: s.start, run: r}
	i := slices.IndexFunc(s.Findings, func(f *Finding) bool {
		return f.Kind == fault.Kind && f.Pos == fault.Pos && f.Severity == fault.Severity
	})
	if i < 0 {
		s.Findings = append(s.Findings, found)
	} else if known := s.Findings[i].run; len(r.path) == len(known.path) && r.took < known.took && fault.Kind != runcheck.Endless {
		s.Findings[i] = found
	}
	return found
}

// IsError reports whether the finding is more than a warning.
func (f *Finding) IsError() bool { return f.Severity == diag.SeverityError }

// When says what has to go wrong for the fault to show.
func (f *Finding) When() string {
	if len(f.run.path) == 0 {
		return "all goes well"
	}
	return strings.Join(f.run.path.texts(), ", and ")
}

// Ending returns the last lines of the run's timeline.
func (f *Finding) Ending() []string { return f.run.ending }

// Save writes the finding into a folder, as a scenario that fails until the fault is mended, and returns the file's path.
// It never overwrites a file, since the user may have edited one from an earlier search.
func (f *Finding) Save(folder string) (string, error) {
	text, err := f.test(folder)
	if err == nil {
		err = os.MkdirAll(folder, 0o777) //nolint:gosec // the umask applies
	}
	stem := "tree"
	if tree := valueOf(f.start.setUp, "tree"); tree != nil {
		stem = strings.TrimSuffix(filepath.Base(tree.Value), filepath.Ext(tree.Value))
	}
	for n := 1; err == nil; n++ {
		path := filepath.Join(folder, fmt.Sprintf("%s.%s-%d.test.yaml", stem, f.Kind, n))
		var old []byte
		switch old, err = os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
			return path, os.WriteFile(path, text, 0o666) //nolint:gosec // as above
		case bytes.Equal(old, text):
			return path, nil
		}
	}
	return "", err
}

func (f *Finding) test(folder string) ([]byte, error) {
	own := f.run.path.keys()
	if f.start.events != nil {
		own = merged(4, entry("at", f.start.events), own)
	}
	if events := valueOf(own, "at"); events != nil {
		events = without(events, func(key string) bool {
			at, _ := time.ParseDuration(key) // the scenario has loaded
			return at > f.run.took
		})
		if own = without(own, func(key string) bool { return key == "at" }); len(events.Content) > 0 {
			own = merged(1, own, entry("at", events))
		}
	}
	if timeout, needed := f.timeout(); needed {
		own = merged(1, own, entry("timeout", word(timeout.String())))
	}
	if expect := f.expectation(); len(expect.Content) > 0 {
		own = merged(1, own, entry("expect", inline(expect)))
	}
	scenarios := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name(f.When()), own}}
	file := merged(1, mapPaths(f.start.setUp, func(path string) string { return relativeTo(folder, path) }), entry("scenarios", scenarios))

	text := bytes.NewBufferString("# " + diag.Printable(f.Message) + "\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(file), encoder.Close())
	return text.Bytes(), err
}

// timeout returns one that the run's scenario needs in place of the default.
func (f *Finding) timeout() (_ time.Duration, needed bool) {
	const usual = 10 * time.Minute
	switch took := f.run.took; {
	case f.run.result != "running":
		return patience, took >= usual && valueOf(f.start.setUp, "timeout") == nil
	case took < time.Minute: // it loops so fast that more would take long to test
		return took.Truncate(time.Millisecond) + time.Millisecond, true
	default:
		return (took + time.Second - 1).Truncate(time.Second), true
	}
}

func (f *Finding) expectation() *yaml.Node {
	expect := merged(1)
	if f.run.result == "running" && (f.Kind != runcheck.Endless || f.run.loop == loopKind{}) {
		expect = entry("result", word("running"))
	}
	switch f.Kind {
	case runcheck.BrokenRule:
		return expect
	case runcheck.NoSuccess:
		return entry("result", word("success"))
	case runcheck.IdleGuard:
		return merged(1, expect, entry("depends_on", name(f.condition)))
	default:
		return merged(1, expect, entry("free_of", word(string(f.Kind))))
	}
}

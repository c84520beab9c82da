package bt

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

const (
	// maxDiagnostics bounds the errors, and the warnings, of one load.
	maxDiagnostics = 1000
	// maxSuggestions bounds the searches for "did you mean", each of which costs as much as there are names.
	maxSuggestions = 100
	// minNamePart is the length from which a word is taken for a part of a longer name.
	minNamePart = 4
	// maxMessage bounds a message, which may quote the file.
	maxMessage = 1000
)

// report collects the diagnostics of a load, each once, however often its subtree is called.
type report struct {
	errorsOnly  bool
	failed      bool
	list        diag.Diagnostics
	seen        map[diag.Diagnostic]bool
	counts      map[diag.Severity]int
	suggestions int
}

func newReport(errorsOnly bool) *report {
	return &report{errorsOnly: errorsOnly, seen: map[diag.Diagnostic]bool{}, counts: map[diag.Severity]int{}}
}

func (r *report) errorf(pos diag.Pos, format string, args ...any) {
	r.add(diag.SeverityError, pos, format, args...)
}

func (r *report) warnf(pos diag.Pos, format string, args ...any) {
	r.add(diag.SeverityWarning, pos, format, args...)
}

func (r *report) add(severity diag.Severity, pos diag.Pos, format string, args ...any) {
	isError := severity == diag.SeverityError
	r.failed = r.failed || isError
	if r.errorsOnly && !isError || r.counts[severity] > maxDiagnostics {
		return
	}
	d := diag.Diagnostic{Pos: pos, Severity: severity, Message: shorten(fmt.Sprintf(format, args...), maxMessage)}
	if r.seen[d] {
		return
	}
	r.seen[d] = true
	if r.counts[severity]++; r.counts[severity] > maxDiagnostics {
		d.Message = fmt.Sprintf("more than %d problems: the rest are left out", maxDiagnostics)
	}
	r.list = append(r.list, d)
}

// suggest returns the end of a message that offers the closest name, or "".
func (r *report) suggest(word string, lists ...iter.Seq[string]) string {
	if r.suggestions++; r.suggestions > maxSuggestions {
		return ""
	}
	var names []string
	for _, list := range lists {
		names = slices.AppendSeq(names, list)
	}
	if closest, ok := diag.Suggest(word, names); ok {
		return fmt.Sprintf(": did you mean %q?", closest)
	}
	// People also write only a part of a name: duration for wait_duration.
	part := strings.ToLower(word)
	names = slices.DeleteFunc(names, func(name string) bool { return name == word || !strings.Contains(strings.ToLower(name), part) })
	if len(names) == 1 && len(part) >= minNamePart {
		return fmt.Sprintf(": did you mean %q?", names[0])
	}
	return ""
}

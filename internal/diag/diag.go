// Package diag says where in a file a problem is, and suggests what was meant.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Pos is a place in a file. Lines and columns start at 1, and columns count characters.
// Line is 0 for the file as a whole.
type Pos struct {
	File         string
	Line, Column int
}

// String returns file:line:col, or only the file if there is no line.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Severity says whether a problem keeps a tree from loading.
type Severity uint8

// The severities.
const (
	SeverityError Severity = iota
	SeverityWarning
)

// String returns "error" or "warning".
func (s Severity) String() string {
	if s == SeverityWarning {
		return "warning"
	}
	return "error"
}

// Diagnostic is one problem in a file.
type Diagnostic struct {
	Pos      Pos
	Severity Severity
	Message  string
}

// String returns `file:line:col: message` as one line that is safe to print on a terminal.
func (d Diagnostic) String() string {
	if d.Severity == SeverityWarning {
		return Printable(d.Pos.String() + ": warning: " + d.Message)
	}
	return Printable(d.Pos.String() + ": " + d.Message)
}

// Diagnostics is a list of problems, and an error with one of them on each line.
type Diagnostics []Diagnostic

func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// Errorf adds an error.
func (ds *Diagnostics) Errorf(pos Pos, format string, args ...any) {
	*ds = append(*ds, Diagnostic{pos, SeverityError, fmt.Sprintf(format, args...)})
}

// Warnf adds a warning.
func (ds *Diagnostics) Warnf(pos Pos, format string, args ...any) {
	*ds = append(*ds, Diagnostic{pos, SeverityWarning, fmt.Sprintf(format, args...)})
}

// HasErrors reports whether there is anything worse than a warning.
func (ds Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == SeverityError })
}

// Sorted returns a copy in the order of the files' text, without the repeats that a subtree used twice causes.
func (ds Diagnostics) Sorted() Diagnostics {
	sorted := slices.Clone(ds)
	slices.SortFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(sorted)
}

// Located returns the problems in an error, which may be nil. One that has no place of its own is put down to the subject.
func Located(err error, subject string) Diagnostics {
	problems, placed := errors.AsType[Diagnostics](err)
	if err != nil && !placed {
		problems.Errorf(Pos{File: subject}, "%v", err)
	}
	return problems
}

// Printable spells out line breaks and other control characters as Go does (\n, \x1b), so that text
// from a file can neither forge a line of output nor steer a terminal.
func Printable(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		if strconv.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Suggest returns the candidate that word is most likely a misspelling of, if any is close.
// The order of the candidates does not matter.
func Suggest(word string, candidates []string) (string, bool) {
	lower := strings.ToLower(word)
	length := utf8.RuneCountInString(lower)
	best, bestDistance := "", min(1+length/4, 4, (length-1)/2)
	for _, candidate := range candidates {
		gap := utf8.RuneCountInString(candidate) - length
		if candidate == word || max(gap, -gap) > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance == 2 && slices.Equal(sortedLetters(lower), sortedLetters(candidate)) {
			distance = 1 // two letters are swapped
		}
		if distance < bestDistance || distance == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

func sortedLetters(word string) []rune {
	return slices.Sorted(slices.Values([]rune(strings.ToLower(word))))
}

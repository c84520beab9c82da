package btconvert

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// A source is the text of a file, and the edits to it. All that no edit touches stays as it is.
type source struct {
	text  []byte
	lines []int // where each starts
	edits []edit
	err   error

	last   diag.Pos // that was looked up, so that a long line is counted through only once
	lastAt int
}

type edit struct {
	from, to int
	text     string
}

var (
	lineEnd   = regexp.MustCompile(`\r\n?|\n`)
	tagName   = regexp.MustCompile(`^<\s*/?([^\s/>]+)`)
	separator = regexp.MustCompile(`^[\s/>]`)
	attribute = regexp.MustCompile(`^([^\s=]+)\s*=\s*("[^"]*"|'[^']*')`)
)

func newSource(text []byte) *source {
	s := &source{text: text, lines: []int{0}}
	for _, end := range lineEnd.FindAllIndex(text, -1) {
		s.lines = append(s.lines, end[1])
	}
	return s
}

// match returns the spans of a pattern's groups at a position, the first of which must be that name.
func (s *source) match(pos diag.Pos, pattern *regexp.Regexp, name string) []int {
	at, column := s.lines[min(pos.Line, len(s.lines))-1], 1
	if s.last.Line == pos.Line && s.last.Column <= pos.Column {
		at, column = s.lastAt, s.last.Column
	}
	for ; column < pos.Column; column++ {
		_, size := utf8.DecodeRune(s.text[at:])
		at += size
	}
	s.last, s.lastAt = pos, at
	spans := pattern.FindSubmatchIndex(s.text[at:])
	if spans == nil || string(s.text[at+spans[2]:at+spans[3]]) != name {
		s.err = cmp.Or(s.err, fmt.Errorf("%v: cannot edit %s in this encoding: save the file as UTF-8", pos, name))
		return make([]int, 6)
	}
	for i := range spans {
		spans[i] += at
	}
	return spans
}

func (s *source) replace(from, to int, text string) { s.edits = append(s.edits, edit{from, to, text}) }

func (s *source) renameElement(e *btxml.Element, tag string) {
	spans := s.match(e.Pos, tagName, e.Tag)
	s.replace(spans[2], spans[3], tag)
	if end, closed := e.EndPos(); closed {
		spans = s.match(end, tagName, e.Tag)
		s.replace(spans[2], spans[3], tag)
	}
}

func (s *source) renameAttr(a btxml.Attr, name string) {
	spans := s.match(a.Pos, attribute, a.Name)
	s.replace(spans[2], spans[3], name)
}

func (s *source) setAttr(a btxml.Attr, value string) {
	if value != a.Value {
		spans := s.match(a.Pos, attribute, a.Name)
		s.replace(spans[4], spans[5], quoted(value))
	}
}

// removeAttr also takes the space before an attribute, unless the next one has none of its own.
func (s *source) removeAttr(a btxml.Attr) {
	spans := s.match(a.Pos, attribute, a.Name)
	from, to := spans[0], spans[1]
	if separator.Match(s.text[to:]) {
		from = len(bytes.TrimRight(s.text[:from], " \t\r\n"))
	}
	s.replace(from, to, "")
}

func (s *source) addAttr(e *btxml.Element, name, value string) {
	at := s.match(e.Pos, tagName, e.Tag)[3]
	s.replace(at, at, " "+name+"="+quoted(value))
}

// insertBefore puts markup ahead of an element, on a line of its own if the element starts one.
func (s *source) insertBefore(e *btxml.Element, markup string) {
	at := s.match(e.Pos, tagName, e.Tag)[0]
	if start := s.lines[min(e.Pos.Line, len(s.lines))-1]; 0 < start && start <= at && len(bytes.TrimSpace(s.text[start:at])) == 0 {
		markup += string(lineEnd.Find(s.text)) + string(s.text[start:at])
	}
	s.replace(at, at, markup)
}

func quoted(value string) string {
	return `"` + strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;").Replace(value) + `"`
}

func (s *source) result() ([]byte, error) {
	if s.err != nil {
		return nil, s.err
	}
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var out []byte
	done := 0
	for _, e := range s.edits {
		out, done = append(append(out, s.text[done:e.from]...), e.text...), e.to
	}
	return append(out, s.text[done:]...), nil
}

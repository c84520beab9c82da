package btxml

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

// A scanner moves through the text of one file, and knows the line and column of what it reads.
type scanner struct {
	file, text string
	at         int // offset of the next byte to read

	counted int // offset up to which lines and columns are counted
	here    place
}

type place struct{ line, column int32 }

func (p place) in(file string) diag.Pos {
	return diag.Pos{File: file, Line: int(p.line), Column: int(p.column)}
}

func (s *scanner) posOf(offset int) diag.Pos { return s.placeOf(offset).in(s.file) }

// placeOf counts on from the last offset asked for, which must not be greater. That keeps long lines linear.
func (s *scanner) placeOf(offset int) place {
	here := s.here
	for _, r := range s.text[s.counted:offset] {
		if here.column++; r == '\n' {
			here = place{here.line + 1, 1}
		}
	}
	s.counted, s.here = offset, here
	return here
}

func (s *scanner) errorAt(offset int, format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{Pos: s.posOf(offset), Message: fmt.Sprintf(format, args...)}
}

func (s *scanner) unexpected(wanted string) *diag.Diagnostic {
	if s.at == len(s.text) {
		return s.errorAt(s.at, "expected %s, but the file ends", wanted)
	}
	found, _ := utf8.DecodeRuneInString(s.text[s.at:])
	return s.errorAt(s.at, "expected %s, found %q", wanted, found)
}

func (s *scanner) has(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *scanner) take(prefix string) bool {
	found := s.has(prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

func (s *scanner) skip(opening, closing string) *diag.Diagnostic {
	length := strings.Index(s.text[s.at+len(opening):], closing)
	if length < 0 {
		return s.errorAt(s.at, "%s is never closed by %s", opening, closing)
	}
	s.at += len(opening) + length + len(closing)
	return nil
}

func (s *scanner) skipSpace() {
	text, at := s.text, s.at
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	s.at = at
}

// name reads a name, or returns "". If plain, it is sure to be one that XML allows.
func (s *scanner) name() (name string, plain bool) {
	rest := s.text[s.at:]
	if rest == "" || isDigit(rest[0]) || rest[0] == '-' || rest[0] == '.' {
		return "", true
	}
	length, plain := 0, true
	for ; length < len(rest); length++ {
		if b := rest[length]; !isPlainNameByte(b) {
			if b != ':' && b < utf8.RuneSelf {
				break
			}
			plain = false
		}
	}
	s.at += length
	return rest[:length], plain
}

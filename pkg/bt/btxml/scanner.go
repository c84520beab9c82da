package btxml

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

// scanner stands ahead of etree, which is strict and knows no positions. It accepts what BehaviorTree.CPP's
// parser accepts, writes it out again as well-formed XML without comments and declarations, and notes
// where each element and attribute stood.
type scanner struct {
	file, text string
	at         int // offset of the next byte to read

	mended []byte
	places []place // of every element and attribute, in order
	ends   []place // of every element's end tag, or zero
	stray  []Stray

	open     []openTag
	attrSeen map[string]int // attribute name → offset of the last tag that had it
	items    *int
	// overrun is set if a value of the current tag looks as if it had run on to the opening quote of a later one.
	overrun *diag.Diagnostic
	begun   bool // something other than a declaration was read

	counted int // offset up to which lines and columns are counted
	here    place
}

type place struct{ line, column int32 }

func (p place) in(file string) diag.Pos {
	return diag.Pos{File: file, Line: int(p.line), Column: int(p.column)}
}

type openTag struct {
	name  string
	index int // among the elements
	place
}

func newScanner(file, text string, items *int) *scanner {
	return &scanner{
		file: file, text: text, items: items, here: place{1, 1},
		mended: make([]byte, 0, len(text)), attrSeen: map[string]int{},
		places: make([]place, 0, min(strings.Count(text, "<")+strings.Count(text, "="), MaxItems)),
	}
}

func (s *scanner) scan() *diag.Diagnostic {
	for s.skipSpace(); s.at < len(s.text); s.skipSpace() {
		if len(s.ends) > 0 && len(s.open) == 0 && s.has("</") {
			return nil // upstream stops reading at a surplus end tag
		}
		if problem := s.token(); problem != nil {
			return problem
		}
	}
	if n := len(s.open); n > 0 {
		return &diag.Diagnostic{Pos: s.open[n-1].in(s.file), Message: fmt.Sprintf("<%s> is never closed", s.open[n-1].name)}
	}
	if len(s.ends) == 0 {
		return s.errorAt(0, "there is no <root> element")
	}
	return nil
}

func (s *scanner) token() *diag.Diagnostic {
	start := s.at
	if s.has("<?") {
		if s.begun {
			return s.errorAt(start, "<?…?> is allowed only at the very start of the file")
		}
		return s.skip("<?", "?>")
	}
	s.begun = true
	switch {
	case s.has("<!--"):
		return s.skip("<!--", "-->")
	case s.has("<![CDATA["):
		if problem := s.skip("<![CDATA[", "]]>"); problem != nil {
			return problem
		}
		s.writeText(strings.ReplaceAll(s.text[start+len("<![CDATA["):s.at-len("]]>")], "&", "&amp;"))
		return nil
	case s.has("<!"):
		return s.skip("<!", ">")
	case s.take("<"):
		if s.skipSpace(); s.take("/") {
			return s.endTag(start)
		}
		return s.startTag(start)
	}
	length := strings.IndexByte(s.text[start:], '<')
	if length < 0 {
		if s.at = len(s.text); len(s.open) > 0 {
			return nil // the unclosed element is the better clue
		}
		return s.errorAt(start, "text outside <root>")
	}
	s.at += length
	if len(s.open) > 1 && s.open[1].name == "BehaviorTree" && len(s.stray) < maxStray {
		line, _, _ := strings.Cut(s.text[start:s.at], "\n")
		s.stray = append(s.stray, Stray{strings.TrimSpace(line), s.placeOf(start).in(s.file)})
	}
	s.writeText(s.text[start:s.at])
	return nil
}

func (s *scanner) startTag(start int) *diag.Diagnostic {
	name := s.name()
	switch {
	case len(s.ends) == 0 && name != "root":
		return s.errorAt(start, "the outermost element must be <root>")
	case name == "":
		return s.unexpected("the name of an element after <")
	case len(s.open) == MaxDepth:
		return s.errorAt(start, "elements are nested too deeply: the limit is %d", MaxDepth)
	}
	s.ends = append(s.ends, place{})
	if problem := s.note(start, name); problem != nil {
		return problem
	}
	tag := openTag{name, len(s.ends) - 1, s.here}
	s.overrun = nil
	s.mended = append(append(s.mended, '<'), name...)
	for {
		switch s.skipSpace(); {
		case s.take("/>"):
			s.mended = append(s.mended, "/>"...)
			return nil
		case s.take(">"):
			s.mended = append(s.mended, '>')
			s.open = append(s.open, tag)
			return nil
		}
		if problem := s.attribute(name, start); problem != nil {
			return cmp.Or(s.overrun, problem)
		}
	}
}

func (s *scanner) attribute(tag string, tagStart int) *diag.Diagnostic {
	start := s.at
	name := s.name()
	if name == "" {
		return s.unexpected(fmt.Sprintf("an attribute or the end of the tag <%s>", tag))
	}
	if last, seen := s.attrSeen[name]; seen && last == tagStart {
		return s.errorAt(start, "<%s> has the attribute %s twice", tag, name)
	}
	s.attrSeen[name] = tagStart
	if problem := s.note(start, name); problem != nil {
		return problem
	}
	if s.skipSpace(); !s.take("=") {
		return s.unexpected("= after the attribute " + name)
	}
	if s.skipSpace(); !s.take(`"`) && !s.take(`'`) {
		return s.unexpected("a straight quote (\") around the value of " + name)
	}
	value, _, closed := strings.Cut(s.text[s.at:], s.text[s.at-1:s.at])
	const unclosed = "the value of %s has no closing quote"
	if !closed {
		return s.errorAt(start, unclosed, name)
	}
	if s.overrun == nil && len(value) > 1 && strings.HasSuffix(value, "=") {
		s.overrun = s.errorAt(start, unclosed, name)
	}
	if offset, flaw := firstFlaw(value); flaw != "" {
		return s.errorAt(s.at+offset, "the value of %s %s", name, flaw)
	}
	s.at += len(value) + 1
	s.mended = append(append(append(s.mended, ' '), name...), `="`...)
	s.mended = append(appendEscaped(s.mended, value), '"')
	return nil
}

func (s *scanner) endTag(start int) *diag.Diagnostic {
	name := s.name()
	if len(s.open) == 0 {
		return s.errorAt(start, "an end tag with nothing to close")
	}
	tag := s.open[len(s.open)-1]
	if name != tag.name {
		return s.errorAt(start, "found </%s> where <%s> of line %d must be closed", name, tag.name, tag.line)
	}
	if s.skipSpace(); !s.take(">") {
		return s.unexpected("> after </" + name)
	}
	s.open, s.ends[tag.index] = s.open[:len(s.open)-1], s.placeOf(start)
	s.mended = append(append(append(s.mended, "</"...), name...), '>')
	return nil
}

// writeText passes on the text between tags. It is only ever documentation, so a bad byte in it refuses no tree.
func (s *scanner) writeText(text string) {
	if len(s.open) > 0 {
		s.mended = appendEscaped(s.mended, strings.Map(replaceForbidden, text))
	}
}

// note records the place of an element or attribute.
func (s *scanner) note(offset int, name string) *diag.Diagnostic {
	if *s.items++; *s.items > MaxItems {
		return s.errorAt(offset, "too many elements and attributes: the limit is %d", MaxItems)
	}
	if flaw := nameFlaw(name); flaw != "" {
		return s.errorAt(offset, "the name %+q %s", name, flaw)
	}
	s.places = append(s.places, s.placeOf(offset))
	return nil
}

// placeOf counts on from the last offset asked for, which must not be greater. That keeps long lines linear.
func (s *scanner) placeOf(offset int) place {
	passed := s.text[s.counted:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		s.here = place{s.here.line + int32(strings.Count(passed, "\n")), 1}
		passed = passed[last+1:]
	}
	s.here.column += int32(utf8.RuneCountInString(passed))
	s.counted = offset
	return s.here
}

func (s *scanner) errorAt(offset int, format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{Pos: s.placeOf(offset).in(s.file), Message: fmt.Sprintf(format, args...)}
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
	for s.at < len(s.text) && isSpace(s.text[s.at]) {
		s.at++
	}
}

func (s *scanner) name() string {
	start := s.at
	for s.at < len(s.text) && isNameByte(s.text[s.at], s.at == start) {
		s.at++
	}
	return s.text[start:s.at]
}

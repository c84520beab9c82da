package btxml

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/slab"
)

// A parser reads one file into elements. No XML library will do, since it must accept what BehaviorTree.CPP's
// parser accepts, such as a bare < or & in a script, and give each attribute's line and column.
type parser struct {
	scanner
	items *int // elements and attributes, in all files
	begun bool // something other than a declaration was read
	stray []Stray

	open []openTag
	// siblings holds the outermost elements, and after them the children so far of each open one.
	siblings []*Element
	leading  []byte // the text that follows the latest start tag

	// Of the tag that is being read.
	attrs     []Attr
	attrNames map[string]bool // of those past fewAttrs
	// overrun is set if a value looks as if it had run on to the opening quote of a later one.
	overrun *diag.Diagnostic

	elementStore slab.Slab[Element]
	childStore   slab.Slab[*Element]
	attrStore    slab.Slab[Attr]
}

type openTag struct {
	*Element
	firstChild int // in siblings
}

// fewAttrs is how many attributes are quicker to search than to put in a map.
const fewAttrs = 16

// parseRoot returns the <root> of one file, and counts its elements and attributes.
func (l *loader) parseRoot(file string, data []byte) (*Element, *diag.Diagnostic) {
	p := &parser{scanner: scanner{file: file, text: normalize(data), here: place{1, 1}}, items: &l.items}
	if problem := p.parse(); problem != nil {
		// The path may have come over the network, and the error goes back that way.
		// Until <root> is read, the parser's own messages quote nothing.
		if !looksLikeTree(p.text) {
			problem.Message = whyNotATree(p.text)
		}
		return nil, problem
	}
	l.doc.Stray = append(l.doc.Stray, p.stray...)
	return p.siblings[0], nil
}

func (p *parser) parse() *diag.Diagnostic {
	for p.skipSpace(); p.at < len(p.text); p.skipSpace() {
		if len(p.open) == 0 && len(p.siblings) > 0 && p.has("</") {
			return nil // upstream stops reading at a surplus end tag
		}
		if problem := p.token(); problem != nil {
			return problem
		}
	}
	if n := len(p.open); n > 0 {
		return &diag.Diagnostic{Pos: p.open[n-1].Pos, Message: fmt.Sprintf("<%s> is never closed", p.open[n-1].Tag)}
	}
	if len(p.siblings) == 0 {
		return p.errorAt(0, "there is no <root> element")
	}
	return nil
}

func (p *parser) token() *diag.Diagnostic {
	start := p.at
	if p.has("<?") {
		if p.begun {
			return p.errorAt(start, "<?…?> is allowed only at the very start of the file")
		}
		return p.skip("<?", "?>")
	}
	p.begun = true
	switch {
	case p.has("<!--"):
		return p.skip("<!--", "-->")
	case p.has("<![CDATA["):
		if problem := p.skip("<![CDATA[", "]]>"); problem != nil {
			return problem
		}
		p.addText(p.text[start+len("<![CDATA[") : p.at-len("]]>")])
		return nil
	case p.has("<!"):
		return p.skip("<!", ">")
	case p.take("<"):
		p.endText()
		if p.skipSpace(); p.take("/") {
			return p.endTag(start)
		}
		return p.startTag(start)
	}
	return p.characters(start)
}

func (p *parser) characters(start int) *diag.Diagnostic {
	text, _, found := strings.Cut(p.text[start:], "<")
	p.at += len(text)
	if !found && len(p.open) == 0 { // else the unclosed element is the better clue
		return p.errorAt(start, "text outside <root>")
	}
	if len(p.open) > 1 && p.open[1].Tag == "BehaviorTree" && len(p.stray) < maxStray {
		line, _, _ := strings.Cut(text, "\n")
		p.stray = append(p.stray, Stray{strings.TrimSpace(line), p.posOf(start)})
	}
	p.addText(unescape(text))
	return nil
}

// addText keeps what precedes an element's first child. It is only ever documentation, so a bad byte in it refuses no tree.
func (p *parser) addText(text string) {
	if n := len(p.open); n > 0 && p.open[n-1].firstChild == len(p.siblings) {
		p.leading = append(p.leading, strings.Map(replaceForbidden, text)...)
	}
}

func (p *parser) endText() {
	if len(p.leading) > 0 {
		p.open[len(p.open)-1].Text, p.leading = string(bytes.TrimSpace(p.leading)), p.leading[:0]
	}
}

func (p *parser) startTag(start int) *diag.Diagnostic {
	name, plain := p.name()
	switch {
	case len(p.siblings) == 0 && name != "root":
		return p.errorAt(start, "the outermost element must be <root>")
	case name == "":
		return p.unexpected("the name of an element after <")
	case len(p.open) == MaxDepth:
		return p.errorAt(start, "elements are nested too deeply: the limit is %d", MaxDepth)
	}
	if problem := p.countItem(start, name, plain); problem != nil {
		return problem
	}
	e := p.elementStore.New()
	e.Tag, e.Pos = name, p.posOf(start)
	p.siblings = append(p.siblings, e)
	p.attrs, p.attrNames, p.overrun = p.attrs[:0], nil, nil
	for p.skipSpace(); !p.take("/>"); p.skipSpace() {
		if p.take(">") {
			p.open = append(p.open, openTag{e, len(p.siblings)})
			break
		}
		if problem := p.attribute(name); problem != nil {
			return cmp.Or(p.overrun, problem)
		}
	}
	e.Attrs = p.attrStore.Clone(p.attrs)
	return nil
}

func (p *parser) attribute(tag string) *diag.Diagnostic {
	start := p.at
	name, plain := p.name()
	if name == "" {
		return p.unexpected(fmt.Sprintf("an attribute or the end of the tag <%s>", tag))
	}
	if p.repeats(name) {
		return p.errorAt(start, "<%s> has the attribute %s twice", tag, name)
	}
	if problem := p.countItem(start, name, plain); problem != nil {
		return problem
	}
	if p.skipSpace(); !p.take("=") {
		return p.unexpected("= after the attribute " + name)
	}
	if p.skipSpace(); !p.take(`"`) && !p.take(`'`) {
		return p.unexpected("a straight quote (\") around the value of " + name)
	}
	value, _, closed := strings.Cut(p.text[p.at:], p.text[p.at-1:p.at])
	const unclosed = "the value of %s has no closing quote"
	if !closed {
		return p.errorAt(start, unclosed, name)
	}
	if p.overrun == nil && len(value) > 1 && strings.HasSuffix(value, "=") {
		p.overrun = p.errorAt(start, unclosed, name)
	}
	if offset, flaw := firstFlaw(value); flaw != "" {
		return p.errorAt(p.at+offset, "the value of %s %s", name, flaw)
	}
	p.at += len(value) + 1
	p.attrs = append(p.attrs, Attr{Name: name, Value: unescape(value), Pos: p.posOf(start)})
	return nil
}

// repeats reports whether the tag already has an attribute of that name.
func (p *parser) repeats(name string) bool {
	if len(p.attrs) >= fewAttrs {
		if p.attrNames[name] {
			return true
		}
		if p.attrNames == nil {
			p.attrNames = map[string]bool{}
		}
		p.attrNames[name] = true
	}
	return slices.ContainsFunc(p.attrs[:min(len(p.attrs), fewAttrs)], func(a Attr) bool { return a.Name == name })
}

func (p *parser) endTag(start int) *diag.Diagnostic {
	name, _ := p.name()
	if len(p.open) == 0 {
		return p.errorAt(start, "an end tag with nothing to close")
	}
	tag := p.open[len(p.open)-1]
	if name != tag.Tag {
		return p.errorAt(start, "found </%s> where <%s> of line %d must be closed", name, tag.Tag, tag.Pos.Line)
	}
	if p.skipSpace(); !p.take(">") {
		return p.unexpected("> after </" + name)
	}
	tag.Children, tag.end = p.childStore.Clone(p.siblings[tag.firstChild:]), p.placeOf(start)
	p.open, p.siblings = p.open[:len(p.open)-1], p.siblings[:tag.firstChild]
	return nil
}

// countItem checks the name of an element or attribute, and counts it against the limit.
func (p *parser) countItem(offset int, name string, plain bool) *diag.Diagnostic {
	if *p.items++; *p.items > MaxItems {
		return p.errorAt(offset, "too many elements and attributes: the limit is %d", MaxItems)
	}
	if plain {
		return nil
	}
	if flaw := nameFlaw(name); flaw != "" {
		return p.errorAt(offset, "the name %+q %s", name, flaw)
	}
	return nil
}

package btxml

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"
	"golang.org/x/text/encoding/htmlindex"
)

var encodingDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// parseRoot returns the <root> of one file, and adds the number of its elements and attributes to items.
func parseRoot(file string, data []byte, items *int) (*Element, *Diagnostic) {
	s := newScanner(file, normalize(data), items)
	if problem := s.scan(); problem != nil {
		if !s.isTree() {
			// The path may have come over the network, and the error goes back that way.
			problem.Message = whyNotATree(s.text)
		}
		return nil, problem
	}
	doc := etree.NewDocument()
	if err := doc.ReadFromBytes(s.mended); err != nil {
		return nil, &Diagnostic{Pos: Pos{File: file}, Message: "not well-formed XML"}
	}
	return (&converter{file: file, places: s.places}).element(doc.Root()), nil
}

// normalize applies the declared encoding and makes every line end a \n. Text that is valid UTF-8 is
// taken as such, as upstream takes it: editors convert a file without touching its declaration.
func normalize(data []byte) string {
	text := string(data)
	if declared := encodingDeclaration.FindStringSubmatch(text); declared != nil && !utf8.ValidString(text) {
		if charset, err := htmlindex.Get(declared[1]); err == nil && !strings.HasPrefix(strings.ToLower(declared[1]), "utf") {
			if decoded, err := charset.NewDecoder().String(text); err == nil {
				text = decoded
			}
		}
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func whyNotATree(text string) string {
	switch {
	case strings.TrimSpace(text) == "":
		return "the file is empty"
	case strings.Contains(text, "\x00"):
		return "not a behavior tree: the file is binary, UTF-32, or UTF-16 without a byte order mark; save it as UTF-8"
	}
	return "not a behavior tree: expected well-formed XML with <BehaviorTree> elements inside <root>"
}

// converter joins etree's elements with the places that the scanner noted, which are in the same order.
type converter struct {
	file   string
	places []place
}

func (c *converter) element(from *etree.Element) *Element {
	e := &Element{Tag: from.FullTag(), Text: strings.TrimSpace(from.Text()), Pos: c.next()}
	if len(from.Attr) > 0 {
		e.Attrs = make([]Attr, len(from.Attr))
	}
	for i, attr := range from.Attr {
		e.Attrs[i] = Attr{Name: attr.FullKey(), Value: attr.Value, Pos: c.next()}
	}
	for _, token := range from.Child {
		if child, ok := token.(*etree.Element); ok {
			e.Children = append(e.Children, c.element(child))
		}
	}
	return e
}

func (c *converter) next() Pos {
	p := c.places[0]
	c.places = c.places[1:]
	return p.in(c.file)
}

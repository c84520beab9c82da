package btxml

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

var encodingDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// parseRoot returns the <root> of one file, and counts its elements and attributes.
func (l *loader) parseRoot(file string, data []byte) (*Element, *diag.Diagnostic) {
	s := newScanner(file, normalize(data), &l.items)
	if problem := s.scan(); problem != nil {
		// The path may have come over the network, and the error goes back that way.
		// Until <root> is read, the scanner's own messages quote nothing.
		if !looksLikeTree(s.text) {
			problem.Message = whyNotATree(s.text)
		}
		return nil, problem
	}
	doc := etree.NewDocument()
	doc.ReadSettings.PreserveDuplicateAttrs = true // the scanner has refused those, so etree need not look
	if err := doc.ReadFromBytes(s.mended); err != nil {
		return nil, &diag.Diagnostic{Pos: diag.Pos{File: file}, Message: "not well-formed XML"}
	}
	l.doc.Stray = append(l.doc.Stray, s.stray...)
	return newConverter(s).element(doc.Root()), nil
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

func looksLikeTree(text string) bool {
	return slices.ContainsFunc([]string{"<BehaviorTree", "<TreeNodesModel", "BTCPP_format", "main_tree_to_execute"},
		func(sign string) bool { return strings.Contains(text, sign) })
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
// It carves the results out of three allocations, since the collector otherwise dominates a large load.
type converter struct {
	file     string
	places   []place
	ends     []place
	elements []Element
	children []*Element
	attrs    []Attr
}

func newConverter(s *scanner) *converter {
	return &converter{
		file: s.file, places: s.places, ends: s.ends, elements: make([]Element, len(s.ends)),
		children: make([]*Element, len(s.ends)), attrs: make([]Attr, len(s.places)-len(s.ends)),
	}
}

func (c *converter) element(from *etree.Element) *Element {
	e := &carve(&c.elements, 1)[0]
	e.Tag, e.Text, e.Pos = from.FullTag(), strings.TrimSpace(from.Text()), c.nextPos()
	e.end = carve(&c.ends, 1)[0]
	e.Attrs = carve(&c.attrs, len(from.Attr))
	for i, attr := range from.Attr {
		e.Attrs[i] = Attr{Name: attr.FullKey(), Value: attr.Value, Pos: c.nextPos()}
	}
	count := 0
	for range from.ChildElementsSeq() {
		count++
	}
	e.Children = carve(&c.children, count)[:0]
	for _, token := range from.Child {
		if child, ok := token.(*etree.Element); ok {
			e.Children = append(e.Children, c.element(child))
		}
	}
	return e
}

func (c *converter) nextPos() diag.Pos { return carve(&c.places, 1)[0].in(c.file) }

// carve takes the first n items off a slice.
func carve[T any](from *[]T, n int) []T {
	taken := (*from)[:n:n]
	*from = (*from)[n:]
	return taken
}

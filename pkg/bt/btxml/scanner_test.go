package btxml_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func wrap(nodes string) string { return "<root><BehaviorTree>\n" + nodes + "</BehaviorTree></root>" }

func parse(t *testing.T, text string) *btxml.Document {
	t.Helper()
	doc, err := btxml.Parse("t.xml", []byte(text), btxml.Options{})
	require.NoError(t, err)
	return doc
}

func refusal(t *testing.T, text string) string {
	t.Helper()
	_, err := btxml.Parse("t.xml", []byte(text), btxml.Options{})
	require.ErrorAs(t, err, new(diag.Diagnostics))
	return err.Error()
}

func TestAttributeValues(t *testing.T) {
	for written, want := range map[string]string{
		`"a < b && c > d"`:              "a < b && c > d",
		`"&lt;&gt;&amp;&quot;&apos;"`:   `<>&"'`,
		`"&amp;lt;"`:                    "&lt;",
		`"&#65;&#x42;&#233;&#10;"`:      "ABé\n",
		`"&nbsp; &#; &#0; &#xD800; &"`:  "&nbsp; &#; &#0; &#xD800; &",
		`"a&&b;c&12;"`:                  "a&&b;c&12;",
		`'say "hi"'`:                    `say "hi"`,
		"\" a\tb\r\n c\rd \"":           " a\tb\n c\nd ",
		`"<!-- no comment --> ]]> <a>"`: "<!-- no comment --> ]]> <a>",
	} {
		assert.Equal(t, want, parse(t, wrap("<A v="+written+"/>")).Trees[0].Children[0].Value("v"), written)
	}
}

func TestAcceptsWhatUpstreamAccepts(t *testing.T) {
	node := `<A v="1"/>`
	for _, text := range []string{
		wrap("<!-- a -- b --><!------ <B/> ------>" + node),
		wrap(`<A u="0"v = '1' ></A >`),
		wrap(`< A ed:x="3" a.b="" größe="" v="1"/>`),
		wrap("text & more ]]> \x01 \xe9<![CDATA[<B/>]]>" + node),
		wrap("<!-- caf\xe9 -->" + node),
		"\n<?xml version=\"1.1\"?><?xml-model href=\"x\"?><!DOCTYPE root>stray" + wrap(node),
		wrap(node) + "</root>",
		wrap(node) + wrap("<B/>") + "<!-- end -->\n",
	} {
		doc := parse(t, text)
		require.Len(t, doc.Trees, 1, text)
		require.Len(t, doc.Trees[0].Children, 1, text)
		assert.Equal(t, "1", doc.Trees[0].Children[0].Value("v"), text)
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		wrap("<A>\n</B>"):                      "3:1: found </B> where <A> of line 2 must be closed",
		wrap("<A></A x>"):                      "2:8: expected > after </A, found 'x'",
		wrap("<A v=1/>"):                       `2:6: expected a straight quote (") around the value of v, found '1'`,
		wrap("<A v=“1”/>"):                     `2:6: expected a straight quote (") around the value of v, found '“'`,
		wrap("<A v/>"):                         "2:5: expected = after the attribute v, found '/'",
		wrap(`<A v="1" v="2"/>`):               "2:10: <A> has the attribute v twice",
		wrap(`<A v="1/>`):                      "2:4: the value of v has no closing quote",
		wrap("<A v=\"1/>\n<B w=\"2\"/>"):       "2:4: the value of v has no closing quote",
		wrap("<A v=\"\x1b\"/>"):                "2:7: the value of v holds the control character U+001B",
		wrap("<A\u00a0v=\"1\"/>"):              `2:1: the name "A\u00a0v" holds a character that XML does not allow in names`,
		wrap("<A <B/>"):                        "2:4: expected an attribute or the end of the tag <A>, found '<'",
		wrap("<1/>"):                           "2:2: expected the name of an element after <, found '1'",
		wrap("<!-- a"):                         "2:1: <!-- is never closed by -->",
		wrap("<?editor?>"):                     "2:1: <?…?> is allowed only at the very start of the file",
		wrap("<A/>") + "\noops":                "3:1: text outside <root>",
		"<root>\n <BehaviorTree>text":          "2:2: <BehaviorTree> is never closed",
		"<root><BehaviorTree ID":               "1:23: expected = after the attribute ID, but the file ends",
		"<BehaviorTree><A/></BehaviorTree>":    "1:1: the outermost element must be <root>",
		"</a><BehaviorTree/>":                  "1:1: an end tag with nothing to close",
		"<!-- <root><BehaviorTree/></root>-->": "1:1: there is no <root> element",
	} {
		assert.Equal(t, "t.xml:"+want, refusal(t, text))
	}
}

func TestPositionsCountCharacters(t *testing.T) {
	sequence := parse(t, wrap("<!-- a\r\nb --><S n=\"é&amp;\nx\" m=\"é\"><A/>\r\t<B v=''/></S>")).Trees[0].Children[0]
	got := fmt.Sprint(sequence.Pos, sequence.Attrs[0].Pos, sequence.Attrs[1].Pos,
		sequence.Children[0].Pos, sequence.Children[1].Pos, sequence.Children[1].Attrs[0].Pos)
	assert.Equal(t, "t.xml:3:6 t.xml:3:9 t.xml:4:4 t.xml:4:10 t.xml:5:2 t.xml:5:5", got)
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return wrap(strings.Repeat("<A>", depth-2) + strings.Repeat("</A>", depth-2)) }
	parse(t, nested(btxml.MaxDepth))
	assert.Contains(t, refusal(t, nested(btxml.MaxDepth+1)), "nested too deeply: the limit is 500")
	assert.Contains(t, refusal(t, wrap(strings.Repeat("<A/>", btxml.MaxItems))), "too many elements and attributes")
	assert.Contains(t, refusal(t, wrap(strings.Repeat(" ", btxml.MaxBytes))), "too large")
}

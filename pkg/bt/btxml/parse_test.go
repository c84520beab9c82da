package btxml_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

func saved(t *testing.T, e encoding.Encoding, declared string) string {
	t.Helper()
	text, err := e.NewEncoder().String(`<?xml version="1.0" encoding="` + declared + "\"?>\r\n" + wrap(`<A name="Tür" v="1"/>`))
	require.NoError(t, err)
	return text
}

func TestEncodingsReadAlike(t *testing.T) {
	want := parse(t, saved(t, unicode.UTF8, "UTF-8")).Trees
	require.Equal(t, "Tür", want[0].Children[0].Value("name"))
	for name, text := range map[string]string{
		"BOM":                     saved(t, unicode.UTF8BOM, "UTF-8"),
		"UTF-16LE":                saved(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16"),
		"UTF-16BE declared UTF-8": saved(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "UTF-8"),
		"Latin-1":                 saved(t, charmap.ISO8859_1, "ISO-8859-1"),
		"Windows-1252":            saved(t, charmap.Windows1252, "windows-1252"),
		"UTF-8 declared Latin-1":  saved(t, unicode.UTF8, "ISO-8859-1"),
		"UTF-8 declared UTF-16":   saved(t, unicode.UTF8, "UTF-16"),
	} {
		assert.Equal(t, want, parse(t, text).Trees, name)
	}
}

func TestUnknownEncodingsAreNotGuessed(t *testing.T) {
	for _, declared := range []string{"UTF-8", "UTF-16", "unheard-of"} {
		assert.Contains(t, refusal(t, saved(t, charmap.ISO8859_1, declared)), "t.xml:3:11: the value of name is not UTF-8")
	}
	assert.Contains(t, refusal(t, saved(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "UTF-16")), "UTF-16 without a byte order mark")
}

func TestOtherFilesAreNeverQuoted(t *testing.T) {
	for _, text := range []string{
		"password: ZZZ\n", "<ZZZ/>", "<root><ZZZ></root>", "<root ZZZ/>", "<root><a b=ZZZ/></root>",
		"<root><ZZZ", `<?xml version="1.0" encoding="ZZZ"?>` + "\xff", "<ZZZ> // reads <BehaviorTree>", "\x7fELF\x00<ZZZ",
	} {
		assert.NotContains(t, refusal(t, text), "Z", text)
	}
	assert.Equal(t, "t.xml:1:1: the file is empty", refusal(t, "\ufeff\n"))
}

// FuzzParse checks that etree takes all that the scanner lets through, and that positions point at their names.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		wrap(`<A v="a < b && &#x41;" x:y='&lt;'>text<![CDATA[&]]></A><!-- -- -->`),
		`<?xml version="1.0" encoding="latin1"?><!DOCTYPE root><root><include path="a"/></root>`,
		`<root><TreeNodesModel><SubTree ID="S"><input_port name="p">help</input_port></SubTree></TreeNodesModel></root>`,
		`<root :a="" a:="" a="" b:a="" é=""/>`,
		`<root>&am<!-- -->p;]]<!-- -->></root>`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := btxml.Parse("t.xml", data, btxml.Options{FS: fstest.MapFS{}})
		if err != nil {
			require.NotContains(t, err.Error(), "t.xml: not well-formed")
			return
		}
		if text := string(data); !strings.ContainsFunc(text, func(r rune) bool { return r == '\r' || r > '~' }) {
			checkPositions(t, strings.Split(text, "\n"), doc.Root)
		}
	})
}

func checkPositions(t *testing.T, lines []string, e *btxml.Element) {
	require.Equal(t, byte('<'), lines[e.Pos.Line-1][e.Pos.Column-1])
	for _, attr := range e.Attrs {
		require.True(t, strings.HasPrefix(lines[attr.Pos.Line-1][attr.Pos.Column-1:], attr.Name), attr)
	}
	for _, child := range e.Children {
		checkPositions(t, lines, child)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, nodes := range []int{5_000, 50_000} {
		data := []byte(wrap(strings.Repeat(`<Step name="step" cost="{cost}" _skipIf="a < 1"/>`, nodes)))
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				_, err := btxml.Parse("t.xml", data, btxml.Options{})
				require.NoError(b, err)
			}
		})
	}
}

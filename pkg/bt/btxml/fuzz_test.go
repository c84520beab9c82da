package btxml_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/require"

	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// FuzzParse checks that positions point at their names, and that well-formed XML reads as it does with etree.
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
			return
		}
		if text := string(data); !strings.ContainsFunc(text, func(r rune) bool { return r == '\r' || r > '~' }) {
			checkPositions(t, strings.Split(text, "\n"), doc.Root)
			// Like upstream, we end a <!…> at its first >.
			if strict := etree.NewDocument(); !declaration.MatchString(text) && strict.ReadFromBytes(data) == nil {
				checkAgainst(t, strict.Root(), doc.Root)
			}
		}
	})
}

var declaration = regexp.MustCompile(`<!([^-\[]|\[[^C])`)

func checkAgainst(t *testing.T, want *etree.Element, e *btxml.Element) {
	require.Equal(t, want.FullTag(), e.Tag)
	require.Equal(t, strings.Join(strings.Fields(want.Text()), ""), strings.Join(strings.Fields(e.Text), ""))
	require.Len(t, e.Attrs, len(want.Attr))
	for i, attr := range want.Attr {
		require.Equal(t, [2]string{attr.FullKey(), attr.Value}, [2]string{e.Attrs[i].Name, e.Attrs[i].Value})
	}
	require.Len(t, e.Children, len(want.ChildElements()))
	for i, child := range want.ChildElements() {
		checkAgainst(t, child, e.Children[i])
	}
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

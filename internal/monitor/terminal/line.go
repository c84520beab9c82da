package terminal

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

// A Style is the parameter of an SGR escape sequence.
type Style string

// The styles, which suit both light and dark terminals.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Dim     Style = "2"
	Red     Style = "31"
	Green   Style = "32"
	Yellow  Style = "1;33"
	Magenta Style = "35"
	Cyan    Style = "36"
)

// A Span is text in one style. Control characters in it are spelled out.
type Span struct {
	Style Style
	Text  string
}

// A Line is one row of the screen.
type Line []Span

// Styled returns a Line of one Span.
func Styled(style Style, text string) Line { return Line{{style, text}} }

// fit returns the line cut or padded to exactly that many columns.
func (l Line) fit(columns int) Line {
	fitted := make(Line, 0, len(l)+1)
	for _, span := range l {
		text := diag.Printable(span.Text)
		for i, r := range text {
			if runeWidth(r) > columns {
				return append(fitted, Span{span.Style, text[:i]}, Span{Plain, strings.Repeat(" ", columns)})
			}
			columns -= runeWidth(r)
		}
		fitted = append(fitted, Span{span.Style, text})
	}
	return append(fitted, Span{Plain, strings.Repeat(" ", columns)})
}

func (l Line) width() (columns int) {
	for _, span := range l {
		for _, r := range diag.Printable(span.Text) {
			columns += runeWidth(r)
		}
	}
	return columns
}

func (l Line) render(columns int, color bool) string {
	var out strings.Builder
	for _, span := range l.fit(columns) {
		if color && span.Style != Plain {
			out.WriteString("\x1b[" + string(span.Style) + "m" + span.Text + "\x1b[m")
		} else {
			out.WriteString(span.Text)
		}
	}
	return strings.TrimRight(out.String(), " ")
}

func runeWidth(r rune) int {
	if unicode.Is(unicode.Mn, r) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

package btxml

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const notUTF8 = `is not UTF-8: save the file as UTF-8, or name its encoding in <?xml version="1.0" encoding="…"?>`

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isPlainNameByte(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || b == '_' || isDigit(b) || b == '-' || b == '.'
}

// nameFlaw says why a name with a colon or a character beyond ASCII is not an XML name, or returns "".
func nameFlaw(name string) string {
	if !utf8.ValidString(name) {
		return notUTF8
	}
	if _, err := xml.NewDecoder(strings.NewReader("<" + name + "/>")).RawToken(); err != nil {
		return "holds a character that XML does not allow in names"
	}
	return ""
}

func isAllowed(r rune) bool {
	return r >= ' ' && r != 0xFFFE && r != 0xFFFF && utf8.ValidRune(r) || r == '\t' || r == '\n' || r == '\r'
}

func replaceForbidden(r rune) rune {
	if isAllowed(r) {
		return r
	}
	return utf8.RuneError
}

// firstFlaw finds the first character that XML cannot carry, and says what is wrong with it.
func firstFlaw(value string) (offset int, flaw string) {
	for i, r := range value {
		switch {
		case ' ' <= r && r < utf8.RuneSelf:
		case !isAllowed(r):
			return i, fmt.Sprintf("holds the control character %U", r)
		case r == utf8.RuneError && !strings.HasPrefix(value[i:], string(utf8.RuneError)):
			return i, notUTF8
		}
	}
	return 0, ""
}

// unescape resolves entity and character references. Any other & stands for itself, as in `a && b`.
func unescape(text string) string {
	before, rest, found := strings.Cut(text, "&")
	if !found {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for ; found; before, rest, found = strings.Cut(rest, "&") {
		r, length := reference(rest)
		out.WriteString(before)
		out.WriteRune(r)
		rest = rest[length:]
	}
	out.WriteString(before)
	return out.String()
}

// reference reads the text after an &. It returns what the two stand for, and how much of the text that takes.
func reference(text string) (r rune, length int) {
	const longest = 16 // room for leading zeros; the bound keeps a run of & linear
	name, _, closed := strings.Cut(text[:min(len(text), longest)], ";")
	if !closed {
		return '&', 0
	}
	if i := slices.Index([]string{"lt", "gt", "amp", "quot", "apos"}, name); i >= 0 {
		return rune(`<>&"'`[i]), len(name) + 1
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	if code, err := strconv.ParseUint(digits, base, 31); numeric && err == nil && isAllowed(rune(code)) {
		return rune(code), len(name) + 1
	}
	return '&', 0
}

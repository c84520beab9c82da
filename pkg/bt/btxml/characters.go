package btxml

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const notUTF8 = `is not UTF-8: save the file as UTF-8, or name its encoding in <?xml version="1.0" encoding="…"?>`

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isNameByte(b byte, first bool) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || b == '_' || b == ':' || b >= utf8.RuneSelf ||
		!first && (isDigit(b) || b == '-' || b == '.')
}

// nameFlaw says why a run of name bytes is not an XML name, or returns "".
func nameFlaw(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r == ':' || r >= utf8.RuneSelf }) {
		return ""
	}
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
		case !isAllowed(r):
			return i, fmt.Sprintf("holds the control character %U", r)
		case r == utf8.RuneError && !strings.HasPrefix(value[i:], string(utf8.RuneError)):
			return i, notUTF8
		}
	}
	return 0, ""
}

// appendEscaped escapes the markup characters that stand for themselves in text, as in `a < b && c`.
func appendEscaped(out []byte, text string) []byte {
	for i := range len(text) {
		switch b := text[i]; {
		case b == '<':
			out = append(out, "&lt;"...)
		case b == '>':
			out = append(out, "&gt;"...)
		case b == '"':
			out = append(out, "&quot;"...)
		case b == '&' && !startsWithReference(text[i+1:]):
			out = append(out, "&amp;"...)
		default:
			out = append(out, b)
		}
	}
	return out
}

// startsWithReference reports whether the text after an & makes it an entity or character reference.
func startsWithReference(text string) bool {
	const longest = 16 // room for leading zeros; the bound keeps a run of & linear
	name, _, closed := strings.Cut(text[:min(len(text), longest)], ";")
	if !closed {
		return false
	}
	switch name {
	case "lt", "gt", "amp", "quot", "apos":
		return true
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	return numeric && err == nil && isAllowed(rune(code))
}

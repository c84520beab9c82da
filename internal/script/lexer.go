package script

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenLiteral
	tokenName
	tokenSymbol
)

type token struct {
	kind   tokenKind
	text   string
	offset int
	value  Value // of a literal
}

func (t token) is(symbol string) bool { return t.kind == tokenSymbol && t.text == symbol }

func (t token) String() string {
	if t.kind == tokenEnd {
		return "the end of the script"
	}
	return fmt.Sprintf("%.40q", t.text)
}

type lexer struct {
	source string
	offset int
	dotted bool // whether a.b is one name
}

func (l *lexer) errorAt(offset int, format string, args ...any) error {
	return &SyntaxError{Column: utf8.RuneCountInString(l.source[:offset]) + 1, Message: fmt.Sprintf(format, args...)}
}

// peek returns the byte that many places ahead, or 0 past the end.
func (l *lexer) peek(ahead int) byte {
	if l.offset+ahead >= len(l.source) {
		return 0
	}
	return l.source[l.offset+ahead]
}

func (l *lexer) skip(class func(byte) bool) {
	for class(l.peek(0)) {
		l.offset++
	}
}

func (l *lexer) next() (token, error) {
	l.skip(isSpace)
	t := token{kind: tokenLiteral, offset: l.offset}
	var err error
	switch c := l.peek(0); {
	case l.offset == len(l.source):
		t.kind = tokenEnd
	case c == '\'':
		t.value, err = l.quoted()
	case isDigit(c):
		t.value, err = l.number()
	case isLetter(c) || c == '@':
		if name := l.name(); name == "true" || name == "false" {
			t.value = truth(name == "true")
		} else {
			t.kind = tokenName
		}
	default:
		t.kind, err = tokenSymbol, l.symbol()
	}
	t.text = l.source[t.offset:l.offset]
	return t, err
}

func (l *lexer) quoted() (Value, error) {
	text, _, closed := strings.Cut(l.source[l.offset+1:], "'")
	if !closed {
		return Value{}, l.errorAt(l.offset, "this text has no closing quote")
	}
	l.offset += len(text) + 2
	return String(text), nil
}

func (l *lexer) name() string {
	start := l.offset
	for {
		l.offset++
		l.skip(isWordPart)
		if !l.dotted || l.peek(0) != '.' || !isLetter(l.peek(1)) {
			return l.source[start:l.offset]
		}
	}
}

// number takes everything that clings to a digit, so that 12abc is one bad number and not two statements.
func (l *lexer) number() (Value, error) {
	start := l.offset
	isHex := l.peek(0) == '0' && l.peek(1)|0x20 == 'x'
	for {
		l.skip(isWordPart)
		c, afterExponent := l.peek(0), !isHex && l.source[l.offset-1]|0x20 == 'e'
		clings := c == '@' || c == '.' && (isHex || l.peek(1) != '.') || afterExponent && (c == '+' || c == '-')
		if !clings {
			break
		}
		l.offset++
	}
	text := l.source[start:l.offset]
	if value, ok := parseLiteral(text, isHex); ok {
		return value, nil
	}
	return Value{}, l.errorAt(start, "%.40q is not a number that fits in 64 bits", text)
}

func parseLiteral(text string, isHex bool) (Value, bool) {
	if isHex {
		i, err := strconv.ParseInt(text[2:], 16, 64)
		return Int(i), err == nil
	}
	if !strings.ContainsAny(text, ".eE") {
		i, err := strconv.ParseInt(text, 10, 64)
		return Int(i), err == nil
	}
	if _, fraction, ok := strings.Cut(text, "."); ok && (fraction == "" || !isDigit(fraction[0])) {
		return Value{}, false
	}
	f, ok := ParseFloat(text)
	return Float(f), ok
}

func (l *lexer) symbol() error {
	switch c, following := l.peek(0), l.peek(1); {
	case following == '=' && strings.IndexByte("=!<>:+-*/", c) >= 0, following == c && strings.IndexByte(".&|", c) >= 0:
		l.offset += 2
	case strings.IndexByte("+-*/&|^~!<>=?:();", c) >= 0:
		l.offset++
	case c == '"':
		return l.errorAt(l.offset, "text goes between single quotes")
	default:
		r, _ := utf8.DecodeRuneInString(l.source[l.offset:])
		return l.errorAt(l.offset, "unexpected character %q", r)
	}
	return nil
}

func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isLetter(c byte) bool   { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
func isWordPart(c byte) bool { return isLetter(c) || isDigit(c) }

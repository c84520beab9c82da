package param

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// noBreakSpace comes with text copied from a web page. It looks like a space, and YAML takes it for a letter.
const noBreakSpace = "\u00a0"

var yamlErrorLine = regexp.MustCompile(`^line (\d+): `)

// syntaxError restates the YAML parser's error, or names a cause that an editor does not show.
func syntaxError(file string, text []byte, err error) error {
	if line := firstLine(text, func(line []byte) bool { return !utf8.Valid(line) }); line > 0 {
		return fmt.Errorf("%s:%d: the text is not UTF-8: save the file as UTF-8", file, line)
	}
	position, message := file, strings.TrimPrefix(err.Error(), "yaml: ")
	if match := yamlErrorLine.FindStringSubmatch(message); match != nil {
		position, message = file+":"+match[1], message[len(match[0]):]
	} else if strings.HasPrefix(message, "found ") {
		position += ":1" // The parser numbers every line but the first.
	}
	if line := firstLine(text, func(line []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")) }); line > 0 {
		message += fmt.Sprintf(" (line %d is indented with a tab)", line)
	}
	if line := firstLine(text, func(line []byte) bool { return bytes.Contains(line, []byte(noBreakSpace)) }); line > 0 {
		message += fmt.Sprintf(" (line %d has a no-break space)", line)
	}
	return fmt.Errorf("%s: not valid YAML: %s", position, message)
}

// firstLine returns the number of the first line that matches, or 0.
func firstLine(text []byte, matches func(line []byte) bool) int {
	return 1 + slices.IndexFunc(bytes.Split(text, []byte("\n")), matches)
}

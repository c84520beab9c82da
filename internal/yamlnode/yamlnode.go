// Package yamlnode walks a YAML file and keeps the position of every problem.
package yamlnode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/textfile"
)

const (
	maxFileSize = 1 << 20
	// maxVisits ends a walk that aliases would make endless or exponential.
	maxVisits  = 1_000_000
	maxQuoted  = 60 // characters of a value in a message
	maxNesting = 64
	maxMerges  = 16 // merges within merges
)

var (
	syntaxError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	lineBreak   = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	leadingTag  = regexp.MustCompile(`^(&\S+\s+)?!`)
	version12   = regexp.MustCompile(`((?:^|[\r\n])%YAML[ \t]+1\.)2\b`)
)

// Reader reads the nodes of one file. Its methods resolve aliases, and record
// a problem and return a zero value if a node is not what they read.
type Reader struct {
	File     string
	Problems diag.Diagnostics
	lines    []string // of the file, once Documents has it
	visits   int
}

// Document reads the file, and returns its one document, or nil after a problem.
func (r *Reader) Document() *yaml.Node {
	text, err := textfile.Read(r.File, maxFileSize)
	if err != nil {
		r.Problems.Errorf(diag.Pos{File: r.File}, "%v", textfile.Cause(err))
		return nil
	}
	return r.Parse(text)
}

// Parse is Document for the text of the file.
func (r *Reader) Parse(text []byte) *yaml.Node {
	root := &yaml.Node{Tag: "!!null"}
	for document := range r.Documents(text) {
		switch {
		case document == nil:
			return nil
		case IsNull(document):
		case !IsNull(root):
			r.Errorf(document, "a second YAML document starts here: join the two, or use two files")
			return nil
		default:
			root = document.Content[0]
		}
	}
	return root
}

// Documents yields each document of the file's text, and ends with nil after a syntax error.
func (r *Reader) Documents(text []byte) iter.Seq[*yaml.Node] {
	r.lines = lineBreak.Split(string(text), -1)
	text = version12.ReplaceAll(text, []byte("${1}1")) // rcl reads both versions alike, and our parser refuses this one
	return func(yield func(*yaml.Node) bool) {
		for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
			var document yaml.Node
			err := decoder.Decode(&document)
			if err != nil && !errors.Is(err, io.EOF) {
				r.syntax(err)
				yield(nil)
			}
			if err != nil || !yield(&document) {
				return
			}
		}
	}
}

func (r *Reader) syntax(err error) {
	pos, message := diag.Pos{File: r.File}, err.Error()
	if match := syntaxError.FindStringSubmatch(message); match != nil {
		pos.Line, _ = strconv.Atoi(match[1]) // 0 if the parser names no line
		pos.Column = 1
		message = match[2]
	}
	// The parser blames a later line or none for these, and they are hard to see.
	for i := max(pos.Line-2, 0); i <= pos.Line && i < len(r.lines); i++ {
		if cause := hiddenCause(r.lines[i]); cause != "" {
			pos.Line, pos.Column, message = i+1, 1, cause
			break
		}
	}
	if i := slices.IndexFunc(r.lines, func(line string) bool { return !utf8.ValidString(line) }); i >= 0 {
		pos.Line, pos.Column, message = i+1, 1, "the text is not UTF-8: save the file as UTF-8"
	}
	r.Problems.Errorf(pos, "not valid YAML: %s", message)
}

func hiddenCause(line string) string {
	switch text := strings.TrimLeft(line, " "); {
	case strings.HasPrefix(text, "\t"):
		return "the line is indented with a tab: use spaces"
	case strings.HasPrefix(text, "\u00a0"), strings.Contains(text, ":\u00a0"):
		return "the line has a no-break space (U+00A0): use a plain space"
	case strings.HasPrefix(text, "```"):
		return "the line is a Markdown fence: remove it"
	default:
		return ""
	}
}

// HasTag reports whether a node of the Document starts with a !, which is not
// part of its value. It looks at the text, since the parser drops a lone ! without a trace.
func (r *Reader) HasTag(n *yaml.Node) bool {
	n = Resolve(n)
	if n.Line > len(r.lines) {
		return false
	}
	line := []rune(r.lines[n.Line-1])
	return leadingTag.MatchString(string(line[min(n.Column-1, len(line)):]))
}

// Pos returns where a node starts.
func (r *Reader) Pos(n *yaml.Node) diag.Pos {
	return diag.Pos{File: r.File, Line: n.Line, Column: n.Column}
}

// Errorf records a problem with a node.
func (r *Reader) Errorf(n *yaml.Node, format string, args ...any) {
	r.Problems.Errorf(r.Pos(n), format, args...)
}

// Resolve returns the node that an alias or a document stands for, or n itself.
func Resolve(n *yaml.Node) *yaml.Node {
	switch {
	case n.Kind == yaml.AliasNode:
		return n.Alias
	case n.Kind == yaml.DocumentNode && len(n.Content) == 1:
		return Resolve(n.Content[0])
	default:
		return n
	}
}

// Expanded returns a copy of a node that stands on its own: it has no aliases, anchors or comments.
func (r *Reader) Expanded(n *yaml.Node) *yaml.Node { return r.expanded(n, 0) }

func (r *Reader) expanded(n *yaml.Node, depth int) *yaml.Node {
	from := Resolve(n)
	to := &yaml.Node{Kind: from.Kind, Style: from.Style, Tag: from.Tag, Value: from.Value, Line: from.Line, Column: from.Column}
	if len(from.Content) == 0 || r.expect(n, from.Kind, "a value") == nil {
		return to
	}
	if depth == maxNesting {
		r.Errorf(n, "values are nested more than %d deep", maxNesting)
		return to
	}
	for _, part := range from.Content {
		to.Content = append(to.Content, r.expanded(part, depth+1))
	}
	return to
}

// IsNull reports whether a node is absent or was left empty.
func IsNull(n *yaml.Node) bool { return n == nil || Resolve(n).ShortTag() == "!!null" }

// expect returns the resolved node, or nil if it is not of the kind.
func (r *Reader) expect(n *yaml.Node, kind yaml.Kind, what string) *yaml.Node {
	resolved := Resolve(n)
	before := r.visits
	if r.visits += 1 + len(resolved.Content); r.visits > maxVisits {
		if before <= maxVisits {
			r.Errorf(n, "the file expands to more than %d values", maxVisits)
		}
		return nil
	}
	if resolved.Kind != kind || IsNull(resolved) {
		r.Errorf(n, "expected %s, found %s", what, describe(resolved))
		return nil
	}
	return resolved
}

func describe(n *yaml.Node) string {
	switch {
	case IsNull(n):
		return "nothing"
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case utf8.RuneCountInString(n.Value) > maxQuoted: // perhaps a whole file of another format
		return fmt.Sprintf("%.*q…", maxQuoted, n.Value)
	default:
		return strconv.Quote(n.Value)
	}
}

// Text returns a scalar as it is written. what says what it should be.
func (r *Reader) Text(n *yaml.Node, what string) (string, bool) {
	if n = r.expect(n, yaml.ScalarNode, what); n == nil {
		return "", false
	}
	return n.Value, true
}

// List returns the items of a list. A null is an empty list.
func (r *Reader) List(n *yaml.Node, what string) ([]*yaml.Node, bool) {
	if IsNull(n) {
		return nil, true
	}
	if n = r.expect(n, yaml.SequenceNode, what); n == nil {
		return nil, false
	}
	return n.Content, true
}

// Pair is an entry of a mapping.
type Pair struct {
	Name       string
	Key, Value *yaml.Node
}

// Pairs returns the entries of a mapping in order, followed by those that it
// merges with <<. A null is an empty mapping.
func (r *Reader) Pairs(n *yaml.Node, what string) []Pair {
	return r.pairs(n, what, map[string]int{}, 0)
}

// Layers is Pairs for a mapping that may give a name again. It returns every entry, the one that wins last.
func (r *Reader) Layers(n *yaml.Node, what string) []Pair { return r.pairs(n, what, nil, 0) }

// pairs notes in lines where each name is given, unless that is nil.
func (r *Reader) pairs(n *yaml.Node, what string, lines map[string]int, depth int) (pairs []Pair) {
	if IsNull(n) {
		return nil
	}
	if n = r.expect(n, yaml.MappingNode, what); n == nil {
		return nil
	}
	var merged []*yaml.Node
	for entry := range slices.Chunk(n.Content, 2) {
		key, value := entry[0], entry[1]
		name, ok := r.Text(key, "a name")
		switch line, repeated := lines[name]; {
		case !ok, repeated && depth > 0:
		case repeated:
			r.Errorf(key, "%s is already given on line %d", name, line)
		case strings.Contains(name, "\u00a0"):
			r.Errorf(key, "the key %q has a no-break space: use a plain space", name)
		case key.ShortTag() != "!!merge":
			if lines != nil {
				lines[name] = key.Line
			}
			pairs = append(pairs, Pair{name, key, value})
		case depth == maxMerges:
			r.Errorf(key, "merges are nested more than %d deep", maxMerges)
		case Resolve(value).Kind == yaml.SequenceNode:
			merged = append(merged, Resolve(value).Content...)
		default:
			merged = append(merged, value)
		}
	}
	for _, other := range merged {
		at := len(pairs)
		if lines == nil {
			at = 0
		}
		pairs = slices.Insert(pairs, at, r.pairs(other, what, lines, depth+1)...)
	}
	return pairs
}

// Known returns the values of pairs by name, and objects to any other name.
func (r *Reader) Known(pairs []Pair, names ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for _, pair := range pairs {
		if slices.Contains(names, pair.Name) {
			values[pair.Name] = pair.Value
		} else {
			r.Errorf(pair.Key, "unknown key %q%s", pair.Name, Hint(pair.Name, names))
		}
	}
	return values
}

// Hint ends a message about a wrong word with the closest choice, or else all of them.
func Hint(word string, choices []string) string {
	if closest, ok := diag.Suggest(word, choices); ok {
		return fmt.Sprintf("; did you mean %q?", closest)
	}
	if len(choices) == 0 {
		return "; there are none"
	}
	return "; the choices are " + strings.Join(choices, ", ")
}

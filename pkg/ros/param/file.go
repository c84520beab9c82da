package param

import (
	"fmt"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/textfile"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
)

const (
	// MaxFileSize is the size of the largest parameter file that is read, in bytes.
	MaxFileSize = 1 << 20
	// maxExpanded bounds the bytes that aliases and nested keys may expand to.
	maxExpanded = 32 << 20
	// nodeCost is what each key or item counts towards maxExpanded, beyond its text.
	nodeCost = 64
	maxDepth = 64

	parametersKey = "ros__parameters"
)

// ReadFile returns the overrides of a parameter file, for every node, in file order.
func ReadFile(path string) ([]Override, error) {
	text, err := textfile.Read(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse is ReadFile for UTF-8 text. Beyond what rcl reads, it takes aliases,
// merge keys, empty lists, and integers in a list of doubles.
func Parse(file string, text []byte) ([]Override, error) {
	r := reader{Reader: yamlnode.Reader{File: file}}
	for document := range r.Documents(text) {
		if document != nil {
			r.readNodes("", document.Content[0], 0)
		}
	}
	if len(r.Problems) > 0 {
		return nil, r.Problems[:1] // a repeated anchor would repeat its problems
	}
	return r.overrides, nil
}

// A reader turns YAML nodes into overrides.
type reader struct {
	yamlnode.Reader
	expanded  int
	overrides []Override
}

// readNodes reads the keys above ros__parameters, which spell out node names.
func (r *reader) readNodes(nodes string, section *yaml.Node, depth int) {
	if !isEmpty(section) && section.Kind != yaml.MappingNode {
		r.Errorf(section, "found a value outside %s (with two underscores), which goes under a node's name", parametersKey)
	}
	for entry := range r.entries(section, len(nodes), depth) {
		switch {
		case entry.Name != parametersKey:
			r.readNodes(nodes+"/"+strings.Trim(entry.Name, "/"), entry.Value, depth+1)
		case nodes == "":
			r.Errorf(entry.Key, "%s must be under a node's name, or under /** for every node", parametersKey)
		default:
			r.readParameters(strings.ReplaceAll(nodes, "//", "/"), "", entry.Value, depth+1)
		}
	}
}

// readParameters reads the keys below ros__parameters, joining nested ones with dots.
func (r *reader) readParameters(nodes, prefix string, section *yaml.Node, depth int) {
	for entry := range r.entries(section, len(nodes)+len(prefix), depth) {
		name := prefix + entry.Name
		if entry.Value.Kind == yaml.MappingNode {
			r.readParameters(nodes, name+".", entry.Value, depth+1)
			continue
		}
		source := fmt.Sprintf("%s:%d", r.File, entry.Key.Line)
		r.overrides = append(r.overrides, Override{Nodes: nodes, Name: name, Value: r.value(name, entry.Value), Source: source})
	}
}

func (r *reader) value(name string, node *yaml.Node) (list Value) {
	switch {
	case isEmpty(node):
		r.Errorf(node, `parameter %q has no value: an empty string is written ""`, name)
	case node.Kind == yaml.ScalarNode:
		return scalarValue(node)
	case node.Kind != yaml.SequenceNode:
		r.Errorf(node, "parameter %q must be a single value or a list: put text with { or : in quotes", name)
	case len(node.Content) == 0:
		return Of([]string{})
	}
	for _, item := range node.Content {
		switch item = yamlnode.Resolve(item); {
		case !r.spend(item, len(item.Value)):
		case item.Kind != yaml.ScalarNode || isEmpty(item):
			r.Errorf(item, "each item of parameter %q must be a single value", name)
		case !appendItem(&list, scalarValue(item)):
			r.Errorf(item, "parameter %q is %s, so it cannot hold %s", name, typeName(list.Type), describe(scalarValue(item)))
		}
	}
	return list
}

// entries yields those of a mapping, with aliases resolved, until there is a problem.
func (r *reader) entries(mapping *yaml.Node, prefixLength, depth int) iter.Seq[yamlnode.Pair] {
	return func(yield func(yamlnode.Pair) bool) {
		if depth >= maxDepth {
			r.Errorf(mapping, "keys are nested more than %d deep", maxDepth)
		}
		for _, entry := range r.Layers(mapping, "lines of name: value") {
			if entry.Value = yamlnode.Resolve(entry.Value); entry.Name == "" {
				r.Errorf(entry.Key, "a key must be a name")
			}
			if !r.spend(entry.Key, prefixLength+len(entry.Name)+len(entry.Value.Value)) || !yield(entry) {
				return
			}
		}
	}
}

// spend counts text towards maxExpanded, and reports whether the file is still without a problem.
func (r *reader) spend(node *yaml.Node, size int) bool {
	if r.expanded += nodeCost + size; r.expanded > maxExpanded && len(r.Problems) == 0 {
		r.Errorf(node, "aliases and nested keys expand to more than %d MiB", maxExpanded>>20)
	}
	return len(r.Problems) == 0
}

// isEmpty is narrower than yamlnode.IsNull, since to rcl null is a string.
func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Style == 0 && node.Value == ""
}

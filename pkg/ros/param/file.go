package param

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bt-navigator/bt_navigator/internal/textfile"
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
	r := reader{file: file, budget: maxExpanded}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return r.overrides, nil
		case err != nil:
			return nil, syntaxError(file, text, err)
		}
		if err := r.readNodes("", document.Content[0]); err != nil {
			return nil, err
		}
	}
}

// A reader turns YAML nodes into overrides.
type reader struct {
	file      string // empty for a value from the command line
	budget    int
	depth     int
	overrides []Override
}

// readNodes reads the keys above ros__parameters, which spell out node names.
func (r *reader) readNodes(nodes string, section *yaml.Node) error {
	if isEmpty(section) {
		return nil
	}
	if section.Kind != yaml.MappingNode {
		return r.errorf(section, "found a value outside %s (with two underscores), which goes under a node's name", parametersKey)
	}
	return r.eachEntry(section, len(nodes), func(key, value *yaml.Node) error {
		switch {
		case key.Value != parametersKey:
			return r.readNodes(nodes+"/"+strings.Trim(key.Value, "/"), value)
		case nodes == "":
			return r.errorf(key, "%s must be under a node's name, or under /** for every node", parametersKey)
		case isEmpty(value):
			return nil
		case value.Kind != yaml.MappingNode:
			return r.errorf(value, "%s must hold lines of the form name: value", parametersKey)
		}
		return r.readParameters(strings.ReplaceAll(nodes, "//", "/"), "", value)
	})
}

// readParameters reads the keys below ros__parameters, joining nested ones with dots.
func (r *reader) readParameters(nodes, prefix string, section *yaml.Node) error {
	return r.eachEntry(section, len(nodes)+len(prefix), func(key, value *yaml.Node) error {
		name := prefix + key.Value
		if value.Kind == yaml.MappingNode {
			return r.readParameters(nodes, name+".", value)
		}
		v, err := r.value(name, value)
		if err != nil {
			return err
		}
		r.overrides = append(r.overrides, Override{Nodes: nodes, Name: name, Value: v, Source: r.position(key)})
		return nil
	})
}

func (r *reader) value(name string, node *yaml.Node) (Value, error) {
	switch {
	case isEmpty(node):
		return Value{}, r.errorf(node, `parameter %q has no value: an empty string is written ""`, name)
	case node.Kind == yaml.ScalarNode:
		return scalarValue(node), nil
	case node.Kind != yaml.SequenceNode:
		return Value{}, r.errorf(node, "parameter %q must be a single value or a list: put text with { or : in quotes", name)
	case len(node.Content) == 0:
		return Of([]string{}), nil
	}
	var list Value
	for _, item := range node.Content {
		item = followAlias(item)
		if err := r.spend(item, len(item.Value)); err != nil {
			return Value{}, err
		}
		if item.Kind != yaml.ScalarNode || isEmpty(item) {
			return Value{}, r.errorf(item, "each item of parameter %q must be a single value", name)
		}
		if v := scalarValue(item); !appendItem(&list, v) {
			return Value{}, r.errorf(item, "parameter %q is %s, so it cannot hold %s", name, typeName(list.Type), describe(v))
		}
	}
	return list, nil
}

// eachEntry visits a mapping's merged entries and then its own, which so take precedence.
func (r *reader) eachEntry(mapping *yaml.Node, prefixLength int, visit func(key, value *yaml.Node) error) error {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxDepth {
		return r.errorf(mapping, "keys are nested more than %d deep", maxDepth)
	}
	if err := r.eachMerged(mapping, prefixLength, visit); err != nil {
		return err
	}
	for entry := range slices.Chunk(mapping.Content, 2) {
		key, value := followAlias(entry[0]), followAlias(entry[1])
		if key.Kind != yaml.ScalarNode || key.Value == "" {
			return r.errorf(key, "a key must be a name")
		}
		if strings.Contains(key.Value, noBreakSpace) {
			return r.errorf(key, "the key %q has a no-break space: type a plain one", key.Value)
		}
		if err := r.spend(key, prefixLength+len(key.Value)+len(value.Value)); err != nil {
			return err
		}
		if isMergeKey(key) {
			continue
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) eachMerged(mapping *yaml.Node, prefixLength int, visit func(key, value *yaml.Node) error) error {
	for entry := range slices.Chunk(mapping.Content, 2) {
		if !isMergeKey(followAlias(entry[0])) {
			continue
		}
		sources := []*yaml.Node{followAlias(entry[1])}
		if sources[0].Kind == yaml.SequenceNode {
			sources = sources[0].Content
		}
		for _, source := range slices.Backward(sources) { // In YAML the first one wins.
			if source = followAlias(source); source.Kind != yaml.MappingNode {
				return r.errorf(entry[0], "<< must refer to a mapping")
			}
			if err := r.spend(source, 0); err != nil {
				return err
			}
			if err := r.eachEntry(source, prefixLength, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) spend(node *yaml.Node, size int) error {
	if r.budget -= nodeCost + size; r.budget < 0 {
		return r.errorf(node, "aliases and nested keys expand to more than %d MiB", maxExpanded>>20)
	}
	return nil
}

func (r *reader) position(node *yaml.Node) string { return fmt.Sprintf("%s:%d", r.file, node.Line) }

func (r *reader) errorf(node *yaml.Node, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if r.file == "" {
		return err
	}
	return fmt.Errorf("%s: %w", r.position(node), err)
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isMergeKey(key *yaml.Node) bool { return key.Tag == "!!merge" }

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Style == 0 && node.Value == ""
}

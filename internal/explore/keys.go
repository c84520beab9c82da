package explore

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// Scenarios are put together as YAML, so that what was run is just what is written to a file.
// None of these functions changes a node, since runs share them.

func word(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// name is a word that YAML must not take for a number or a null.
func name(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func list(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: items}
}

func entry(key string, value *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{word(key), value}}
}

func inline(n *yaml.Node) *yaml.Node {
	flow := *n
	flow.Style = yaml.FlowStyle
	return &flow
}

func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; mapping != nil && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i + 1
		}
	}
	return -1
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if i := indexOf(mapping, key); i >= 0 {
		return mapping.Content[i]
	}
	return nil
}

// merged joins mappings, and those within them down to a depth. Beyond that, the later of two values counts.
func merged(depth int, mappings ...*yaml.Node) *yaml.Node {
	all := &yaml.Node{Kind: yaml.MappingNode}
	for _, mapping := range mappings {
		if mapping == nil {
			continue
		}
		all.Style |= mapping.Style
		pairs := mapping.Content
		if mapping.Kind == yaml.ScalarNode && mapping.ShortTag() != "!!null" { // as in "2s: cancel"
			pairs = []*yaml.Node{mapping, word("true")}
		}
		for pair := range slices.Chunk(pairs, 2) {
			switch i := indexOf(all, pair[0].Value); {
			case i < 0:
				all.Content = append(all.Content, pair...)
			case depth > 1 && mayBeMapping(all.Content[i]) && mayBeMapping(pair[1]):
				all.Content[i] = merged(depth-1, all.Content[i], pair[1])
			default:
				all.Content[i] = pair[1]
			}
		}
	}
	return all
}

// mayBeMapping holds of a word too, which stands for a key with no value.
func mayBeMapping(n *yaml.Node) bool { return n.Kind == yaml.MappingNode || n.ShortTag() == "!!str" }

// without returns a mapping less the entries whose key is to be dropped.
func without(mapping *yaml.Node, drop func(key string) bool) *yaml.Node {
	kept := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if !drop(pair[0].Value) {
			kept.Content = append(kept.Content, pair...)
		}
	}
	return kept
}

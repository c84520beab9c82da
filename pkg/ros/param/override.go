package param

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An Override is a value that the user gave a parameter at start-up.
type Override struct {
	// Nodes is the absolute name of the node it is for. A part * stands for
	// any one part, and ** for any number of parts.
	Nodes  string
	Name   string
	Value  Value
	Source string // "params.yaml:12", or the argument that gave it
}

// AppliesTo reports whether o is for the node with this fully qualified name.
func (o Override) AppliesTo(node string) bool {
	parts := strings.Split(node, "/")
	// matched[i] says whether the pattern so far can stand for parts[:i].
	matched := make([]bool, len(parts)+1)
	matched[0] = true
	for pattern := range strings.SplitSeq(o.Nodes, "/") {
		if pattern == "**" {
			for i := range parts {
				matched[i+1] = matched[i+1] || matched[i]
			}
			continue
		}
		for i := len(parts) - 1; i >= 0; i-- {
			matched[i+1] = matched[i] && (pattern == "*" || pattern == parts[i])
		}
		matched[0] = false
	}
	return matched[len(parts)]
}

// ParseAssignment reads [NODE:]NAME:=VALUE, as given to --param. VALUE is YAML.
// NODE names a node in any namespace.
func ParseAssignment(text string) (Override, error) {
	name, value, ok := strings.Cut(text, ":=")
	o := Override{Nodes: "/**", Name: name}
	if node, rest, prefixed := strings.Cut(name, ":"); prefixed {
		o.Nodes, o.Name = "/**/"+node, rest
	}
	if !ok || o.Name == "" {
		return Override{}, errors.New("a parameter is written NAME:=VALUE")
	}
	o.Source = "-p " + name
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(value), &document); err != nil {
		return Override{}, fmt.Errorf("the value is not YAML: %w", err)
	}
	if len(document.Content) == 0 {
		return Override{}, errors.New(`the value is missing: an empty string is written "''"`)
	}
	var r reader
	if o.Value = r.value(o.Name, document.Content[0]); len(r.Problems) > 0 {
		return Override{}, errors.New(r.Problems[0].Message)
	}
	return o, nil
}

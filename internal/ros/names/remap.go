package names

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kind is a set of the things that a Rule can rename.
type Kind uint8

// The kinds of name that Rules.Resolve takes.
const (
	Topic Kind = 1 << iota
	Service
	nodeName
	namespace
)

// A Rule is one remapping, as given to --remap.
type Rule struct {
	node     string // empty: every node
	kind     Kind
	from, to string
}

// ParseRule reads [NODE:]FROM:=TO, where FROM is __node, __name, __ns, or a
// name that rostopic:// or rosservice:// may limit to one kind.
func ParseRule(text string) (Rule, error) {
	from, to, ok := strings.Cut(text, ":=")
	if !ok {
		return Rule{}, errors.New("a remapping is written FROM:=TO")
	}
	rule := Rule{to: to}
	if node, rest, ok := strings.Cut(from, ":"); ok && !strings.HasPrefix(rest, "//") {
		if err := checkToken(node); err != nil {
			return Rule{}, fmt.Errorf("node name %q %w", node, err)
		}
		rule.node, from = node, rest
	}
	rule.kind, rule.from = kindOf(from)
	return rule, rule.validate()
}

func kindOf(from string) (Kind, string) {
	if name, ok := strings.CutPrefix(from, "rostopic://"); ok {
		return Topic, name
	}
	if name, ok := strings.CutPrefix(from, "rosservice://"); ok {
		return Service, name
	}
	switch from {
	case "__node", "__name":
		return nodeName, ""
	case "__ns":
		return namespace, ""
	}
	return Topic | Service, from
}

func (r Rule) validate() error {
	switch r.kind {
	case nodeName:
		return Node{Namespace: "/", Name: r.to}.Validate()
	case namespace:
		return ValidateNamespace(r.to)
	}
	anyNode := Node{Namespace: "/ns", Name: "node"}
	if _, err := anyNode.Expand(r.from); err != nil {
		return err
	}
	_, err := anyNode.Expand(r.to)
	return err
}

func (r Rule) applies(n Node, kind Kind) bool {
	return r.kind&kind != 0 && (r.node == "" || r.node == n.Name)
}

// Rules are remappings in command-line order. The first that matches is used,
// and its result is not remapped again.
type Rules []Rule

// Rename applies __node and then __ns, whose node prefix matches the new name.
func (rules Rules) Rename(n Node) Node {
	n.Name = rules.first(n, nodeName, n.Name)
	n.Namespace = rules.first(n, namespace, n.Namespace)
	return n
}

func (rules Rules) first(n Node, kind Kind, fallback string) string {
	for _, rule := range rules {
		if rule.applies(n, kind) {
			return rule.to
		}
	}
	return fallback
}

// For returns the rules that apply to any of some nodes, as rules for every node.
func (rules Rules) For(nodes ...string) (general Rules) {
	for _, rule := range rules {
		if rule.node == "" || slices.Contains(nodes, rule.node) {
			rule.node = ""
			general = append(general, rule)
		}
	}
	return general
}

// Disputed returns the names that n would not resolve alike under the rules for each of some nodes.
func (rules Rules) Disputed(n Node, nodes ...string) (disputed []string) {
	for _, rule := range rules {
		results := map[string]bool{}
		for _, node := range nodes {
			to, _ := rules.For(node).Resolve(n, rule.kind&(Topic|Service), rule.from)
			results[to] = true
		}
		if len(results) > 1 && !slices.Contains(disputed, rule.from) {
			disputed = append(disputed, rule.from)
		}
	}
	return disputed
}

// Resolve expands and remaps a name that n uses.
func (rules Rules) Resolve(n Node, kind Kind, name string) (string, error) {
	full, err := n.Expand(name)
	if err != nil {
		return "", err
	}
	for _, rule := range rules {
		if !rule.applies(n, kind) {
			continue
		}
		if from, err := n.Expand(rule.from); err == nil && from == full {
			return n.Expand(rule.to)
		}
	}
	return full, nil
}

package bt

import (
	"maps"
	"slices"
	"strings"

	"github.com/bt-navigator/bt_navigator/internal/script"
)

// SetText stores a value that a person has typed under a key of the root blackboard. It is [Blackboard.SetText], except
// for a key that a script uses and no port gives a type. There 3, 2.5 and true are numbers, as they are in the script,
// and '3' is a text.
func (t *Tree) SetText(key, text string) error {
	s := t.blackboard.resolve(key, t.dialect)
	if s.exists() && s.declared.strong() || !t.inScript(s.entry) {
		return t.blackboard.SetText(key, text)
	}
	if err := s.create(untyped, byWrite, t.dialect); err != nil {
		return err
	}
	value := scriptLiteral(text)
	s.replace(&value)
	return nil
}

func (t *Tree) inScript(e *entry) bool {
	for _, n := range t.nodes {
		for _, bound := range n.plan.scripts {
			if slices.ContainsFunc(bound.slots, func(s *slot) bool { return s.entry == e }) {
				return true
			}
		}
	}
	return false
}

func scriptLiteral(text string) datum {
	if len(text) >= 2 && strings.HasPrefix(text, "'") && strings.HasSuffix(text, "'") {
		return textDatum(text[1 : len(text)-1])
	}
	switch strings.ToLower(text) {
	case "true":
		return datum{Value: script.Float(1), typ: floatType}
	case "false":
		return datum{Value: script.Float(0), typ: floatType}
	}
	return guessNumber(text)
}

// KnownKeys returns, sorted, the keys of the root blackboard that a port, a script or any code has named so far,
// whether or not they hold a value.
func (t *Tree) KnownKeys() []string { return slices.Sorted(maps.Keys(t.blackboard.slots)) }

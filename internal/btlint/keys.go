package btlint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// maxHints bounds the searches for a likely cause, each of which costs as much as there are keys.
const maxHints = 20

// writes is what a tree and its host put on the blackboard.
type writes struct {
	keys map[bt.KeyID]bool
	// doubtful holds the names in attributes that could not be understood, any of which may be an output.
	doubtful     map[string]bool
	unclear      map[*btxml.Element]bool // whether an element has such attributes
	unclearCalls map[*btxml.Element]bool // the calls whose arguments are among them
}

func unwrittenKeys(plan *bt.Plan, hostKeys []string) diag.Diagnostics {
	w := writes{
		keys: map[bt.KeyID]bool{}, doubtful: map[string]bool{},
		unclear: map[*btxml.Element]bool{}, unclearCalls: map[*btxml.Element]bool{},
	}
	for _, name := range hostKeys {
		w.keys[bt.KeyID{Name: name}] = true
	}
	for _, n := range plan.Nodes {
		w.add(n)
	}
	if slices.ContainsFunc(plan.Nodes, w.mayWriteAnything) {
		return nil
	}

	type use struct {
		pos  diag.Pos
		name string
	}
	var warnings diag.Diagnostics
	warned := map[use]bool{} // a subtree's mistake is told once, however often it is called
	for _, n := range plan.Nodes {
		for _, read := range n.Accesses() {
			// A key that only a port's default names is optional: GoalUpdated looks at both goal and goals.
			if !read.Read && !read.NeedsKey || read.IsDefault || w.has(read) || warned[use{read.Pos, read.Name}] {
				continue
			}
			warned[use{read.Pos, read.Name}] = true
			message := complaint(n, read)
			if len(warnings) < maxHints {
				message += w.hint(read.Key)
			}
			warnings.Warnf(read.Pos, "%s", message)
		}
	}
	return warnings
}

func (w writes) has(read bt.Access) bool {
	return w.keys[read.Key] || w.doubtful[read.Key.Name] || w.doubtful[read.Name]
}

func (w writes) add(n *bt.PlanNode) {
	for _, access := range n.Accesses() {
		if access.Write && !access.NeedsKey {
			w.keys[access.Key] = true
		}
	}
	unclear, seen := w.unclear[n.Element]
	if !seen {
		attrs := unclearAttributes(n)
		for _, attr := range attrs {
			w.doubt(attr.Name + " " + attr.Value) // {=} stands for the attribute's name
		}
		unclear = len(attrs) > 0
		w.unclear[n.Element] = unclear
	}
	if unclear {
		w.doubtCalls(n)
	}
}

// unclearAttributes returns those that look as if they named keys, but that an error keeps out of the plan.
func unclearAttributes(n *bt.PlanNode) []btxml.Attr {
	if n.SubTree != "" && len(n.Children) > 0 {
		return nil // they are remappings, which the plan has followed
	}
	understood := map[string]bool{"name": true, "ID": true, "_description": true}
	for _, p := range n.Ports() {
		understood[p.Name] = n.Manifest.ID != "Script" // its code is understood if it has accesses
	}
	for _, access := range n.Accesses() {
		understood[access.Attribute] = true
	}
	return slices.DeleteFunc(slices.Clone(n.Element.Attrs), func(attr btxml.Attr) bool {
		return understood[attr.Name] || !strings.ContainsAny(attr.Value, "{=")
	})
}

// doubtCalls doubts the keys that the subtrees around a node remap, since its own may stand for any of them.
func (w writes) doubtCalls(n *bt.PlanNode) {
	for ; n != nil; n = n.Parent {
		if n.SubTree == "" || w.unclearCalls[n.Element] {
			continue
		}
		w.unclearCalls[n.Element] = true
		for _, attr := range n.Element.Attrs {
			w.doubt(attr.Value)
		}
	}
}

func (w writes) doubt(text string) {
	separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, separates) {
		w.doubtful[word] = true
	}
}

// mayWriteAnything reports whether the node takes a script, or the name of the key to write, from the blackboard.
func (w writes) mayWriteAnything(n *bt.PlanNode) bool {
	var p bt.PlanPort
	switch n.Manifest.ID {
	case "Script":
		p, _ = port(n, "code")
	case "SetBlackboard":
		p, _ = port(n, "output_key")
	}
	return p.IsKey && w.keys[p.Key]
}

func complaint(n *bt.PlanNode, read bt.Access) string {
	if read.NeedsKey {
		return fmt.Sprintf("%s changes {%s}, but no := or port creates it", n.Manifest.ID, read.Name)
	}
	if symbol, ok := map[string]string{"and": "&&", "or": "||", "not": "!"}[read.Name]; ok {
		return fmt.Sprintf("%s takes %q for a key, which nothing writes: the operator is %s", n.Manifest.ID, read.Name, symbol)
	}
	if name := strings.TrimPrefix(read.Name, "@"); name != read.Key.Name {
		return fmt.Sprintf("%s reads {%s}, which stands for {%s}, but nothing writes it", n.Manifest.ID, read.Name, read.Key.Name)
	}
	return fmt.Sprintf("%s reads {%s}, but nothing writes it", n.Manifest.ID, read.Name)
}

// hint returns the end of a message that names the likely cause, or "".
func (w writes) hint(key bt.KeyID) string {
	var neighbours []string
	elsewhere := false
	for written := range w.keys {
		if written.Scope == key.Scope {
			neighbours = append(neighbours, written.Name)
		}
		elsewhere = elsewhere || written.Name == key.Name
	}
	if elsewhere {
		return " in this tree: a subtree shares only the keys that its <SubTree> remaps"
	}
	if closest, ok := diag.Suggest(key.Name, neighbours); ok {
		return fmt.Sprintf(": did you mean {%s}?", closest)
	}
	return ""
}

// Package btdraw writes trees and node catalogues for people and for other tools.
// Whatever names and values a tree holds, they stay text in the output.
package btdraw

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// Text draws a tree for a terminal, a node to a line, with its subtrees expanded. The plan must have a root.
func Text(w io.Writer, plan *bt.Plan) error {
	out := bufio.NewWriter(w)
	writeBranch(out, plan.Root, "", "")
	return out.Flush()
}

func writeBranch(out io.Writer, n *bt.PlanNode, lead, indent string) {
	words := append([]string{title(n)}, settings(n)...)
	fmt.Fprintln(out, lead+diag.Printable(strings.Join(words, "  ")))
	for i, child := range n.Children {
		if i < len(n.Children)-1 {
			writeBranch(out, child, indent+"├── ", indent+"│   ")
		} else {
			writeBranch(out, child, indent+"└── ", indent+"    ")
		}
	}
}

// Mermaid draws a tree as a Mermaid flowchart, with its subtrees expanded. The plan must have a root.
func Mermaid(w io.Writer, plan *bt.Plan) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "flowchart LR")
	for _, n := range plan.Nodes {
		lines := append([]string{title(n)}, settings(n)...)
		for i, line := range lines {
			lines[i] = escapeMermaid(line)
		}
		fmt.Fprint(out, "    ")
		if n.Parent != nil {
			fmt.Fprintf(out, "n%d --> ", n.Parent.UID)
		}
		left, right := shape(n.Manifest.Kind)
		fmt.Fprintf(out, "n%d%s\"%s\"%s\n", n.UID, left, strings.Join(lines, "<br>"), right)
	}
	return out.Flush()
}

func shape(kind bt.Kind) (left, right string) {
	switch kind {
	case bt.KindAction:
		return "(", ")"
	case bt.KindCondition:
		return "([", "])"
	case bt.KindDecorator:
		return "{{", "}}"
	case bt.KindSubTree:
		return "[[", "]]"
	default:
		return "[", "]"
	}
}

// escapeMermaid lets through only what is known to be inert: a label is read as Mermaid, Markdown and HTML in turn.
func escapeMermaid(text string) string {
	var out strings.Builder
	runes := []rune(diag.Printable(text))
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if isWord(i) || strings.ContainsRune(" ={}/.,-", r) || r == '_' && isWord(i-1) && isWord(i+1) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

// title returns a node's type, and its name if it has one of its own.
func title(n *bt.PlanNode) string {
	text := n.Manifest.ID
	if n.SubTree != "" {
		text += " " + n.SubTree
	}
	if n.Name != n.Manifest.ID && n.Name != n.SubTree && n.Name != "" {
		text += ` "` + n.Name + `"`
	}
	return text
}

// settings returns a node's ports and conditions as the file gives them.
func settings(n *bt.PlanNode) []string {
	var list []string
	for _, attr := range n.Element.Attrs {
		if attr.Name != "name" && attr.Name != "ID" && attr.Name != "_description" && attr.Value != "" {
			list = append(list, attr.Name+"="+attr.Value)
		}
	}
	return list
}

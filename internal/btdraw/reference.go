package btdraw

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// List describes nodes and their ports for a terminal.
func List(w io.Writer, manifests []bt.Manifest) error {
	out := bufio.NewWriter(w)
	for i, m := range manifests {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "%s (%s)\n", diag.Printable(m.ID), strings.ToLower(m.Kind.String()))
		if text := summary(m); text != "" {
			fmt.Fprintf(out, "  %s\n", diag.Printable(text))
		}
		if err := listPorts(out, m.Ports); err != nil {
			return err
		}
	}
	return out.Flush()
}

func listPorts(w io.Writer, ports []bt.PortInfo) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, p := range ports {
		help := oneLine(p.Help)
		if p.HasDefault {
			help = strings.TrimSpace(fmt.Sprintf("%s (default %q)", help, p.Default))
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", p.Direction, diag.Printable(p.Name), diag.Printable(typeOf(p)), diag.Printable(help))
	}
	return table.Flush()
}

// Markdown writes a reference page, with the nodes grouped by kind.
func Markdown(w io.Writer, manifests []bt.Manifest) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "# Nodes\n\nWritten by `bt_navigator nodes --markdown`. `--distro` gives one distribution's defaults, and marks the nodes that it lacks.\n")
	for kind := bt.KindAction; kind <= bt.KindSubTree; kind++ {
		group := slices.DeleteFunc(slices.Clone(manifests), func(m bt.Manifest) bool { return m.Kind != kind })
		if len(group) > 0 {
			fmt.Fprintf(out, "\n## %ss\n", kind)
		}
		for _, m := range group {
			writeSection(out, m)
		}
	}
	return out.Flush()
}

func writeSection(out io.Writer, m bt.Manifest) {
	fmt.Fprintf(out, "\n### %s\n", escapeMarkdown(m.ID))
	if text := summary(m); text != "" {
		fmt.Fprintf(out, "\n%s\n", escapeMarkdown(text))
	}
	if len(m.Ports) > 0 {
		fmt.Fprint(out, "\n| Port | Direction | Type | Default | Meaning |\n|---|---|---|---|---|\n")
	}
	for _, p := range m.Ports {
		fallback := ""
		if p.HasDefault {
			fallback = codeCell(cmp.Or(p.Default, `""`))
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s |\n", codeCell(p.Name), p.Direction, codeCell(typeOf(p)), fallback, escapeMarkdown(p.Help))
	}
}

func summary(m bt.Manifest) string {
	if m.Unavailable != "" {
		return oneLine(m.Help + " Not available: " + m.Unavailable + ".")
	}
	return oneLine(m.Help)
}

func typeOf(p bt.PortInfo) string { return cmp.Or(p.Type, "any") }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func escapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range diag.Printable(oneLine(text)) {
		if strings.ContainsRune("\\`*_[]<>|&#~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// codeCell sets text as code in a table, unless it holds what would end the code or the cell.
func codeCell(text string) string {
	if strings.ContainsAny(text, "`|") {
		return escapeMarkdown(text)
	}
	return "`" + diag.Printable(text) + "`"
}

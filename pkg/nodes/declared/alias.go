package declared

import (
	"cmp"
	"slices"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/yamlnode"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// These let a tree that was written for other nodes stay as it is.

const aliasKey = "alias"

func portSettings() []string { return []string{"rename_ports", "ignore_ports"} }

// readAlias reads another name for a node, which need not be known before the file is registered.
func readAlias(e *entry) registration {
	of, _ := e.Text(e.values[aliasKey], "the ID of a node")
	help := e.help("")
	return func(r *bt.Registry, _ *rosaction.Env) error {
		known := slices.Concat(r.ManifestsFor(bt.Format4), r.ManifestsFor(bt.Format3))
		i := slices.IndexFunc(known, func(m bt.Manifest) bool { return m.ID == of })
		if i < 0 {
			var ids []string
			for _, m := range known {
				ids = append(ids, m.ID)
			}
			if closest, ok := diag.Suggest(of, ids); ok {
				of += "; did you mean " + closest + "?"
			}
			e.Errorf(e.values[aliasKey], "there is no node %s", of)
			return nil
		}
		e.ports = known[i].Ports
		e.readPortEdits()
		return r.RegisterAlias(e.id, of, append(e.edits, func(m *bt.Manifest) { m.Help = cmp.Or(help, m.Help) })...)
	}
}

func (e *entry) portNames() []string {
	names := slices.Clone(e.kind.reserved)
	for _, port := range e.ports {
		if !slices.Contains(names, port.Name) {
			names = append(names, port.Name)
		}
	}
	return names
}

func (e *entry) readPortEdits() {
	ports := e.portNames()
	for _, pair := range e.Pairs(e.values["rename_ports"], "lines of port: its name in trees") {
		name, ok := e.Text(pair.Value, "the name of a port")
		if !slices.Contains(ports, pair.Name) {
			e.Errorf(pair.Key, "%s has no port %q%s", e.id, pair.Name, yamlnode.Hint(pair.Name, ports))
		} else if ok {
			e.edits = append(e.edits, bt.RenamePort(pair.Name, name))
		}
	}
	for _, name := range e.texts(e.values["ignore_ports"], "the name of a port") {
		e.edits = append(e.edits, bt.IgnorePort(name))
	}
}

// options are those that every declared node is registered with.
func (e *entry) options() []bt.Option {
	return append([]bt.Option{bt.Requiring(e.required...)}, e.edits...)
}

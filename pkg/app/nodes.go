package app

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/btdraw"
	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

func (a *app) nodesCommand() *cobra.Command {
	var asXML, asSchema, asMarkdown bool
	cmd := &cobra.Command{
		Use:     "nodes [NAME...]",
		Short:   "List the nodes that trees may use, with their ports",
		Example: "  bt_navigator nodes FollowPath\n  bt_navigator nodes --distro jazzy --xml > palette.xml",
		RunE: func(cmd *cobra.Command, names []string) error {
			kit, err := a.offline()
			if err != nil {
				return err
			}
			manifests, err := manifestsNamed(kit.Registry, kit.Options.DefaultFormat, names)
			switch {
			case err != nil:
				return err
			case asXML:
				return btdraw.Palette(cmd.OutOrStdout(), manifests, kit.Options.DefaultFormat)
			case asSchema:
				return btdraw.Schema(cmd.OutOrStdout(), manifests, kit.Options.DefaultFormat)
			case asMarkdown:
				return btdraw.Markdown(cmd.OutOrStdout(), manifests)
			}
			return btdraw.List(cmd.OutOrStdout(), manifests)
		},
	}
	a.addTreeFlags(cmd)
	cmd.Flags().BoolVar(&asXML, "xml", false, "write the palette that Groot2 imports")
	cmd.Flags().BoolVar(&asSchema, "xsd", false, "write a schema for XML editors")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "write a reference page in Markdown")
	cmd.MarkFlagsMutuallyExclusive("xml", "xsd", "markdown")
	return cmd
}

// manifestsNamed returns the manifests of those names, or all of them if there is no name.
func manifestsNamed(registry *bt.Registry, format bt.Format, names []string) ([]bt.Manifest, error) {
	all := registry.ManifestsFor(format)
	if len(names) == 0 {
		return all, nil
	}
	ids := make([]string, len(all))
	for i, m := range all {
		ids[i] = m.ID
	}
	for _, name := range names {
		if slices.Contains(ids, name) {
			continue
		}
		if slices.ContainsFunc(registry.ManifestsFor(format.Other()), func(m bt.Manifest) bool { return m.ID == name }) {
			return nil, fmt.Errorf("%s belongs to format %d: add --format %[2]d", name, format.Other())
		}
		if closest, ok := diag.Suggest(name, ids); ok {
			return nil, fmt.Errorf("unknown node %q: did you mean %q?", name, closest)
		}
		return nil, fmt.Errorf("unknown node %q", name)
	}
	return slices.DeleteFunc(all, func(m bt.Manifest) bool { return !slices.Contains(names, m.ID) }), nil
}

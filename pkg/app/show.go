package app

import (
	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/btdraw"
)

func (a *app) showCommand() *cobra.Command {
	var (
		flags   checkFlags
		mermaid bool
	)
	cmd := &cobra.Command{
		Use:   "show FILE",
		Short: "Draw a tree as text or as a Mermaid flowchart",
		Long: "show draws the main tree with its subtrees expanded. A tree with errors is drawn as far as\n" +
			"it can be made out; the errors go to standard error, and make the exit status 1.",
		Example: "  bt_navigator show --mermaid patrol.xml",
		Args:    needsFiles(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.checker(flags)
			if err != nil {
				return err
			}
			draw := btdraw.Text
			if mermaid {
				draw = btdraw.Mermaid
			}
			plan, problems := c.draft(args[0])
			if plan != nil && plan.Root != nil {
				if err := draw(cmd.OutOrStdout(), plan); err != nil {
					return err
				}
			}
			if problems.HasErrors() {
				printError(cmd.ErrOrStderr(), problems.Sorted())
				return exitFailure
			}
			return nil
		},
	}
	a.addCheckFlags(cmd, &flags)
	cmd.Flags().BoolVar(&mermaid, "mermaid", false, "write a Mermaid flowchart")
	return cmd
}

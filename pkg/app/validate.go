package app

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/diag"
)

// checkFlags are those of the commands that read a tree without running it.
type checkFlags struct {
	models []string
	tree   string
}

func (a *app) addCheckFlags(cmd *cobra.Command, flags *checkFlags) {
	a.addTreeFlags(cmd)
	cmd.Flags().StringArrayVar(&flags.models, "models", nil, "take the nodes in the TreeNodesModel of `FILE` as known; may be repeated")
	addMainTreeFlag(cmd, &flags.tree)
}

func (a *app) validateCommand() *cobra.Command {
	var (
		flags      checkFlags
		keys       []string
		standalone bool
		asJSON     bool
	)
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Report every problem in tree files, with no ROS running",
		Long: "validate prints each problem as file:line:col: message. Errors keep a tree from loading, and\n" +
			"make the exit status 1. Warnings are about trees that load, but will not do as meant.",
		Example: "  bt_navigator validate --distro jazzy trees/*.xml",
		Args:    needsFiles(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, files []string) error {
			c, err := a.checker(flags)
			if err != nil {
				return err
			}
			problems, err := c.validate(files, keys, standalone)
			if err != nil {
				return err
			}
			if asJSON {
				err = writeProblemsJSON(cmd.OutOrStdout(), problems)
			} else {
				err = writeProblems(cmd.OutOrStdout(), problems)
				fmt.Fprintln(cmd.ErrOrStderr(), tally(len(files), problems))
			}
			if err == nil && problems.HasErrors() {
				return exitFailure
			}
			return err
		},
	}
	a.addCheckFlags(cmd, &flags)
	cmd.Flags().StringSliceVar(&keys, "keys", nil, "blackboard `KEYS` that something outside the tree writes, separated by commas")
	cmd.Flags().BoolVar(&standalone, "standalone", false, "check for the run command, which has none of the navigator's keys")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the problems as a JSON array")
	return cmd
}

func writeProblems(w io.Writer, problems diag.Diagnostics) error {
	if len(problems) == 0 {
		return nil
	}
	_, err := fmt.Fprintln(w, problems.Error())
	return err
}

func writeProblemsJSON(w io.Writer, problems diag.Diagnostics) error {
	type entry struct {
		File     string `json:"file"`
		Line     int    `json:"line"`
		Column   int    `json:"column"`
		Severity string `json:"severity"`
		Message  string `json:"message"`
	}
	entries := make([]entry, len(problems))
	for i, p := range problems {
		entries[i] = entry{p.Pos.File, p.Pos.Line, p.Pos.Column, p.Severity.String(), p.Message}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(entries); err != nil {
		return err
	}
	_, err := io.WriteString(w, escapeInvisible(text.String()))
	return err
}

// escapeInvisible spells out the control and direction characters that JSON allows as they are.
func escapeInvisible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || strconv.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

func tally(files int, problems diag.Diagnostics) string {
	counts := map[diag.Severity]int{}
	for _, problem := range problems {
		counts[problem.Severity]++
	}
	return plural(files, "file") + " checked: " +
		plural(counts[diag.SeverityError], "error") + ", " + plural(counts[diag.SeverityWarning], "warning")
}

package app

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/btconvert"
	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/explore"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
)

func (a *app) convertCommand() *cobra.Command {
	var options explore.Options
	var out string
	cmd := &cobra.Command{
		Use:   "convert TREE.xml",
		Short: "Rewrite a tree of format 3 as format 4, and look for a run in which the two differ",
		Long: "convert writes the tree in format 4, with its comments and layout, and then explores both.\n" +
			"It exits with 1 if the new tree does not load or behaves otherwise, and with 2 if it wrote nothing.",
		Example: "  bt_navigator convert humble_tree.xml --out jazzy_tree.xml",
		Args:    needsFiles(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, files []string) error {
			options.Tree = files[0]
			c, err := a.convert(options)
			if err != nil {
				return err
			}
			if err := writeNew(cmd.OutOrStdout(), out, c.converted[c.file]); err != nil {
				return err
			}
			if err := writeProblems(cmd.ErrOrStderr(), c.problems); err != nil || c.problems.HasErrors() {
				return cmp.Or[error](err, exitFailure)
			}
			return a.compare(cmd, c, options)
		},
	}
	a.addSearchFlags(cmd, &options)
	cmd.Flags().Lookup("distro").Usage = "ROS distribution to compare the two on (default $ROS_DISTRO, or else humble)"
	cmd.Flags().StringVar(&out, "out", "", "write to `FILE`, which must be new, instead of standard output")
	return cmd
}

// A conversion is a tree's files in both formats.
type conversion struct {
	file                string
	original, converted btconvert.Files
	problems            diag.Diagnostics // of the converted files, beyond those of the original
}

func (a *app) convert(o explore.Options) (c conversion, err error) {
	kit, err := a.offline()
	if err != nil {
		return c, err
	}
	kit.Files.IncludeFromWorkingFolder = true // as format 3 has it
	doc, err := btxml.ReadFile(o.Tree, kit.Files)
	if err != nil {
		return c, err
	}
	plan, before := kit.Registry.Check(doc, bt.Options{DefaultFormat: bt.Format3, Main: o.TreeID})
	if plan.Format == bt.Format4 {
		return c, fmt.Errorf("%s is in format 4 already", o.Tree)
	}
	c.file = doc.Root.Pos.File
	converter := btconvert.New(doc, kit.Registry.ManifestsFor(bt.Format3))
	if c.converted, err = btconvert.Rewritten(doc, converter.Convert); err != nil {
		return c, err
	}
	c.original, err = btconvert.Rewritten(doc, func(root *btxml.Element, text []byte) ([]byte, error) { return btconvert.Label(root, text, "3") })
	if err != nil {
		return c, err
	}
	c.problems = converter.Notes
	for _, root := range doc.Included {
		c.problems.Warnf(diag.Pos{File: root.Pos.File}, "this included file must be converted too")
	}
	kit.Files.FS = c.converted
	if doc, err = btxml.ReadFile(o.Tree, kit.Files); err != nil {
		return c, err
	}
	_, after := kit.Registry.Check(doc, bt.Options{Format: bt.Format4, Main: o.TreeID})
	for _, problem := range after {
		isOld := slices.ContainsFunc(before, func(old diag.Diagnostic) bool {
			return old.Message == problem.Message && old.Severity == problem.Severity
		})
		if problem.Severity == diag.SeverityError && !isOld {
			c.problems.Errorf(problem.Pos, "in format 4, %s", problem.Message)
		}
	}
	return c, nil
}

func writeNew(stdout io.Writer, path string, text []byte) error {
	if path == "" {
		_, err := stdout.Write(text)
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) //nolint:gosec // the umask applies
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

func (a *app) compare(cmd *cobra.Command, c conversion, o explore.Options) (err error) {
	if o.Config, err = a.scenarioConfig(); err != nil {
		return err
	}
	if sourced, _ := a.distro(); sourced == 0 && o.Scenario == "" {
		o.Config.Distro = distro.Humble
	}
	o.Config.ShowSent, o.Config.FS = true, c.original
	o.Twin = new(o.Config)
	o.Twin.FS = c.converted
	out := cmd.ErrOrStderr()
	report, err := a.search(cmd, o)
	if _, unloadable := errors.AsType[diag.Diagnostics](err); unloadable && !errors.Is(err, explore.ErrTwin) {
		fmt.Fprintln(out, "The two were not compared, since the original does not load here:")
		printIndented(out, "  ", err.Error())
		return nil
	}
	if err != nil {
		printError(out, err)
		return exitFailure
	}
	if len(report.Findings) == 0 {
		writeCoverage(out, "no difference", report)
		return nil
	}
	writeFinding(out, report.Findings[0])
	writeCoverage(out, "a difference", report)
	return exitFailure
}

package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/btlint"
	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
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
		flags  checkFlags
		keys   []string
		asJSON bool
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
			problems, err := c.validate(files, keys)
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
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the problems as a JSON array")
	return cmd
}

// A checker reads trees with the nodes that the program has, and those that models declare.
type checker struct {
	*toolkit
	models []btxml.Model
}

func (a *app) checker(flags checkFlags) (*checker, error) {
	kit, err := a.offline()
	if err != nil {
		return nil, err
	}
	kit.Options.Main = flags.tree
	c := &checker{toolkit: kit}
	for _, file := range flags.models {
		doc, err := btxml.ReadFile(file, kit.Files)
		if err != nil {
			return nil, err
		}
		if len(doc.Models) == 0 {
			return nil, fmt.Errorf("--models: %s has no <TreeNodesModel> entries", file)
		}
		// A subtree's model changes what a tree means, and the navigator would not see this one.
		c.models = append(c.models, slices.DeleteFunc(doc.Models, func(m btxml.Model) bool { return m.Kind == "SubTree" })...)
	}
	return c, nil
}

// check returns the problems that loading a file finds, and its plan unless it is unreadable.
func (c *checker) check(file string) (*bt.Plan, diag.Diagnostics) {
	doc, err := btxml.ReadFile(file, c.Files)
	unread, _ := errors.AsType[diag.Diagnostics](err)
	if doc == nil {
		return nil, unread
	}
	doc.Models = slices.Concat(c.models, doc.Models)
	plan, problems := c.Registry.Check(doc, c.Options)
	return plan, append(unread, problems...)
}

// validate returns the problems of all files. One in a file that several include is there once.
func (c *checker) validate(files, extraKeys []string) (diag.Diagnostics, error) {
	blackboard, err := navigator.SampleBlackboard(c.Distro)
	if err != nil {
		return nil, err
	}
	lint := btlint.Options{HostKeys: slices.Concat(blackboard.Keys(), extraKeys)}
	for _, action := range (&rosaction.Host{Env: c.Env}).Served() {
		for _, key := range action.Keys {
			lint.HostKeys = append(lint.HostKeys, key.Key)
		}
	}
	var all diag.Diagnostics
	for _, file := range c.withoutLibraries(files) {
		plan, problems := c.check(file)
		all = append(all, problems...)
		if plan != nil {
			all = append(all, btlint.Check(plan, lint)...)
		}
		if !problems.HasErrors() {
			all = append(all, c.clashes(plan.Document, blackboard)...)
		}
	}
	return all.Sorted(), nil
}

// withoutLibraries leaves out the files that name no main tree and that another of them includes. Those are checked as
// part of it: on their own they would lack its keys, its other trees and a main tree.
func (c *checker) withoutLibraries(files []string) []string {
	if len(files) == 1 {
		return files
	}
	reads := map[string][]string{} // each file, and then what it includes
	namesMain := map[string]bool{}
	for _, file := range files {
		doc, _ := btxml.ReadFile(file, c.Files) // check reports the error
		if doc == nil || len(doc.Trees) == 0 {
			continue
		}
		path := realPath(file)
		namesMain[path] = doc.Main != ""
		for _, read := range doc.Files {
			reads[path] = append(reads[path], realPath(read.Path))
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		path := realPath(file)
		for other, paths := range reads {
			// Of files that include each other, none may be left out.
			if !namesMain[path] && slices.Contains(paths, path) && !slices.Contains(reads[path], other) && other != path {
				return true
			}
		}
		return false
	})
}

// realPath gives all names of a file one spelling, as far as that can be done.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

// clashes warns of keys that have another type in the navigator. That is no error, since `run` has no such keys.
func (c *checker) clashes(doc *btxml.Document, blackboard *bt.Blackboard) (warnings diag.Diagnostics) {
	options := c.Options
	options.Blackboard = blackboard
	_, problems := c.Registry.Check(doc, options)
	for _, problem := range problems {
		if problem.Severity == diag.SeverityError {
			warnings.Warnf(problem.Pos, "the navigator uses this key too: %s", problem.Message)
		}
	}
	return warnings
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
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(entries)
}

func tally(files int, problems diag.Diagnostics) string {
	counts := map[diag.Severity]int{}
	for _, problem := range problems {
		counts[problem.Severity]++
	}
	plural := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprint(n, " ", noun)
	}
	return plural(files, "file") + " checked: " +
		plural(counts[diag.SeverityError], "error") + ", " + plural(counts[diag.SeverityWarning], "warning")
}

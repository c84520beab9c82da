package app

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/explore"
	"github.com/bt-navigator/bt_navigator/internal/runcheck"
	"github.com/bt-navigator/bt_navigator/pkg/bt"
)

// addSearchFlags adds the flags of the commands that search a tree's runs.
func (a *app) addSearchFlags(cmd *cobra.Command, o *explore.Options) {
	a.addNodeFlags(cmd)
	addMainTreeFlag(cmd, &o.TreeID)
	cmd.Flags().StringVar(&o.Scenario, "scenario", "", "start from the first scenario of `FILE`, and keep its rules")
	cmd.Flags().StringVar(&o.ScenarioName, "run", "", "start from the first scenario with `TEXT` in its name")
	cmd.Flags().StringArrayVar(&o.Models, "models", nil, "mock the nodes in the TreeNodesModel of `FILE` that have no implementation; may be repeated")
	cmd.Flags().IntVar(&o.Departures, "departures", 2, "how many things may go wrong in one run")
	cmd.Flags().IntVar(&o.MaxRuns, "max-runs", 50_000, "stop after this many runs")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if o.Scenario == "" {
			return nil
		}
		config, err := a.scenarioConfig()
		if err == nil {
			_, err = a.loadScenarios(config, o.Scenario) // the search reports its problems
		}
		return err
	}
}

func (a *app) exploreCommand() *cobra.Command {
	var options explore.Options
	var folder string
	cmd := &cobra.Command{
		Use:   "explore TREE.xml",
		Short: "Find a tree's faults by running it through all that can go wrong",
		Long: "explore runs a tree thousands of times in virtual time, while servers fail, conditions change and goals come and go.\n" +
			"It exits with 0 if it finds no error, 1 if it does, and 2 if the tree or the scenario does not load.",
		Example: "  bt_navigator explore --distro jazzy --out findings my_tree.xml",
		Args:    needsFiles(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, files []string) (err error) {
			if len(files) == 0 && options.Scenario == "" {
				return needsFiles(cobra.ExactArgs(1))(cmd, files)
			}
			options.Tree = strings.Join(files, "")
			if options.Config, err = a.scenarioConfig(); err != nil {
				return err
			}
			report, err := a.search(cmd, options)
			if err != nil {
				return withModelsHint(err)
			}
			out := &checkedWriter{to: cmd.OutOrStdout()}
			status := writeExploration(out, report, folder)
			return cmp.Or(out.err, status)
		},
	}
	a.addSearchFlags(cmd, &options)
	cmd.Flags().StringVar(&folder, "out", "", "write each finding into `FOLDER`, as a scenario that fails")
	return cmd
}

// withModelsHint tells the owner of nodes in C++ how to go on.
func withModelsHint(err error) error {
	problems, _ := errors.AsType[diag.Diagnostics](err)
	if i := slices.IndexFunc(problems, func(d diag.Diagnostic) bool { return strings.Contains(d.Message, "declared in the TreeNodesModel") }); i >= 0 {
		problems.Errorf(diag.Pos{File: problems[i].Pos.File}, "to explore with mocks in their place, name this file with --models too")
		return problems
	}
	return err
}

// search explores, and shows how far it is on a terminal.
func (a *app) search(cmd *cobra.Command, o explore.Options) (*explore.Report, error) {
	switch {
	case o.Departures < 0 || o.MaxRuns < 1:
		return nil, errors.New("--departures must be at least 0, and --max-runs at least 1")
	case o.ScenarioName != "" && o.Scenario == "":
		return nil, errors.New("--run needs --scenario")
	}
	if file, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) && a.getenv("TERM") != "dumb" {
		const clearLine = "\r\x1b[K"
		var shown time.Time
		defer fmt.Fprint(file, clearLine)
		o.Progress = func(departures, done, all int) {
			if time.Since(shown) > 100*time.Millisecond {
				shown = time.Now()
				fmt.Fprintf(file, "%s%s: %d of %d runs", clearLine, plural(departures, "departure"), done, all)
			}
		}
	}
	defer a.collectSeldom()()
	return explore.Explore(cmd.Context(), o)
}

// collectSeldom suits the collector to scenarios, which make much garbage and keep little.
func (a *app) collectSeldom() (undo func()) {
	if a.getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(800)
	return func() { debug.SetGCPercent(before) }
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " " + noun
}

func writeExploration(out io.Writer, report *explore.Report, folder string) error {
	counts := map[diag.Severity]int{}
	for _, f := range report.Findings {
		counts[f.Severity]++
		writeFinding(out, f)
		if folder != "" {
			file, err := f.Save(folder)
			if err != nil {
				return err
			}
			printIndented(out, "  test: ", file)
		}
		fmt.Fprintln(out)
	}
	for _, ladder := range report.Ladders {
		printWrapped(out, ladder.String())
	}
	writeNodes(out, "No run reached:", report.Unreached)
	writeNodes(out, "True in no run:", report.NeverTrue)
	writeNodes(out, "False in no run:", report.NeverFalse)
	writeNodes(out, "May wait for ever, for a server or a condition:", report.Waiting)
	found := "no fault"
	if len(report.Findings) > 0 {
		found = plural(counts[diag.SeverityError], "error") + " and " + plural(counts[diag.SeverityWarning], "warning")
	}
	fmt.Fprintln(out)
	writeCoverage(out, found, report)
	if counts[diag.SeverityError] > 0 {
		return exitFailure
	}
	return nil
}

func writeNodes(out io.Writer, heading string, nodes []*bt.PlanNode) {
	if len(nodes) > 0 {
		fmt.Fprintln(out, "\n"+heading)
	}
	for _, n := range nodes {
		printIndented(out, "  ", fmt.Sprintf("%s: %s", n.Element.Pos, runcheck.Label(n)))
	}
}

func writeFinding(out io.Writer, f *explore.Finding) {
	fmt.Fprintln(out, f.Diagnostic)
	printIndented(out, "  when: ", f.When())
	if f.Advice != "" {
		printIndented(out, "  note: ", f.Advice)
	}
	if f.Kind == runcheck.IdleGuard || f.Kind == runcheck.Difference {
		return
	}
	for i, line := range f.Ending() {
		printIndented(out, map[bool]string{true: "  ends:", false: "       "}[i == 0], line)
	}
}

func writeCoverage(out io.Writer, found string, report *explore.Report) {
	if len(report.Mocked) > 0 {
		printWrapped(out, "Mocked: "+strings.Join(report.Mocked, ", ")+".")
	}
	if len(report.Assumed) > 0 {
		printWrapped(out, "All goes well if "+strings.Join(report.Assumed, ", and ")+".")
	}
	fmt.Fprintf(out, "%s within %s, %s as on %v", found, plural(report.Departures, "departure"), plural(report.Runs, "run"), report.Distro)
	if report.Omitted > 0 {
		fmt.Fprintf(out, "; --max-runs left out %s with %d", plural(report.Omitted, "run"), report.Departures+1)
	}
	fmt.Fprintln(out)
}

// printWrapped indents all lines of a paragraph but the first.
func printWrapped(out io.Writer, text string) {
	const width = 110
	line := ""
	for word := range strings.FieldsSeq(diag.Printable(text)) {
		if len(line)+len(word) > width && strings.TrimSpace(line) != "" {
			fmt.Fprintln(out, strings.TrimRight(line, " "))
			line = "  "
		}
		line += word + " "
	}
	fmt.Fprintln(out, strings.TrimRight(line, " "))
}

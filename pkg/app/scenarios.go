package app

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/pkg/ros/distro"
	"github.com/bt-navigator/bt_navigator/pkg/ros/param"
	"github.com/bt-navigator/bt_navigator/pkg/scenario"
)

// testOptions are the test command's own flags.
type testOptions struct {
	junit   string
	filter  string
	verbose bool
	sent    bool
}

func (a *app) testCommand() *cobra.Command {
	var options testOptions
	cmd := &cobra.Command{
		Use:   "test FILE.yaml...",
		Short: "Test trees against scripted servers, in virtual time",
		Long: "Test runs the scenarios of each file with no ROS, and lists the nodes that none reached.\n" +
			"It exits with 0 if all pass, 1 if one fails, and 2 if a scenario or its tree is in error.",
		Example: "  bt_navigator test patrol.test.yaml --junit report.xml",
		Args:    needsFiles(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, files []string) error {
			out := &checkedWriter{to: cmd.OutOrStdout()}
			status := a.test(out, files, options)
			return cmp.Or(out.err, status)
		},
	}
	cmd.Flags().StringVar(&options.junit, "junit", "", "also write the results to `FILE` as JUnit XML")
	cmd.Flags().StringVar(&options.filter, "run", "", "run only the scenarios with `TEXT` in their name")
	cmd.Flags().BoolVarP(&options.verbose, "verbose", "v", false, "show all that happened in every scenario")
	cmd.Flags().BoolVar(&options.sent, "sent", false, "like -v, with the goal, request or message of each call")
	a.addNodeFlags(cmd)
	cmd.Flags().Lookup("distro").Usage = "ROS distribution, in place of those that the scenarios name"
	return cmd
}

func (a *app) scenarioConfig() (config scenario.Config, err error) {
	config = scenario.Config{
		NodeSets: a.config.NodeSets, NodeFiles: a.flags.nodeFiles, Plugins: a.flags.plugins, LoadPlugins: a.offlinePlugins(),
		Parameters: a.rosArgs.Overrides, Getenv: a.getenv,
	}
	if a.flags.distro != "" {
		if config.Distro, err = distro.Parse(a.flags.distro); err != nil {
			return config, err
		}
	}
	_, err = config.LoadPlugins(config.Plugins) // once, and not for each scenario
	return config, err
}

func (a *app) test(out io.Writer, files []string, options testOptions) error {
	if err := checkReportPath(options.junit); err != nil {
		return err
	}
	config, err := a.scenarioConfig()
	if err != nil {
		return err
	}
	config.ShowSent, options.verbose = options.sent, options.verbose || options.sent
	defer a.collectSeldom()()
	loaded, err := a.loadScenarios(config, files...)
	if err != nil {
		return err
	}
	var results []*scenario.Result
	for _, file := range loaded {
		results = append(results, testFile(out, file, options)...)
	}
	if len(results) == 0 {
		return fmt.Errorf("no scenario has %q in its name", options.filter)
	}
	status := summarize(out, results)
	if options.junit == "" {
		return status
	}
	return cmp.Or(writeReport(options.junit, results), status)
}

//nolint:gosec // CI must read it, and the umask applies
func writeReport(path string, results []*scenario.Result) error {
	var report bytes.Buffer
	if err := scenario.WriteJUnit(&report, results); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, report.Bytes(), 0o666)
}

// checkReportPath keeps "--junit *.yaml", or a slip to a tree's name, from overwriting the user's work.
func checkReportPath(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose
	}
	old, err := os.ReadFile(path)
	if err == nil && !bytes.Contains(old, []byte("<testsuite")) {
		err = fmt.Errorf("--junit would overwrite %s, which is not a JUnit report", path)
	}
	return err
}

// A scenarioFile is what came of loading one.
type scenarioFile struct {
	path      string
	scenarios []*scenario.Scenario
	err       error
}

// loadScenarios comes before any output, since a scenario's parameters may name a Go plugin.
func (a *app) loadScenarios(config scenario.Config, paths ...string) (files []scenarioFile, _ error) {
	var parameters []param.Override
	for _, path := range paths {
		scenarios, err := config.Load(path)
		files = append(files, scenarioFile{path, scenarios, err})
		for _, s := range scenarios {
			parameters = append(parameters, slices.DeleteFunc(s.Overrides(), namesNoPlugins)...)
		}
	}
	return files, a.prepareForGoPlugins(parameters)
}

func testFile(out io.Writer, file scenarioFile, options testOptions) (results []*scenario.Result) {
	printIndented(out, "", file.path)
	if file.err != nil {
		printIndented(out, "", file.err.Error())
		return []*scenario.Result{{Scenario: &scenario.Scenario{Name: "the file loads", Pos: diag.Pos{File: file.path}}, Invalid: file.err}}
	}
	shown := map[string]bool{} // errors, which a file's scenarios often share
	for _, s := range file.scenarios {
		if !strings.Contains(s.String(), options.filter) {
			continue
		}
		result := s.Run()
		results = append(results, result)
		verdict, details := describeResult(result, options.verbose)
		printIndented(out, "  ", fmt.Sprintf("%-5s %s", verdict, diag.Printable(s.String())))
		if result.Invalid != nil && shown[details] {
			details = "as above"
		}
		if shown[details] = true; details != "" {
			printIndented(out, "        ", details)
		}
	}
	return results
}

func describeResult(r *scenario.Result, verbose bool) (verdict, details string) {
	switch {
	case r.Invalid != nil:
		return "ERROR", r.Invalid.Error()
	case len(r.Failures) > 0 && verbose:
		return "FAIL", r.Report()
	case len(r.Failures) > 0:
		return "FAIL", r.Err().Error()
	case verbose:
		return "ok", r.Report()
	default:
		return "ok", ""
	}
}

// A checkedWriter keeps the first error, so that a long report can be written without a check at each line.
type checkedWriter struct {
	to  io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.to.Write(p)
	}
	return n, w.err
}

func printIndented(out io.Writer, indent, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintln(out, indent+diag.Printable(line))
	}
}

// summarize prints the coverage and the totals, and returns the exit status.
func summarize(out io.Writer, results []*scenario.Result) error {
	nodes := scenario.Coverage(results)
	unreached := slices.DeleteFunc(slices.Clone(nodes), func(n scenario.Node) bool { return n.Reached })
	if len(unreached) > 0 {
		fmt.Fprintln(out, "\nNo scenario reached:")
	}
	for _, n := range unreached {
		printIndented(out, "  ", fmt.Sprintf("%s: %s", n.Pos, n.Label))
	}
	var failed, invalid int
	var robotTime time.Duration
	for _, r := range results {
		robotTime += r.RobotTime
		if r.Invalid != nil {
			invalid++
		} else if len(r.Failures) > 0 {
			failed++
		}
	}
	fmt.Fprintf(out, "\n%d passed, %d failed, %d in error; %d of %d nodes reached in %v of robot time\n",
		len(results)-failed-invalid, failed, invalid, len(nodes)-len(unreached), len(nodes), robotTime.Round(time.Second))
	switch {
	case invalid > 0:
		return exitError
	case failed > 0:
		return exitFailure
	default:
		return nil
	}
}

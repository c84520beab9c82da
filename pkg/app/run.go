package app

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// The bounds of --rate, in Hz.
const (
	minRate = 0.001
	maxRate = 10000
)

// runOptions are the run command's arguments, checked.
type runOptions struct {
	file       string
	tree       string
	period     time.Duration // 0: bt_loop_duration
	entries    []entry
	serverWait time.Duration
	live       bool
}

// An entry is a blackboard key and its value as text.
type entry struct{ key, text string }

func (a *app) runCommand() *cobra.Command {
	var (
		rate        float64
		assignments []string
		options     runOptions
	)
	cmd := &cobra.Command{
		Use:   "run TREE.xml [--ros-args ...]",
		Short: "Tick a tree until it ends",
		Long: "Run ticks a tree at a fixed rate until it ends, and exits with 0 on SUCCESS, 1 on FAILURE\n" +
			"and 2 on an error. Ctrl-C halts the tree, cancels its goals and exits with 130.\n" +
			"It joins a ROS graph only if the tree or --ros-args need one.",
		Example: "  bt_navigator run patrol.xml --rate 20 --set laps=3",
		Args:    needsFiles(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.file = args[0]
			if options.entries, err = parseAssignments(assignments); err != nil {
				return err
			}
			if cmd.Flags().Changed("rate") {
				if options.period, err = periodOf(rate); err != nil {
					return err
				}
			}
			return a.runTree(cmd, options)
		},
	}
	cmd.Flags().Float64Var(&rate, "rate", 100, "ticks a second, in `HZ`")
	cmd.Flags().StringArrayVar(&assignments, "set", nil, "put `key=value` on the blackboard first; may be repeated")
	cmd.Flags().DurationVar(&options.serverWait, "wait", 10*time.Second, "how long to wait for the tree's servers")
	cmd.Flags().BoolVar(&options.live, "live", false, "show the tree in the terminal while it runs")
	a.addTreeFlags(cmd)
	addMainTreeFlag(cmd, &options.tree)
	a.monitors.add(cmd)
	cmd.Flags().Var(&a.monitors.groot, "groot", "let Groot2 monitor the tree on `[HOST:]PORT`; on loopback without a host")
	return cmd
}

func periodOf(rate float64) (time.Duration, error) {
	if rate >= minRate && rate <= maxRate {
		return time.Duration(float64(time.Second) / rate), nil
	}
	return 0, fmt.Errorf("--rate must be between %v and %v Hz, not %v", minRate, maxRate, rate)
}

func parseAssignments(assignments []string) ([]entry, error) {
	var entries []entry
	for _, assignment := range assignments {
		key, text, ok := strings.Cut(assignment, "=")
		if !ok || key == "" || strings.HasSuffix(key, ":") || strings.ContainsAny(key, "{} ") {
			return nil, fmt.Errorf("--set %q: write key=value, with no colon, braces or spaces in the key", assignment)
		}
		entries = append(entries, entry{key, text})
	}
	return entries, nil
}

func (a *app) runTree(cmd *cobra.Command, options runOptions) error {
	job := &treeJob{session: a.newSession(cmd), options: options}
	err := job.load()
	if err == nil {
		job.start()
		err = job.drive(job.stop)
	}
	err = errors.Join(err, job.close())
	if err != nil {
		return err
	}
	return job.result()
}

// Package app is bt_navigator's command line. A main package chooses a
// transport and node sets, and calls Main:
//
//	app.Main(app.Config{
//		Driver:   fastdds.Driver{},
//		NodeSets: []rosaction.NodeSet{nav2.Register, mynodes.Register},
//	})
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bt-navigator/bt_navigator/internal/diag"
	"github.com/bt-navigator/bt_navigator/internal/watchdog"
	"github.com/bt-navigator/bt_navigator/pkg/navigator"
	"github.com/bt-navigator/bt_navigator/pkg/ros"
	"github.com/bt-navigator/bt_navigator/pkg/ros/loop"
	"github.com/bt-navigator/bt_navigator/pkg/rosaction"
)

// Config is what a main package chooses.
type Config struct {
	Driver   ros.Driver
	NodeSets []rosaction.NodeSet
	// Watchers follow the trees of the navigator and of the run command.
	Watchers []navigator.WatcherFactory
	// OnNode, if set, adds the program's own topics, services and timers to the ROS node.
	// It and their callbacks run on the loop, so they must not block.
	OnNode func(*ros.Node) error
	// Loop, if set, is the one to run on. A test passes the virtual loop of its inproc graph.
	Loop *loop.Loop
}

// Main runs the command line, and exits the process. To load a Go plugin, it first starts main
// anew in the program's twin, NAME-goplugins, if that is installed: see docs/plugins.md.
func Main(config Config) {
	Watchdog(config.Driver)
	keepProcessName()
	a := &app{config: config, getenv: os.Getenv, ownsProcess: true}
	os.Exit(a.execute(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// Run is Main for a program that goes on afterwards, with args as its command line. It stops
// the robot and returns when ctx ends, and on the signals and panics that would end Main.
func Run(ctx context.Context, config Config, args []string) error {
	Watchdog(config.Driver)
	a := &app{config: config, getenv: os.Getenv}
	return a.runCommandLine(ctx, args, os.Stdout, os.Stderr)
}

// Watchdog is for the top of a main that does work of its own before Main or Run. If the navigator dies or stalls
// while it has a goal, main runs once more, in a second process. There Watchdog stops the robot and exits.
// In any other process it does nothing.
func Watchdog(driver ros.Driver) { watchdog.Main(driver) }

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

const (
	exitFailure     exitStatus = 1
	exitError       exitStatus = 2
	exitInterrupted exitStatus = 130
)

// An app is one invocation.
type app struct {
	config Config
	getenv func(name string) string
	// ownsProcess is false in a program that goes on afterwards.
	ownsProcess bool

	rosArgs  ros.Args
	flags    treeFlags
	monitors monitorFlags
}

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.runCommand(),
		a.validateCommand(),
		a.testCommand(),
		a.exploreCommand(),
		a.convertCommand(),
		a.nodesCommand(),
		a.showCommand(),
		a.replayCommand(),
		a.versionCommand(),
	}
}

func (a *app) runCommandLine(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	if a.rosArgs, args, err = ros.ParseArgs(args); err != nil {
		return err
	}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	root.SetOut(stdout)
	root.SetErr(stderr)
	return root.ExecuteContext(ctx)
}

func (a *app) execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	err := a.runCommandLine(ctx, args, stdout, stderr)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	printError(stderr, err)
	return int(exitError)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bt_navigator [--ros-args ...]",
		Short: "Navigate a robot by behavior trees",
		Long: "With no command, bt_navigator is the lifecycle node that serves navigate_to_pose and\n" +
			"navigate_through_poses, in place of Nav2's. It takes the usual --ros-args.",
		Example:           "  bt_navigator --ros-args --params-file nav2_params.yaml",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.prepareForGoPlugins(a.rosArgs.Overrides) },
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.navigate(cmd) },
	}
	a.addNodeFlags(root)
	a.monitors.add(root)
	root.AddCommand(a.commands()...)
	return root
}

func printError(w io.Writer, err error) {
	text := strings.TrimSpace(err.Error())
	if _, located := errors.AsType[diag.Diagnostics](err); !located { // editors look for file:line first
		text = "bt_navigator: " + text
	}
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "  "), "\n") {
		fmt.Fprintln(w, diag.Printable(line))
	}
}
